package conformance

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/kubetest"
)

const (
	onOldVersion = `cluster: {master_version: "1.31"}`
	toNewVersion = `upgrade_version: "1.33"`
)

func survey(hosts ...any) object { return object{"step": "survey", "hosts": hostsOf(hosts...)} }

func gates(host object) object { return object{"step": "gates", "hosts": hostsOf("host", host)} }

func TestTheSurveyShowsEachProvidersPathAndOrdersTheRings(t *testing.T) {
	w := withGKEFleet(t, 3, onOldVersion).addSite(33, 32)
	ackHost := object{"cluster_provider": "ack", "cluster_id": w.AddACKCluster("shop")}
	out := w.passes(with(survey(
		"late", gkeHost("c0", toNewVersion, `upgrade_ring: "10"`),
		"ack", with(ackHost, args(toNewVersion, `{upgrade_ring: 2, upgrade_soak: 10m}`)),
		"first", gkeHost("c1", toNewVersion, `{upgrade_soak: 30, upgrade_require: healthy}`),
		"metal", args(toNewVersion, `{cluster_provider: bare_metal, cluster_name: site, cluster_location: us-west1, upgrade_ring: 2}`),
		"done", gkeHost("c2", `{upgrade_version: "1.31", upgrade_ring: 2}`),
	), object{"upgrade_batch": "40%"}))
	require.Empty(t, out.writes())
	for i, row := range []string{
		`CLUSTER +RING +VERSION +PATH +BLOCKERS`, `first +0 +1\.31\S+ +1\.32\S+ > 1\.33\S+ +none`, `ack +2 +1\.32\S+ +1\.33\S+ +none`,
		`metal +2 +1\.32\S+ +1\.33\S+ +none`, `done +2 +1\.31\S+ +up to date +none`, `late +10 `, `Clusters to upgrade: 4 of 5$`,
		`upgrade_require: healthy \(for 1 of 5\)`, `upgrade_before: none`,
	} {
		require.Regexp(t, "^"+row, jsondoc.Strings(out.get("lines"))[i])
	}
	require.JSONEq(t, `{"hosts": ["all[2]", "all[1]", "all[3]", "all[4]", "all[0]"], "batches": [1, 2, 1, 1], "soaks": {
		"ack": {"seconds": 30, "hosts": ["first"]}, "late": {"seconds": 600, "hosts": ["first", "ack", "metal", "done"]}}}`, jsondoc.Format(out.get("rollout")))
}

func TestTheSurveyFailsOnATargetThatSomeClusterCannotReach(t *testing.T) {
	w := withGKEFleet(t, 3, `cluster: {master_version: "1.32"}`).addSite(32, 32)
	w.EditCluster(emulator.Project, zone, "c2", func(cluster object) { cluster["status"] = "STOPPING" })
	w.StartTwoStepUpgrade(emulator.Project, zone, "c1", "1.33.10-gke.1200000", 100*time.Hour)
	for problem, host := range map[string]object{
		"offers nothing that matches 1.99": gkeHost("c1", `upgrade_version: "1.99"`),
		"is in its soak":                   gkeHost("c1", `upgrade_version: "1.34"`),
		"is being deleted":                 gkeHost("c2", toNewVersion),
		"does not exist":                   gkeHost("gone", toNewVersion),
		"admin cluster upgraded first":     args(toNewVersion, `{cluster_provider: bare_metal, cluster_id: projects/demo-project/locations/us-west1/bareMetalClusters/site}`),
		"1.98":                             args(`{upgrade_version: "1.98", cluster_provider: ack, cluster_id: ` + w.AddACKCluster("shop") + `}`),
	} {
		out := w.problem(survey("fine", gkeHost("c0", toNewVersion), "stuck", host), "Nothing was upgraded", "- stuck: ", problem)
		require.NotContains(t, out.get("problem"), "fine")
		require.Contains(t, out.get("lines"), "Clusters to upgrade: 1 of 2, and 1 blocked")
	}
}

func TestARolloutsBadVariablesAreNamedBeforeAnyRead(t *testing.T) {
	w := newWorld(t)
	for variables, problem := range map[string]string{
		`upgrade_version: 1.33`: "Quote it", `upgrade_version: null`: "upgrade_version: is required", `upgrade_version: v1.33`: `not "v1.33"`,
		`upgrade_require: "[healthy]"`: "write a,b", `upgrade_ring: first`: "upgrade_ring: ",
		`upgrade_ring: null`: "upgrade_ring: has no value", `upgrade_soak: -1`: "upgrade_soak: ", `upgrade_require: [helthy]`: "upgrade_require[0]: ",
		`upgrade_after: ~/missing.yml`: "upgrade_after: there is no task file", `cluster_provider: eks`: "cluster_provider: ", `cluster_auth: x`: "cluster_auth: ",
	} {
		require.Empty(t, w.refused(fleet.Step, survey("fine", gkeHost("c0", toNewVersion), "bad", gkeHost("c1", toNewVersion, variables)), "bad: ", problem).requests)
	}
	for _, batch := range []any{0, "-1", "0%", "half"} {
		w.refused(fleet.Step, with(survey("fine", gkeHost("c0", toNewVersion)), object{"upgrade_batch": batch}), "upgrade_batch: ")
	}
}

func (w *world) freeze(name string) {
	w.t.Helper()
	at := func(d time.Duration) string { return w.clock.Now().Add(d).UTC().Format(time.RFC3339) }
	w.ok(gke.Cluster, withExclusions(object{"sale": object{"start_time": at(-time.Hour), "end_time": at(time.Hour)}}, "name: "+name))
}

func (w *world) freezePool(name string) {
	w.t.Helper()
	w.ok(gke.NodePool, args(`{name: default-pool, location: us-central1-a, maintenance_policy: {exclusion_until_end_of_support: {enabled: true}}}`, "cluster: "+name))
}

func (w *world) degrade(name string) {
	w.EditNodePool(emulator.Project, zone, name, "default-pool", func(pool object) { pool["status"] = "ERROR" })
}

func TestAGateStopsARolloutIfRequiredAndOtherwiseWarns(t *testing.T) {
	for _, c := range []struct {
		gate  string
		spoil func(*world, string)
	}{{"healthy", (*world).degrade}, {"no_freeze", (*world).freeze}, {"no_freeze", (*world).freezePool}} {
		w, gate, spoil := withGKEFleet(t, 1, onOldVersion), c.gate, c.spoil
		required := gkeHost("c0", toNewVersion, "upgrade_require: "+gate)
		w.passes(survey("host", required))
		spoil(w, "c0")
		w.problem(survey("host", required), "host: "+gate+": ")
		w.refused(fleet.Step, gates(required), "the rollout stops here", "host: "+gate+": ")
		out := w.passes(survey("host", gkeHost("c0", toNewVersion)))
		require.Contains(t, out.warnings(), "host: "+gate+": ")
		require.Contains(t, jsondoc.Format(out.get("lines")), "(warning) "+gate+": ")
		require.Contains(t, w.ok(fleet.Step, gates(gkeHost("c0", toNewVersion))).warnings(), "host: "+gate+": ")
	}
}

func TestABareMetalClusterWithADeadMachineIsNotHealthy(t *testing.T) {
	w := withMetal(t)
	w.ok(onprem.NodePool, workers())
	host := args(`{upgrade_version: "1.0", cluster_provider: bare_metal, cluster_name: site, cluster_location: us-west1, upgrade_require: healthy}`)
	w.passes(survey("host", host))
	w.KillMachine(emulator.Project, region, "site", "workers", "10.0.0.22")
	w.problem(survey("host", host), "healthy: the pool workers is degraded", "10.0.0.22")
}

func TestAFailedClusterStopsARolloutOnlyIfItNeedsAnUpgrade(t *testing.T) {
	w := withGKEFleet(t, 1, onOldVersion)
	w.EditCluster(emulator.Project, zone, "c0", func(cluster object) { cluster["status"] = "ERROR" })
	w.problem(survey("host", gkeHost("c0", toNewVersion)), "it has failed, and takes no upgrade")
	w.passes(survey("host", gkeHost("c0", `upgrade_version: "1.31"`)))
}

func TestARolloutHeedsThePoliciesOfAClustersSpec(t *testing.T) {
	w := withGKEFleet(t, 1, onOldVersion)
	for spec, problem := range map[string]string{
		`{management_policies: [Observe]}`:                                     "its management_policies lack Update",
		`{cluster: {management_policies: [Observe, Create]}}`:                  "its management_policies lack Update",
		`{node_pools: [{name: default-pool, management_policies: [Observe]}]}`: "the pool default-pool lack Update",
	} {
		w.problem(survey("host", gkeHost("c0", toNewVersion, "cluster_spec: "+spec)), problem, "--limit")
		w.passes(survey("host", gkeHost("c0", `upgrade_version: "1.31"`, "cluster_spec: "+spec)))
	}
	w.passes(survey("host", gkeHost("c0", toNewVersion, `cluster_spec: {node_pools: [{name: other, management_policies: [Observe]}]}`)))
	require.Contains(t, w.passes(survey("host", gkeHost("c0", toNewVersion, `cluster_spec: {clutser: {}}`))).warnings(), "are not heeded")
}

func TestAClusterCannotBeInTwoRings(t *testing.T) {
	w, host := withGKEFleet(t, 1, onOldVersion), gkeHost("c0", toNewVersion)
	w.passes(survey("one", host, "two", host))
	w.problem(survey("one", host, "two", with(host, object{"upgrade_ring": 1})), "two: it is the same cluster as one")
}

func TestAnACKPoolThatHasFailedIsNoWorkForARollout(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	c.ok(fleet.Stack, inCluster(ackStackAt("1.32", `{name: web}`), `master_only: true`))
	id := jsondoc.Text(c.ACKClusters()[0]["cluster_id"])
	host := args(`{upgrade_version: "1.32", cluster_provider: ack, cluster_id: ` + id + `}`)
	require.Equal(t, true, c.ok(fleet.Step, gates(host)).get("pending"))
	for _, pool := range c.ACKNodePools(id) {
		c.EditACKNodePool(id, jsondoc.GetAs[string](pool, "nodepool_info.nodepool_id"), func(pool object) { jsondoc.AsObject(pool["status"])["state"] = "failed" })
	}
	out := c.ok(fleet.Step, gates(host))
	require.Equal(t, false, out.get("pending"))
	require.Contains(t, out.warnings(), "the pool web takes no upgrade, and stays on 1.31")
}

func TestAClusterThatIsUpToDateMustBeHealthyButMayBeFrozen(t *testing.T) {
	w, host := withGKEFleet(t, 1, onOldVersion), gkeHost("c0", `{upgrade_version: "1.31", upgrade_require: "healthy, no_freeze"}`)
	w.freeze("c0")
	require.Equal(t, false, w.ok(fleet.Step, gates(host)).get("pending"))
	w.refused(fleet.Step, with(gates(host), object{"upgraded": true}), "no_freeze: ")
	w.degrade("c0")
	w.problem(survey("host", host), "healthy: ")
}

func TestTheGatesAreCheckedAfterTheSoak(t *testing.T) {
	w := withGKEFleet(t, 1, onOldVersion)
	task, start := with(gates(gkeHost("c0", `{upgrade_version: "1.31", upgrade_require: [healthy]}`)), object{"soak": 3600}), w.clock.Now()
	w.clock.onSleep = func() { w.degrade("c0") }
	w.check(fleet.Step, task)
	w.refused(fleet.Step, task, "healthy: ")
	require.Equal(t, time.Hour, w.clock.Now().Sub(start))
}

func TestNodesThatCannotBeReadStopARolloutOnlyIfTheGateIsRequired(t *testing.T) {
	w := withGKEFleet(t, 1, onOldVersion)
	require.Contains(t, w.passes(survey("host", gkeHost("c0", toNewVersion))).warnings(), "nodes_ready is not checked")
	w.problem(survey("host", gkeHost("c0", toNewVersion, `upgrade_require: nodes_ready`)), "nodes_ready: the nodes could not be read", "upgrade_endpoint")
}

func TestTheGateNodesReadyAsksKubernetes(t *testing.T) {
	// Without controllers, the only nodes are this test's.
	kube := kubetest.Require(t)
	w := newWorldWith(t, emulator.Options{Kube: kube})
	t.Cleanup(w.Reset)
	w.ok(fleet.Fleet, gkeFleet(1, onOldVersion))
	setNode := func(status string) {
		kube.Do(http.MethodDelete, "/api/v1/nodes/gated", nil)
		apply(t, kube, http.MethodPost, "/api/v1/nodes", fmt.Sprintf(`{metadata: {name: gated}, status: {conditions: [{type: Ready, status: %q}]}}`, status))
	}
	t.Cleanup(func() { kube.Do(http.MethodDelete, "/api/v1/nodes/gated", nil) })
	w.refused(fleet.Step, gates(gkeHost("c0", toNewVersion, `upgrade_require: [nodes_ready]`)), "nodes_ready: Kubernetes shows no node, but the cloud counts 1")
	for _, host := range []object{gkeHost("c0", toNewVersion), args(toNewVersion, `{cluster_provider: ack, cluster_id: `+w.AddACKCluster("shop")+`}`)} {
		required := with(host, args(`upgrade_require: [nodes_ready]`))
		setNode("False")
		require.Contains(t, w.ok(fleet.Step, gates(host)).warnings(), "nodes_ready: 1 of 1 nodes are not Ready: gated")
		w.refused(fleet.Step, gates(required), "nodes_ready: 1 of 1 nodes are not Ready: gated")
		w.clock.onSleep = func() { setNode("True") }
		require.Nil(t, w.ok(fleet.Step, gates(required)).get("warnings"), "a node that is just joining gets time")
		w.clock.onSleep = nil
	}
}
