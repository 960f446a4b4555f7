package conformance

import (
	"fmt"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestABudgetThatAllowsNothingIsFoundBeforeAnyWrite(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		nodes := s.nodes()
		s.start("Deployment", "web", 6, "")
		s.protectWeb(6)
		for _, mode := range []string{"", `_ansible_check_mode: true`} {
			s.refused(s.module, s.replacing(mode), "the PodDisruptionBudget "+s.id+"/web allows no eviction of "+s.id+"/web-", "needs 6 healthy pods of 6")
		}
		s.requireInService(nodes)
	})
}

func TestAPodThatSelectsTheOldPoolIsFoundBeforeAnyWrite(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		node := s.nodes()[0]
		pool, name := jsondoc.AsObject(jsondoc.Get(node, "metadata.labels"))[s.poolLabel], jsondoc.Get(node, "metadata.name")
		affinity := `spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s]}}}}`
		in := fmt.Sprintf(`{matchExpressions: [{key: %s, operator: In, values: [%s]}]}`, s.poolLabel, pool)
		s.start("Deployment", "selector", 1, fmt.Sprintf(`spec: {nodeSelector: {%s: %s}}`, s.poolLabel, pool))
		s.start("Deployment", "affinity", 1, fmt.Sprintf(affinity, in))
		s.start("Deployment", "host", 1, fmt.Sprintf(affinity, fmt.Sprintf(`{matchFields: [{key: metadata.name, operator: In, values: [%s]}]}`, name)))
		s.start("Deployment", "either", 1, fmt.Sprintf(affinity, in+`, {matchExpressions: [{key: site, operator: Exists}]}`))
		s.start("DaemonSet", "agent", 3, fmt.Sprintf(affinity, in))
		out := s.refused(s.module, s.replacing(), "/selector-", "/affinity-", "/host-", "can run only on this pool", s.poolLabel)
		require.NotRegexp(s.t, "either|agent", out.msg())
	})
}

func TestNoRouteToTheClusterIsFoundBeforeAnyWrite(t *testing.T) {
	concurrently(t, poolClouds(), func(t *testing.T, c poolCloud) {
		t.Helper()
		s := &lab{world: newWorld(t), poolCloud: c, id: "any", old: "old", fresh: "new"}
		s.ok(fleet.Stack, s.with(s.entry(s.old, s.size(3))))
		// It accepts no TLS, so the connection fails as one through a firewall does, but at once.
		listener, err := new(net.ListenConfig).Listen(s.ctx, "tcp", "127.0.0.1:0")
		require.NoError(s.t, err)
		defer listener.Close()
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				conn.Close()
			}
		}()
		s.refused(s.module, s.replacing(`drain: {endpoint: dns}`), "drain.endpoint")
		if s.module.Name == ack.NodePool.Name {
			s.SetACKQuirks(emulator.ACKQuirks{KubeconfigServer: "https://" + listener.Addr().String()})
		} else {
			s.EditCluster(emulator.Project, zone, "demo", func(cluster object) { cluster["endpoint"] = listener.Addr().String() })
		}
		s.refused(s.module, s.replacing(), "no route to the cluster's Kubernetes API", listener.Addr().String())
		// A task that may not delete the pool needs none.
		s.ok(s.module, s.replacing(`management_policies: [Observe]`))
	})
}

func TestMissingRightsAreFoundBeforeAnyWriteAndTheNamedOnesSuffice(t *testing.T) {
	s := onGKE(t)
	email := s.id + "@demo-project.iam.gserviceaccount.com"
	s.SetKubeAdmin(email, false)
	s.startWeb()
	s.start("DaemonSet", "agent", 3, "")
	task := with(s.replacing(), object{"auth_kind": "serviceaccount", "service_account_contents": string(s.ServiceAccountKey(s.url, email))})
	s.refused(s.module, task, "list nodes, patch nodes, list pods, create pods/eviction, list poddisruptionbudgets, get daemonsets, get replicasets, get statefulsets")

	const rbac = "/apis/rbac.authorization.k8s.io/v1/"
	apply(t, s.kube, http.MethodPost, rbac+"clusterroles", `{metadata: {name: `+s.id+`}, rules: [
		{apiGroups: [""], resources: [nodes], verbs: [list, patch]}, {apiGroups: [""], resources: [pods], verbs: [list]},
		{apiGroups: [""], resources: [pods/eviction], verbs: [create]}, {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list]},
		{apiGroups: [apps], resources: [daemonsets, replicasets, statefulsets], verbs: [get]}]}`)
	apply(t, s.kube, http.MethodPost, rbac+"clusterrolebindings",
		`{metadata: {name: `+s.id+`}, roleRef: {kind: ClusterRole, name: `+s.id+`}, subjects: [{kind: User, name: "`+email+`"}]}`)
	s.eventually("the binding", func() bool { return !s.run(s.module, with(task, args(`_ansible_check_mode: true`))).failed() })
	s.ok(s.module, task)
	require.Equal(t, []string{s.fresh}, s.poolNames())
}

func TestAPoolWhoseNodesKubernetesLacksIsNotTakenAsDrained(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		for _, name := range jsondoc.Pluck(s.nodes(), "metadata.name") {
			s.kube.Do(http.MethodDelete, "/api/v1/nodes/"+name, nil)
		}
		s.refused(s.module, s.replacing(), "it has 3 nodes, but Kubernetes has none")
	})
}

func TestALabelOrTaintThatKeepsPodsOffTheNewPoolIsFoundBeforeAnyWrite(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		s.start("Deployment", "web", 1, "")
		for _, size := range []string{"", s.limits(0, 3)} {
			s.refused(s.module, s.replacing(s.tainted, size), "/web-", "do not tolerate the taint only=gpu:NoSchedule of the pool "+s.fresh)
			s.refused(s.module, unlabelled(s.replacing(size)), "/web-", "they need site In ["+s.id+"]; give the pool "+s.fresh+" such a label")
		}
		// Another pool can take them.
		s.ok(s.module, s.task(s.id+"-other", s.size(1)))
		s.eventually("the check", func() bool { return !s.run(s.module, s.replacing(s.tainted, `_ansible_check_mode: true`)).failed() })
	})
}

func TestAPodThatFitsNoNewNodeIsFoundBeforeTheCordon(t *testing.T) {
	s := onGKE(t)
	nodes := s.nodes()
	s.start("Deployment", "web", 1, `spec: {containers: [{name: main, image: none, resources: {requests: {memory: 1500Mi}}}, {name: side, image: none, resources: {requests: {memory: 1Gi}}}]}`)
	fewest := s.watchWeb()
	s.addNewPool(1, `config: {machine_type: n1-highcpu-2}`)
	s.fails(s.module, s.replacing(`drain: {timeout: 1}`), "/web-", "they request 2524Mi of memory", "was left as it is")
	s.fails(s.module, s.replacing(s.size(0)), "has no nodes; give it a size")
	s.requireInService(nodes)
	require.Equal(t, 1, fewest())
}

func TestARunningJobDrawsAWarning(t *testing.T) {
	s := onGKE(t)
	s.send(http.MethodPost, "Job", "", object{"metadata": object{"name": "report"}, "spec": object{"template": s.podOf("report", `spec: {restartPolicy: Never}`)}})
	s.eventually("the pod", func() bool { return s.readyPods("report") == 1 })
	require.Contains(t, s.check(s.module, s.replacing()).warnings(), "pods of Jobs, which lose their work, and fail if they may not retry: "+s.id+"/report-")
	s.ok(s.module, s.replacing())
	require.Equal(t, 1, s.readyPods("report"))
}

func TestAMisspeltReplacesDoesNotLeaveThePoolToAPurge(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		task := s.with(s.entry(s.fresh, `replaces: misspelt`, s.size(3)))
		s.refused(fleet.Stack, with(task, args(`purge_node_pools: true`)), "node_pools[0].replaces: there is no node_pool/misspelt", "delete node_pool/"+s.old+" without a drain")
		require.Contains(s.t, s.check(s.module, s.replacing(`replaces: misspelt`)).warnings(), "gets no nodes")
		require.Contains(s.t, s.check(s.module, s.replacing(`replaces: ""`)).warnings(), "replaces is empty")
	})
}
