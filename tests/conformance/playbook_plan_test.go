package conformance

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

// stepOn is a task of the playbooks plan or apply, as the action sends it for a fleet file.
func (w *world) stepOn(step string, content object) object {
	return object{"step": step, "fleet_file": "~/fleet.yml", "fleet": content, "plan_file": "~/plan.json"}
}

// hostsOf describes hosts as the action does. Each is a name and its variables.
func hostsOf(pairs ...any) []any {
	return lo.Map(lo.Chunk(pairs, 2), func(pair []any, i int) any {
		return object{"name": pair[0], "pattern": fmt.Sprintf("all[%d]", i), "variables": pair[1]}
	})
}

func gkeHost(name string, more ...string) object {
	return args(append([]string{`{cluster_provider: gke, cluster_location: us-central1-a, cluster_name: ` + name + `}`}, more...)...)
}

// problem requires that a step wrote nothing, and tells the playbook to fail with each of the parts.
func (w *world) problem(task object, parts ...string) outcome {
	w.t.Helper()
	out := w.ok(fleet.Step, task)
	for _, part := range parts {
		require.Contains(w.t, out.get("problem"), part)
	}
	require.Empty(w.t, out.writes())
	return out
}

func (w *world) passes(task object) outcome {
	w.t.Helper()
	out := w.ok(fleet.Step, task)
	require.Nil(w.t, out.get("problem"))
	return out
}

func TestAPlanOfClustersThatDoNotExistIsAppliedOnce(t *testing.T) {
	w, content := newWorld(t), mixedFleet("jobs")
	planned := w.passes(w.stepOn("plan", content))
	require.Empty(t, planned.writes())
	require.Contains(t, planned.get("lines"), "Plan: 6 to create, 0 to change, 0 to delete. Stacks to change: 3 of 3.")
	require.Equal(t, w.check(fleet.Fleet, content).get("plan_id"), jsondoc.Get(jsondoc.ParseOrNil([]byte(contents(t, w.env["HOME"]+"/plan.json"))), "plan_id"))

	require.Empty(t, w.passes(with(w.stepOn("apply", content), object{"_ansible_check_mode": true})).writes())
	require.Contains(t, w.passes(w.stepOn("apply", content)).get("lines"), "Done: 6 created, 0 changed, 0 deleted. Stacks changed: 3 of 3.")
	w.same(fleet.Step, w.stepOn("apply", content))
}

func TestAPlanFileOfFormat1StillApplies(t *testing.T) {
	w := withGKEFleet(t, 2)
	stored, err := os.ReadFile("testdata/plan-format-1.json")
	require.NoError(t, err)
	w.file("plan.json", stored)
	w.passes(w.stepOn("apply", gkeFleet(2, relabel)))
	require.Len(t, w.relabelled(2), 2)
}

func TestApplyNamesEachStackWhosePlanHasChanged(t *testing.T) {
	w, content := withGKEFleet(t, 3), gkeFleet(3, relabel, `max_failures: 9`)
	w.passes(w.stepOn("plan", content))
	w.problem(w.stepOn("apply", gkeFleet(4, relabel)), "1 of 4 stacks failed", "/c3: its plan is not the one in plan_file", "+ create cluster c3")
	w.problem(w.stepOn("apply", gkeFleet(2, relabel)), "the fleet now lacks: gke/demo-project/us-central1-a/c2")

	w.label("c2", object{"team": "a"})
	out := w.problem(w.stepOn("apply", content), "1 of 3 stacks failed", "/c2: its plan is not", `{"team":"a"} -> {"env":"prod"}`)
	require.False(t, out.changed())
	require.NotContains(t, out.get("problem"), "c1")
}

func TestApplyResumesAfterAFailure(t *testing.T) {
	w, content := withGKEFleet(t, 3), gkeFleet(3, relabel)
	w.passes(w.stepOn("plan", content))
	task := with(w.stepOn("apply", content), object{"fleet_parallelism": 1})
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Path: "/c1:"})
	require.Contains(t, w.ok(fleet.Step, task).get("problem"), "not started: gke/demo-project/us-central1-a/c2")
	require.Len(t, w.passes(task).writes(), 2)
}

func TestAStackThatCouldNotBePlannedIsNotAppliedUnread(t *testing.T) {
	w, content := withGKEFleet(t, 2), gkeFleet(2, relabel)
	w.SetMissingZones(zone)
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Path: "/c1"})
	w.problem(w.stepOn("plan", content), "/c1: ", "HTTP 403")
	w.problem(w.stepOn("apply", content), "/c1: its plan is not")
}

func TestPlanAndApplyTakeAnInventorysSpecs(t *testing.T) {
	const spec = `cluster_spec: {cluster: {initial_node_count: 1}}`
	w, hosts := newWorld(t), hostsOf("one", gkeHost("a", spec), "two", gkeHost("b", spec), "bare", gkeHost("c"), "other", object{})
	require.Contains(t, w.passes(object{"step": "plan", "hosts": hosts, "plan_file": "~/plan.json"}).get("lines"), "No cluster_spec: bare")
	task := object{"step": "apply", "hosts": hosts[:1], "plan_file": "~/plan.json"}
	w.problem(task, "now lacks: two")
	require.Contains(t, w.passes(with(task, object{"limited": true})).get("lines"), "Planned, but outside --limit: two")
	require.NotNil(t, w.Cluster(emulator.Project, zone, "a"))
	require.Nil(t, w.Cluster(emulator.Project, zone, "b"))
	w.refused(fleet.Step, with(task, object{"hosts": hosts[2:]}), "there is no fleet")
}

func TestASpecCannotNameAnotherClusterThanItsHost(t *testing.T) {
	w := withGKEFleet(t, 2)
	plan := func(cluster string) object {
		return object{"step": "plan", "hosts": hostsOf("host", gkeHost("c0", `cluster_project: demo-project`, `cluster_spec: {cluster: `+cluster+`}`))}
	}
	for option, value := range map[string]string{"name": "c1", "zone": "us-central1-b", "location": "us-central1", "project": "other"} {
		out := w.problem(plan(`{state: absent, `+option+`: `+value+`}`), "spec.cluster."+option+": is ")
		require.False(t, out.changed())
	}
	require.False(t, w.passes(plan(`{name: c0, location: us-central1-a, project: demo-project}`)).changed())
}

func TestASpecsLifecycleOptionsReachEveryPart(t *testing.T) {
	w := withGKEFleet(t, 1, `cluster: {initial_node_count: 2}`)
	hosts := hostsOf("host", gkeHost("c0", `cluster_spec: {allow_disruption: false, node_pools: [{name: default-pool, node_count: 1}]}`))
	w.problem(object{"step": "plan", "hosts": hosts}, "allow_disruption is false")
	require.Equal(t, []any{"host"}, w.ok(fleet.Step, object{"step": "drift", "hosts": hosts}).get("drifted"))
	out := w.passes(object{"step": "plan", "hosts": hostsOf("host", gkeHost("c0", `cluster_spec: {state: absent}`))})
	require.Contains(t, out.get("diff.prepared"), "- delete node pool default-pool")
	require.NotContains(t, out.get("diff.prepared"), "does not list", "that would read as if the pool stayed")
}

func TestAPlanThatFailsEarlyWithdrawsTheOneBefore(t *testing.T) {
	w := newWorld(t)
	task := with(w.stepOn("plan", gkeFleet(1)), object{"plan_summary": "~/plan.md"})
	w.passes(task)
	w.refused(fleet.Step, with(task, object{"fleet": args(`stakcs: []`)}), "stakcs")
	require.NoFileExists(t, w.env["HOME"]+"/plan.json")
	require.Equal(t, "## Cluster plan\n\n**There is no plan.** The run's log says why.\n", contents(t, w.env["HOME"]+"/plan.md"))
	w.passes(task)
}

func TestVaultedValuesAndLiveSecretsReachNeitherAPlanNorTheDriftTable(t *testing.T) {
	w := withGKEFleet(t, 1, `cluster: {resource_labels: {licence: old-marker, db-password: live-marker}}`)
	hosts := hostsOf("host", gkeHost("c0", `cluster_spec: {cluster: {resource_labels: {licence: x-new-marker, team: shown}}}`))
	for _, step := range []string{"plan", "drift"} {
		text := jsondoc.Format(w.passes(object{"step": step, "hosts": hosts, "vaulted": []any{"new-marker\n"}, "plan_file": "~/plan.json"}).result)
		require.Contains(t, text, "shown")
		require.NotContains(t, text+contents(t, w.env["HOME"]+"/plan.json"), "marker")
	}
}

func TestPlanAndApplyRefuseBadFiles(t *testing.T) {
	w := newWorld(t)
	plan, apply := w.stepOn("plan", gkeFleet(1)), w.stepOn("apply", gkeFleet(1))
	source := w.file("fleet.yml", []byte("stacks: []"))
	w.refused(fleet.Step, with(plan, object{"plan_file": source}), "plan_file: ", "is not replaced")
	w.refused(fleet.Step, with(plan, object{"plan_summary": source}), "plan_summary: ", "is not replaced")
	w.refused(fleet.Step, with(plan, object{"plan_summary": "~/plan.json"}), "plan_summary: would replace")
	w.refused(fleet.Step, with(plan, object{"limited": true}), "fleet_file: cannot be narrowed")
	w.refused(fleet.Step, with(plan, object{"fleet": []any{}}), "fleet_file: needs a mapping")
	w.refused(fleet.Step, with(plan, object{"fleet": args(`stakcs: []`)}), "fleet.yml: ", "stakcs: unknown option")
	require.Equal(t, "stacks: []", contents(t, source))

	w.passes(with(plan, object{"_ansible_check_mode": true}))
	w.refused(fleet.Step, apply, "plan_file: cannot read")
	w.refused(fleet.Step, without(apply, "plan_file"), "plan_file: is required")
	for content, problem := range map[string]string{`{"format": 2, "stacks": {}}`: "needs a newer release", `{}`: "is not a file that", `{"format": 1, "plan_id": "x`: "is not a file that"} {
		w.file("plan.json", []byte(content))
		w.refused(fleet.Step, apply, problem)
	}
}

func TestAPlanHoldsNoSecret(t *testing.T) {
	w := newWorld(t)
	content := func(secret string) object {
		ackStack := deepMerge(stacks()["ack"].base, args(`addons: [{name: logtail-ds, config: {password: `+secret+`, db: {url: "https://u:`+secret+`@host"}, region: kept}}]`))
		ackStack["node_pools"] = []any{deepMerge(stacks()["ack"].pool("jobs", 1), args(`{scaling_group: {login_password: Aa1-`+secret+`}, kubernetes_config: {user_data: `+secret+`}}`))}
		return object{"access_token": emulator.AccessToken, "stacks": []any{ackStack, stacks()["gke"].with(args(`{name: web, node_count: 1, config: {metadata: {api-token: MARKER}}}`))}}
	}
	for _, secret := range []string{"MARKERaa", "MARKERbb"} {
		planned := w.passes(with(w.stepOn("plan", content(secret)), object{"plan_summary": "~/plan.md"}))
		summary, applied := contents(t, w.env["HOME"]+"/plan.md"), w.passes(w.stepOn("apply", content(secret)))
		for _, text := range []string{summary, contents(t, w.env["HOME"]+"/plan.json"), jsondoc.Format(planned.result), jsondoc.Format(applied.result)} {
			require.NotContains(t, text, "MARKER")
			require.NotContains(t, text, emulator.AccessToken)
		}
		require.Contains(t, summary, lo.Ternary(secret == "MARKERaa", `"kept"`, `"******** (new)"`))
	}
}

func TestASummaryKeepsACloudsTextInsideItsCodeBlock(t *testing.T) {
	w := withGKEFleet(t, 1)
	w.label("c0", object{"a": "\n```\n# Approved <img src=x> \x1b[2J"})
	w.EditNodePool(emulator.Project, zone, "c0", "default-pool", func(pool object) { pool["name"] = "x\n````\n[link](y)" })
	w.passes(with(w.stepOn("plan", gkeFleet(1, `cluster: {resource_labels: {}, binary_authorization: {evaluation_mode: PROJECT_SINGLETON_POLICY_ENFORCE}}`)), object{"plan_summary": "~/plan.md"}))
	parts := strings.Split(contents(t, w.env["HOME"]+"/plan.md"), "\n`````")
	require.Len(t, parts, 3, "one fence opens, and one closes")
	for _, text := range []string{"# Approved <img src=x>", "[link](y)", "PROJECT_SINGLETON_POLICY_ENFORCE"} {
		require.Contains(t, parts[1], text)
	}
	require.NotContains(t, parts[1], "\x1b")
}

func TestTheDriftStepReadsAFleetWithOneList(t *testing.T) {
	const spec = `cluster_spec: {cluster: {resource_labels: {env: prod}}, node_pools: [{name: default-pool}]}`
	w := withGKEFleet(t, 3, relabel)
	w.label("c1", object{"env": "test", "team": "a"})
	hosts := hostsOf("b", gkeHost("c1", spec), "a", gkeHost("c0", spec), "c", gkeHost("c2"), "d", gkeHost("c2", `cluster_spec: {clustr: {}}`))
	out := w.ok(fleet.Step, object{"step": "drift", "hosts": hosts})
	require.Equal(t, []string{
		`CLUSTER  RESOURCE  PATH             HAVE                          WANT`,
		`b        cluster   resource_labels  {"env": "test", "team": "a"}  {"env": "prod"}`,
		`Clusters that differ: 1 of 3`, `No cluster_spec: c`, `Could not compare d: spec.clustr: unknown option; did you mean cluster?`,
	}, jsondoc.Strings(out.get("lines")))
	require.Equal(t, []any{[]any{"b"}, []any{"d"}}, []any{out.get("drifted"), out.get("unreadable")})
	require.Len(t, out.requests, 1)
}
