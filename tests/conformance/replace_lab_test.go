package conformance

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	k8sschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/kubetest"
)

// poolCloud is what differs between the clouds in the tests of replaces.
type poolCloud struct {
	stackOf
	module ansible.Module
	// parent names the cluster in a pool's own task.
	parent object
	// These take YAML with a label's value, or with a minimum and a maximum.
	labelled, autoscaled, sized, tainted, fixed string
	poolLabel, limitsPath                       string
	creation                                    emulator.Fault
}

func poolClouds() map[string]poolCloud {
	return map[string]poolCloud{
		"gke": {
			stackOf: stacks()["gke"], module: gke.NodePool, parent: args(`{cluster: demo, location: us-central1-a}`),
			labelled: `config: {labels: {site: %s}}`, autoscaled: `autoscaling: {enabled: true, min_node_count: %d, max_node_count: %d}`,
			sized: `node_count: %d`, tainted: `config: {taints: [{key: only, value: gpu, effect: NO_SCHEDULE}]}`, fixed: `config: {spot: true}`,
			poolLabel: "cloud.google.com/gke-nodepool", limitsPath: "autoscaling",
			creation: emulator.Fault{Method: http.MethodPost, Path: "/nodePools"},
		},
		"ack": {
			stackOf: stacks()["ack"], module: ack.NodePool, parent: object{"cluster_name": ackPool()["cluster_name"]},
			labelled: `kubernetes_config: {labels: {site: %s}}`, autoscaled: `auto_scaling: {enable: true, type: cpu, min_instances: %d, max_instances: %d}`,
			sized: `scaling_group: {desired_size: %d}`, tainted: `kubernetes_config: {taints: [{key: only, value: gpu, effect: NoSchedule}]}`,
			fixed: `scaling_group: {ram_role_name: other}`, poolLabel: "alibabacloud.com/nodepool-id", limitsPath: "auto_scaling",
			creation: emulator.Fault{Action: "CreateClusterNodePool"},
		},
	}
}

// lab is a cluster on real Kubernetes, with an old pool of three nodes. Its id names its namespace and labels its nodes,
// because all tests share one scheduler.
type lab struct {
	*world
	poolCloud
	kube           *kubetest.Cluster
	id, old, fresh string
}

var labCount atomic.Int32

// concurrently runs subtests that mostly wait, so more of them than there are cores.
func concurrently[T any](t *testing.T, cases map[string]T, test func(*testing.T, T)) {
	t.Helper()
	var running sync.WaitGroup
	slots := make(chan struct{}, 3)
	for name, each := range cases {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			t.Run(name, func(t *testing.T) { test(t, each) })
		})
	}
	running.Wait()
}

func onEachCloud(t *testing.T, test func(s *lab)) {
	t.Helper()
	t.Parallel()
	concurrently(t, poolClouds(), func(t *testing.T, c poolCloud) {
		t.Helper()
		test(newLab(t, c))
	})
}

func onGKE(t *testing.T) *lab {
	t.Helper()
	t.Parallel()
	return newLab(t, poolClouds()["gke"])
}

func newLab(t *testing.T, c poolCloud) *lab {
	t.Helper()
	return newLabWith(t, c, emulator.Options{})
}

func newLabWith(t *testing.T, c poolCloud, options emulator.Options) *lab {
	t.Helper()
	id, kube := fmt.Sprintf("s%d", labCount.Add(1)), kubetest.RequireControllers(t)
	options.Kube = kube
	s := &lab{world: newWorldWith(t, options), poolCloud: c, kube: kube, id: id, old: id + "-old", fresh: id + "-new"}
	s.clock.real.Store(true)
	t.Cleanup(s.Reset)
	s.ok(fleet.Stack, s.with(s.entry(s.old, s.size(3))))
	apply(t, kube, http.MethodPost, "/api/v1/namespaces", `metadata: {name: `+id+`}`)
	t.Cleanup(func() { kube.Do(http.MethodDelete, "/api/v1/namespaces/"+id, nil) })
	s.eventually("the old nodes and the namespace", func() bool {
		status, _ := kube.Do(http.MethodGet, "/api/v1/namespaces/"+id+"/serviceaccounts/default", nil)
		return status == http.StatusOK && lo.CountBy(s.nodes(), isUsable) == 3
	})
	return s
}

// hurry makes the tasks' pauses short. Each still gives Kubernetes a little time.
func (s *lab) hurry() {
	s.clock.mu.Lock()
	defer s.clock.mu.Unlock()
	s.clock.now, s.clock.onSleep = time.Now(), func() { time.Sleep(30 * time.Millisecond) }
	s.clock.real.Store(false)
}

func (s *lab) size(nodes int) string { return fmt.Sprintf(s.sized, nodes) }

func (s *lab) limits(low, high int) string { return fmt.Sprintf(s.autoscaled, low, high) }

// entry is a pool of the lab without a size, as a stack lists it.
func (s *lab) entry(name string, more ...string) object {
	entry := jsondoc.Clone(without(s.pool(name, 1), "force"))
	jsondoc.Remove(entry, "node_count", "scaling_group.desired_size")
	for _, text := range append(more, fmt.Sprintf(s.labelled, s.id)) {
		entry = deepMerge(entry, args(text))
	}
	return entry
}

func (s *lab) task(name string, more ...string) object {
	return with(s.entry(name, more...), s.parent)
}

// replacing is the task that replaces the old pool.
func (s *lab) replacing(more ...string) object {
	return s.task(s.fresh, append([]string{`{replaces: ` + s.old + `, wait_timeout: 120}`}, more...)...)
}

// addNewPool creates the new pool beforehand, so that a short timeout is not spent on its nodes.
func (s *lab) addNewPool(nodes int, more ...string) {
	s.t.Helper()
	s.ok(s.module, s.task(s.fresh, append(more, s.size(nodes))...))
	s.eventually("the new nodes", func() bool { return lo.CountBy(s.nodes(), isUsable) == 3+nodes })
}

func (s *lab) poolNames() []string { return s.names(s.world) }

func (s *lab) eventually(what string, holds func() bool) {
	s.t.Helper()
	require.Eventually(s.t, holds, 2*time.Minute, 50*time.Millisecond, what)
}

func (s *lab) items(path string) []object {
	_, list := s.kube.Do(http.MethodGet, path, nil)
	return jsondoc.Objects(list["items"])
}

func (s *lab) nodes() []object { return s.items("/api/v1/nodes?labelSelector=site%3D" + s.id) }

func (s *lab) pods() []object { return s.items("/api/v1/namespaces/" + s.id + "/pods") }

func isReady(item object) bool {
	return jsondoc.Get(item, "metadata.deletionTimestamp") == nil &&
		jsondoc.Find(jsondoc.Objects(jsondoc.Get(item, "status.conditions")), "type", "Ready")["status"] == "True"
}

func isUsable(node object) bool { return isReady(node) && jsondoc.Get(node, "spec.taints") == nil }

var collections = map[string]string{
	"Pod": "/api/v1/namespaces/%s/pods", "PodDisruptionBudget": "/apis/policy/v1/namespaces/%s/poddisruptionbudgets",
	"Deployment": "/apis/apps/v1/namespaces/%s/deployments", "DaemonSet": "/apis/apps/v1/namespaces/%s/daemonsets",
	"StatefulSet": "/apis/apps/v1/namespaces/%s/statefulsets", "Job": "/apis/batch/v1/namespaces/%s/jobs",
}

func (s *lab) send(method, kind, suffix string, body object) object {
	s.t.Helper()
	status, reply := s.kube.Do(method, fmt.Sprintf(collections[kind], s.id)+suffix, body)
	require.Less(s.t, status, 300, reply)
	return reply
}

// podOf returns a pod, or a pod's template, that runs on the lab's nodes.
func (s *lab) podOf(app, more string) object {
	return deepMerge(args(`{metadata: {labels: {app: `+app+`}}, spec: {nodeSelector: {site: `+s.id+`}, containers: [{name: main, image: none}]}}`), args(more))
}

// start creates a controller, and waits until that many of its pods are ready.
func (s *lab) start(kind, app string, replicas int, pod string) {
	s.t.Helper()
	spec := object{"selector": object{"matchLabels": object{"app": app}}, "template": s.podOf(app, pod)}
	if kind != "DaemonSet" {
		spec["replicas"] = replicas
	}
	s.send(http.MethodPost, kind, "", object{"metadata": object{"name": app}, "spec": spec})
	s.eventually("the pods of "+app, func() bool { return s.readyPods(app) == replicas })
}

func (s *lab) readyPods(app string) int {
	return lo.CountBy(s.pods(), func(pod object) bool { return jsondoc.Get(pod, "metadata.labels.app") == app && isReady(pod) })
}

func (s *lab) protectWeb(minAvailable int) {
	s.t.Helper()
	s.send(http.MethodPost, "PodDisruptionBudget", "", args(fmt.Sprintf(`{metadata: {name: web}, spec: {minAvailable: %d, selector: {matchLabels: {app: web}}}}`, minAvailable)))
	s.eventually("the budget's status", func() bool {
		return jsondoc.Number(jsondoc.Get(s.send(http.MethodGet, "PodDisruptionBudget", "/web", nil), "status.expectedPods")) > 0
	})
}

// startWeb runs six replicas that are slow to start, of which five must stay.
func (s *lab) startWeb() {
	s.t.Helper()
	s.start("Deployment", "web", 6, `metadata: {annotations: {emulator/ready-after: 400ms}}`)
	s.protectWeb(5)
}

// watchWeb follows every change to the pods of web. The result tells the fewest that were ever ready.
func (s *lab) watchWeb() (fewest func() int) {
	s.t.Helper()
	config, err := clientcmd.RESTConfigFromKubeConfig(s.kube.AdminKubeconfig())
	require.NoError(s.t, err)
	pods := dynamic.NewForConfigOrDie(config).Resource(k8sschema.GroupVersionResource{Version: "v1", Resource: "pods"}).Namespace(s.id)
	ctx, cancel := context.WithCancel(s.ctx)
	s.t.Cleanup(cancel)
	listed, err := pods.List(ctx, metav1.ListOptions{LabelSelector: "app=web"})
	require.NoError(s.t, err)
	events, err := pods.Watch(ctx, metav1.ListOptions{LabelSelector: "app=web", ResourceVersion: listed.GetResourceVersion()})
	require.NoError(s.t, err)

	ready := lo.Associate(listed.Items, func(pod unstructured.Unstructured) (string, bool) { return string(pod.GetUID()), isReady(pod.Object) })
	least, ended := lo.Count(lo.Values(ready), true), make(chan struct{})
	go func() {
		for event := range events.ResultChan() {
			pod, isPod := event.Object.(*unstructured.Unstructured)
			if !isPod || pod.GetKind() != "Pod" {
				return
			}
			if pod.GetName() == "end-of-watch" {
				close(ended)
				return
			}
			ready[string(pod.GetUID())] = event.Type != watch.Deleted && isReady(pod.Object)
			least = min(least, lo.Count(lo.Values(ready), true))
		}
	}()
	return func() int {
		// Events come in order, so once this pod is seen, none was missed.
		s.send(http.MethodPost, "Pod", "", s.podOf("web", `{metadata: {name: end-of-watch}, spec: {schedulerName: none}}`))
		select {
		case <-ended:
		case <-time.After(time.Minute):
			s.t.Fatal("the watch broke off")
		}
		return least
	}
}

// oldPool returns the facts of the old pool.
func (s *lab) oldPool() outcome {
	return s.ok(s.module, s.task(s.old, `management_policies: [Observe]`))
}

// requireInService requires that the old pool has its three nodes, and that none is cordoned or marked so.
func (s *lab) requireInService(nodes []object) {
	s.t.Helper()
	require.Contains(s.t, s.poolNames(), s.old)
	names := jsondoc.Pluck(nodes, "metadata.name")
	now := lo.Filter(s.nodes(), func(node object, _ int) bool {
		return slices.Contains(names, jsondoc.GetAs[string](node, "metadata.name"))
	})
	require.Len(s.t, now, 3)
	for _, node := range now {
		require.Nil(s.t, jsondoc.Get(node, "spec.unschedulable"))
		require.NotRegexp(s.t, "cloudkube.clusters/(cordoned|autoscaling)", jsondoc.Format(jsondoc.Get(node, "metadata.annotations")))
	}
}
