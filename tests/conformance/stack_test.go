package conformance

import (
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

// stackOf is one provider's stack, for the tests that hold for all of them.
type stackOf struct {
	base object
	// pool returns an entry of node_pools with that many nodes.
	pool func(name string, nodes int) object
	// pools returns the status of each pool that the cloud has, by name.
	pools func(w *world) map[string]string
}

func without(task object, keys ...string) object {
	task = maps.Clone(task)
	for _, key := range keys {
		delete(task, key)
	}
	return task
}

func stacks() map[string]stackOf {
	statuses := func(pools []object, name, status string) map[string]string {
		found := map[string]string{}
		for _, pool := range pools {
			full := jsondoc.GetAs[string](pool, name)
			found[full[strings.LastIndex(full, "/")+1:]] = jsondoc.GetAs[string](pool, status)
		}
		return found
	}
	return map[string]stackOf{
		"gke": {
			base: args(`{provider: gke, location: us-central1-a, cluster: {name: demo, remove_default_node_pool: true}}`),
			pool: func(name string, nodes int) object { return object{"name": name, "node_count": nodes} },
			pools: func(w *world) map[string]string {
				return statuses(jsondoc.Objects(viaJSON[object](w.Cluster(emulator.Project, zone, "demo"))["nodePools"]), "name", "status")
			},
		},
		"ack": {
			base: object{"provider": "ack", "cluster": ackCluster()},
			pool: func(name string, nodes int) object {
				return deepMerge(without(ackPool(), "cluster_name"), object{"name": name, "force": true, "scaling_group": object{"desired_size": nodes}})
			},
			pools: func(w *world) map[string]string {
				if len(w.ACKClusters()) == 0 {
					return map[string]string{}
				}
				return statuses(w.ACKNodePools(jsondoc.Text(w.ACKClusters()[0]["cluster_id"])), "nodepool_info.name", "status.state")
			},
		},
		"bare_metal": {
			base: object{"provider": "bare_metal", "location": region, "cluster": without(metal(metalLB), "location")},
			pool: func(name string, nodes int) object {
				machines := []any{}
				for i := range nodes {
					machines = append(machines, net.IPv4(10, 1, byte(slices.Index(poolNames, name)), byte(i+1)).String())
				}
				return object{"name": name, "node_pool_config": object{"node_configs": machines}}
			},
			pools: func(w *world) map[string]string {
				var pools []object
				for _, name := range poolNames {
					if pool := w.BareMetalNodePool(emulator.Project, region, "site", name); pool != nil {
						pools = append(pools, pool)
					}
				}
				return statuses(pools, "name", "state")
			},
		},
	}
}

var poolNames = []string{"web-v1", "web-v2", "jobs", "old"}

func (s stackOf) with(pools ...object) object {
	list := []any{}
	for _, pool := range pools {
		list = append(list, pool)
	}
	return with(s.base, object{"node_pools": list})
}

func (s stackOf) names(w *world) []string { return slices.Sorted(maps.Keys(s.pools(w))) }

func gone(pool object) object { return with(pool, args(`state: absent`)) }

func inCluster(task object, more string) object {
	return deepMerge(task, object{"cluster": args(more)})
}

func eachStack(t *testing.T, test func(w *world, s stackOf)) {
	t.Helper()
	for name, s := range stacks() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newWorld(t), s)
		})
	}
}

func (o outcome) steps() []string {
	return append(jsondoc.Strings(o.get("steps_done")), jsondoc.Strings(o.get("steps_planned"))...)
}

func (o outcome) part(resource string) object {
	return jsondoc.AsObject(jsondoc.AsObject(o.get("parts"))[resource])
}

func TestAStackGoesThroughItsLife(t *testing.T) {
	eachStack(t, func(w *world, s stackOf) {
		t := w.t
		kubeconfig := object{"kubeconfig": object{"path": w.env["HOME"] + "/config"}}
		task := with(s.with(s.pool("web-v1", 2), s.pool("jobs", 1)), kubeconfig)
		preview := w.check(fleet.Stack, task)
		require.NotContains(t, preview.warnings(), "check mode assumes")
		created := w.converge(fleet.Stack, task)
		require.Equal(t, preview.steps(), created.steps())
		require.Equal(t, preview.get("plan_id"), created.get("plan_id"))
		require.Equal(t, []string{"jobs", "web-v1"}, s.names(w))
		require.Equal(t, []any{"node_pool/web-v1", "node_pool/jobs"}, created.get("listed.node_pools"))
		require.Equal(t, true, created.part("node_pool/jobs")["changed"])
		require.NotEmpty(t, created.part("kubeconfig")["server"])

		// What makes capacity comes first, wherever it is listed.
		moved := w.converge(fleet.Stack, s.with(gone(s.pool("web-v1", 2)), s.pool("jobs", 1), s.pool("web-v2", 2)))
		require.Equal(t, []string{"node_pool/web-v2: create", "node_pool/web-v1: delete"}, moved.steps())
		shrunk := w.converge(fleet.Stack, s.with(s.pool("web-v2", 1), s.pool("jobs", 3)))
		require.Regexp(t, `^node_pool/jobs.*,node_pool/web-v2`, strings.Join(shrunk.steps(), ","))

		w.converge(fleet.Stack, with(gone(s.with(s.pool("web-v2", 1), s.pool("jobs", 3))), kubeconfig))
		require.Empty(t, s.names(w))
		stored, err := os.ReadFile(w.env["HOME"] + "/config")
		require.NoError(t, err)
		require.NotContains(t, string(stored), "server:")
	})
}

func TestAStackRunsWithTheLeastInput(t *testing.T) {
	w := newWorld(t)
	w.same(fleet.Stack, object{})
	created := w.converge(fleet.Stack, args(`{location: us-central1-a, project: demo-project, cluster: {name: demo}, node_pools: [{name: web, node_count: 1}]}`))
	require.Equal(t, []string{"web"}, stacks()["gke"].names(w))
	require.Empty(t, created.get("unlisted"))
	require.Equal(t, []string{"web"}, jsondoc.Pluck(jsondoc.Objects(created.part("cluster")["nodePools"]), "name"))

	// On a cluster that exists, the same input keeps the default pool.
	w = newWorld(t)
	w.ok(gke.Cluster, cluster())
	added := w.converge(fleet.Stack, args(`{provider: gke, zone: us-central1-a, cluster: {name: demo}, node_pools: [{name: web, node_count: 1}]}`))
	require.Equal(t, []any{"default-pool"}, added.get("unlisted"))
}

func TestEveryBadOptionOfAStackIsReportedWithItsPath(t *testing.T) {
	w := newWorld(t)
	out := w.refused(fleet.Stack, args(`
provider: gke
location: us-central1-a
wait_timeout: soon
colour: red
node_templates: [{name: Bad}]
node_groups: [{name: g, size: many}]
cluster: {name: demo, master_release: "1.33"}
node_pools: [{name: web}, {name: jobs, config: {spot: maybe}, expect_plan: x}, {node_count: 1}]
addons: [a]
kubeconfig: {duration: 1}
`), "\n- wait_timeout: ", "\n- colour: unknown", "\n- node_templates[0].name: ", "\n- node_groups[0].size: ", "\n- cluster.master_release: unknown",
		"\n- node_pools[1].config.spot: ", "\n- node_pools[1].expect_plan: ", "\n- node_pools[2].name: is required",
		"\n- addons: is for ACK", "\n- kubeconfig.duration: ", "10 problems")
	require.Empty(t, out.requests)

	// A shared option is blamed once, where it stands.
	s := stacks()["gke"]
	task := s.with(s.pool("web-v1", 1), s.pool("jobs", 1))
	require.Regexp(t, `^project: must be`, w.refused(fleet.Stack, with(task, args(`project: Bad!`))).msg())
	require.Regexp(t, `^cluster.project: must be`, w.refused(fleet.Stack, inCluster(task, `project: Bad!`)).msg())
	require.Regexp(t, `^location: is required`, w.refused(fleet.Stack, without(task, "location")).msg())
	w.refused(fleet.Stack, s.with(s.pool("jobs", 1), gone(s.pool("jobs", 1))), "node_pools[1].name: repeats node_pools[0]")
	w.refused(fleet.Stack, without(task, "cluster"), "node_pools: needs cluster")
	w.refused(fleet.Stack, with(task, args(`validate_only: true`)), "validate_only: does not apply to gke")
	w.refused(fleet.Stack, gone(inCluster(task, `state: present`)), "cluster.state: contradicts")
	w.refused(fleet.Stack, s.with(args(`{name: web, cluster: other}`)), "node_pools[0]: ", "not in the stack's cluster demo")
	w.refused(fleet.Stack, with(stacks()["ack"].base, args(`node_groups: [{name: g}]`)), "node_groups: cannot be a part of a stack of ack")
}

func TestEveryKnownRefusalComesBeforeTheFirstWrite(t *testing.T) {
	gkeStack, ackStack := stacks()["gke"], stacks()["ack"]
	for message, task := range map[string]object{
		"GKE_METADATA needs Workload Identity":     gkeStack.with(args(`{name: web, config: {workload_metadata_config: {mode: GKE_METADATA}}}`)),
		"newer than the control plane":             inCluster(gkeStack.with(args(`{name: web, version: "1.34"}`)), `master_version: "1.33"`),
		"in the release channel REGULAR":           gkeStack.with(args(`{name: web, management: {auto_upgrade: false}}`)),
		"remove_default_node_pool would delete it": gkeStack.with(args(`name: default-pool`)),
		"config.spot cannot change after creation": with(gkeStack.with(args(`{name: default-pool, config: {spot: true}}`)), args(`cluster: {name: demo, initial_node_count: 1}`)),
		"GKE manages the pools":                    with(gkeStack.with(args(`name: web`)), args(`{location: us-central1, cluster: {name: demo, autopilot: {enabled: true}}}`)),
		"kubeconfig.endpoint: the cluster's dns":   with(gkeStack.base, args(`kubeconfig: {endpoint: dns}`)),
		"the node template none does not exist":    with(gkeStack.base, args(`{node_templates: [{name: a, node_type: n2-node-80-640}], node_groups: [{name: g, size: 1, node_template: none}]}`)),
		"node_pools[0].scaling_group.":             ackStack.with(args(`name: web`)),
		"did you mean logtail-ds":                  with(ackStack.base, args(`addons: [logtail-dz]`)),
		"the cluster has no public endpoint":       with(ackStack.base, args(`kubeconfig: {endpoint: public}`)),
	} {
		w := newWorld(t)
		w.refused(fleet.Stack, task, message)
		// Only what the stack does not hold can be made by an earlier task.
		preview := w.run(fleet.Stack, with(task, object{"_ansible_check_mode": true}))
		require.Contains(t, map[bool]string{true: preview.warnings(), false: preview.msg()}[task["node_groups"] != nil], message)
	}
}

func TestPartsArePlannedAgainstWhatEarlierPartsMake(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	web := args(`{name: web, node_count: 1, version: "1.32"}`)
	w.ok(fleet.Stack, inCluster(s.with(web), `master_version: "1.32"`))
	task := inCluster(s.with(with(web, args(`{version: "1.33", config: {workload_metadata_config: {mode: GKE_METADATA}}}`))),
		`{master_version: "1.33", workload_identity_config: {workload_pool: demo-project.svc.id.goog}}`)
	require.Nil(t, w.check(fleet.Stack, task).get("warnings"))
	w.converge(fleet.Stack, task)

	// GKE moves every pool to the cluster's new zones, from which this one then withdraws.
	moved := w.converge(fleet.Stack, inCluster(s.with(args(`{name: web, locations: [us-central1-a]}`)), `locations: [us-central1-a, us-central1-b]`))
	require.Contains(t, jsondoc.Format(moved.get("changes")), "removes 1 node (us-central1-b has 1)")

	// The cluster's creation makes these, and the stack completes them.
	w = newWorld(t)
	born := args(`{provider: gke, location: us-central1-a, allow_disruption: false, cluster: {name: demo, initial_node_count: 1},
		node_pools: [{name: default-pool, node_count: 2, config: {machine_type: e2-standard-4}}]}`)
	preview := w.check(fleet.Stack, born)
	require.Equal(t, preview.steps(), w.converge(fleet.Stack, born).steps())

	w = newWorld(t)
	bundled := with(stacks()["ack"].base, args(`addons: [coredns, {name: logtail-ds, config: {sls_project_name: a}}]`))
	preview = w.check(fleet.Stack, bundled)
	require.Equal(t, []string{"cluster: create", "addons: create with its cluster", "addons: install logtail-ds"}, preview.steps())
	require.Equal(t, preview.steps(), w.converge(fleet.Stack, bundled).steps())
	// ACK cannot uninstall coredns, which goes with the cluster.
	require.Equal(t, []string{"addons: uninstall logtail-ds", "cluster: delete"}, w.converge(fleet.Stack, gone(bundled)).steps())
}

func TestAStackWithSoleTenantNodes(t *testing.T) {
	w := newWorld(t)
	task := with(stacks()["gke"].with(args(`{name: web, node_count: 1, config: {machine_type: n2-standard-4, node_group: metal}}`)), args(`
node_templates: [{name: tmpl-a, node_type: n2-node-80-640, node_affinity_labels: {tier: a}}]
node_groups: [{name: metal, size: 1, node_template_selector: {match_labels: {tier: a}}}]`))
	require.Nil(t, w.check(fleet.Stack, task).get("warnings"))
	require.Equal(t, []string{
		"node_template/tmpl-a: create", "node_group/metal: create", "cluster: create", "node_pool/web: create", "cluster: delete the node pool default-pool",
	}, w.converge(fleet.Stack, task).steps())

	w.refused(fleet.Stack, with(task, args(`node_groups: [{name: metal, state: absent}]`)), "node_group/metal", "the node pool web of cluster demo")
	w.refused(fleet.Stack, with(task, args(`node_templates: [{name: tmpl-a, state: absent}]`)), "in use by the node group metal")
	w.same(fleet.Stack, gone(inCluster(task, `management_policies: [Observe]`)))
	require.Equal(t, []string{
		"cluster: delete", "node_pool/web: delete with its cluster", "node_group/metal: delete", "node_template/tmpl-a: delete",
	}, w.converge(fleet.Stack, gone(task)).steps())
}

func TestAPartsOwnOptionsWin(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	const caller = "ops@demo-project.iam.gserviceaccount.com"
	key := w.file("key.json", w.ServiceAccountKey(w.url, "ci@demo-project.iam.gserviceaccount.com"))
	own := with(s.pool("web-v1", 1), object{"access_token": w.TokenFor(caller)})
	task := with(s.with(own, with(s.pool("jobs", 1), policies("O"))), object{"service_account_file": key})
	out := w.ok(fleet.Stack, inCluster(task, `{remove_default_node_pool: null, initial_node_count: 1}`))
	require.Equal(t, []string{"default-pool", "web-v1"}, s.names(w))
	require.Equal(t, caller, out.writes()[1].Principal)
	require.NotEqual(t, caller, out.writes()[0].Principal)
	require.Equal(t, "node_pool/jobs", jsondoc.Objects(out.get("drift"))[0]["resource"])
}

func TestAStackSharesOneTokenAndOneConnection(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	var pools []object
	for _, letter := range "abcdefghij" {
		pools = append(pools, args(`{initial_node_count: 1, name: pool-`+string(letter)+`}`))
	}
	task := with(s.with(pools...), object{"service_account_file": w.file("key.json", w.ServiceAccountKey(w.url, "ci@demo-project.iam.gserviceaccount.com"))})
	var mu sync.Mutex
	connections, most := map[string]bool{}, 0
	w.before = func(request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		connections[request.RemoteAddr] = true
		most = max(most, strings.Count(jsondoc.Format(s.pools(w)), "PROVISIONING"))
	}
	count := func(out outcome, path string) int {
		return len(slices.DeleteFunc(out.requests, func(r emulator.Request) bool { return !strings.Contains(r.Path, path) }))
	}
	out := w.ok(fleet.Stack, task)
	require.Len(t, out.writes(), 12, "no write was refused")
	require.Equal(t, 1, count(out, "token"))
	require.Len(t, connections, 1)
	require.Greater(t, most, 1, "pools were made side by side")

	unchanged := w.same(fleet.Stack, with(task, args(`kubeconfig: {}`)))
	require.NotEmpty(t, unchanged.part("kubeconfig")["kubeconfig"])
	require.Equal(t, 1, count(unchanged, "/clusters"))
}

func TestStepsThatDisturbNodesRunOneAtATime(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	w.ok(fleet.Stack, s.with(s.pool("web-v1", 1), s.pool("jobs", 1)))
	var mu sync.Mutex
	most := 0
	w.before = func(*http.Request) {
		mu.Lock()
		defer mu.Unlock()
		most = max(most, strings.Count(jsondoc.Format(s.pools(w)), "RECONCILING"))
	}
	larger := args(`config: {machine_type: e2-standard-4}`)
	w.ok(fleet.Stack, with(s.with(with(s.pool("web-v1", 1), larger), with(s.pool("jobs", 1), larger)), args(`wait: false`)))
	require.Equal(t, 1, most)
	require.Equal(t, map[string]string{"web-v1": "RUNNING", "jobs": "RECONCILING"}, s.pools(w), "only the last step is not awaited")
	w.before = nil
	w.FinishOperations()
	require.Equal(t, "STOPPING", w.ok(fleet.Stack, with(gone(s.with(s.pool("jobs", 1))), args(`wait: false`))).part("cluster")["status"])
}

func TestABareMetalStackCanBeValidated(t *testing.T) {
	w, s := newWorld(t), stacks()["bare_metal"]
	task := s.with(s.pool("web-v1", 1))
	validated := w.ok(fleet.Stack, inCluster(task, `validate_only: true`))
	require.False(t, validated.changed())
	require.Len(t, validated.steps(), 2)
	require.Nil(t, w.BareMetalCluster(emulator.Project, region, "site"))

	w.ok(fleet.Stack, task)
	require.Len(t, w.ok(fleet.Stack, gone(with(task, args(`validate_only: true`)))).steps(), 2)
	require.Equal(t, []string{"web-v1"}, s.names(w))
	w.refused(fleet.Stack, gone(s.base), "it has the node pools web-v1")
}

func TestAStackWaitsForAPoolThatIsBusyInAnIdleCluster(t *testing.T) {
	w, s := newWorld(t), stacks()["gke"]
	w.ok(fleet.Stack, s.with(s.pool("web-v1", 1)))
	edit := func(change string) {
		w.EditNodePool(emulator.Project, zone, "demo", "web-v1", func(pool object) { maps.Copy(pool, args(change)) })
	}
	edit(`status: RECONCILING`)
	w.clock.onSleep = sync.OnceFunc(func() { edit(`{status: RUNNING, autoscaling: {enabled: true, maxNodeCount: 2}}`) })
	out := w.ok(fleet.Stack, s.with(args(`{name: web-v1, autoscaling: {enabled: true, max_node_count: 3}}`)))
	require.Equal(t, []string{"autoscaling.max_node_count"}, out.paths())
}

func TestAStackOnAnACKClusterThatIsGivenByItsID(t *testing.T) {
	w, id := withACK(t)
	task := with(stacks()["ack"].with(stacks()["ack"].pool("jobs", 1)), object{"cluster": object{"cluster_id": id}, "kubeconfig": object{"path": "~/config"}})
	require.Equal(t, "shop", w.converge(fleet.Stack, task).part("kubeconfig")["context"])
	require.Contains(t, w.converge(fleet.Stack, gone(task)).steps(), "kubeconfig: remove the kubeconfig context shop")
}

func TestAStackWaitsForItsAddonInANewCluster(t *testing.T) {
	w, _ := withKubernetes(t)
	task := with(stacks()["ack"].base, args(`
addons: [poseidon]
addon_options:
  validation_mode: Strict
  wait_until: [{kind: Deployment, name: poseidon, namespace: kube-system, json_path: $.status.readyReplicas, first_match: true, operator: NotEmpty}]`))
	out := w.converge(fleet.Stack, task)
	require.Contains(t, out.paths(), "role_policy.cluster_role")
	require.Equal(t, []any{1.0}, out.part("addons")["wait_until_data"])
}

func TestARecreatedClusterGetsItsContextAnew(t *testing.T) {
	eachStack(t, func(w *world, s stackOf) {
		task := with(s.base, args(`kubeconfig: {path: ~/config}`))
		w.ok(fleet.Stack, task)
		w.ok(fleet.Stack, gone(s.base))
		require.Contains(w.t, w.converge(fleet.Stack, task).paths(), "path")
	})
}
