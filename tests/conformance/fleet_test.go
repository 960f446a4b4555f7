package conformance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

var providerNames = []string{"gke", "ack", "bare_metal"}

// mixedFleet is a stack of each provider, with those pools.
func mixedFleet(pools ...string) object {
	return object{"stacks": lo.Map(providerNames, func(name string, _ int) any {
		s := stacks()[name]
		return s.with(lo.Map(pools, func(pool string, _ int) object { return s.pool(pool, 1) })...)
	})}
}

// gkeFleet is that many clusters c0, c1 and so on, with the options in YAML beside them.
func gkeFleet(count int, beside ...string) object {
	task := deepMerge(args(`{provider: gke, location: us-central1-a, cluster: {initial_node_count: 1}}`), args(beside...))
	task["stacks"] = lo.Times(count, func(i int) any { return object{"cluster": object{"name": fmt.Sprint("c", i)}} })
	return task
}

const relabel = `cluster: {resource_labels: {env: prod}}`

func withGKEFleet(t *testing.T, count int, beside ...string) *world {
	t.Helper()
	w := newWorld(t)
	w.ok(fleet.Fleet, gkeFleet(count, beside...))
	return w
}

func entry(task object, i int) object { return jsondoc.Objects(task["stacks"])[i] }

func (o outcome) ofStacks(key string) []any {
	return lo.Map(jsondoc.Objects(o.get("stacks")), func(stack object, _ int) any { return stack[key] })
}

func (o outcome) summary() string { return jsondoc.Format(o.get("summary")) }

func (o outcome) calls() []string {
	return lo.Map(o.requests, func(r emulator.Request, _ int) string { return r.Method + " " + r.Path })
}

// relabelled names the clusters of a gkeFleet that have the label of relabel.
func (w *world) relabelled(count int) []string {
	return lo.Filter(lo.Times(count, func(i int) string { return fmt.Sprint("c", i) }), func(name string, _ int) bool {
		return jsondoc.Get(viaJSON[object](w.Cluster(emulator.Project, zone, name)), "resourceLabels.env") == "prod"
	})
}

func TestAFleetOfThreeProvidersGoesThroughItsLife(t *testing.T) {
	w := newWorld(t)
	for _, task := range []object{mixedFleet("jobs"), mixedFleet("jobs", "web-v1"), with(mixedFleet("jobs", "web-v1"), args(`state: absent`))} {
		predicted := w.check(fleet.Fleet, task)
		for i, stack := range jsondoc.Objects(task["stacks"]) {
			alone := w.check(fleet.Stack, with(without(task, "stacks"), stack))
			require.Equal(t, alone.get("plan_id"), predicted.ofStacks("plan_id")[i])
			require.Equal(t, alone.get("changes"), predicted.ofStacks("changes")[i])
		}
		applied := w.ok(fleet.Fleet, with(task, object{"expect_plan": predicted.get("plan_id")}))
		require.Equal(t, []any{"gke/demo-project/us-central1-a/demo", "ack/cn-hangzhou/shop", "bare_metal/demo-project/us-west1/site"}, applied.ofStacks("id"))
		require.JSONEq(t, `{"total": 3, "changed": 3, "unchanged": 0, "failed": 0, "skipped": 0}`, applied.summary())
		require.Equal(t, predicted.ofStacks("changes"), applied.ofStacks("changes"))
		require.Equal(t, predicted.ofStacks("steps_planned"), applied.ofStacks("steps_done"))
		require.False(t, w.check(fleet.Fleet, task).changed())
		require.Equal(t, []any{false, false, false}, w.same(fleet.Fleet, with(task, object{"expect_plan": predicted.get("plan_id")})).ofStacks("changed"))
	}
}

func TestAFleetReadsWithListsAndOneToken(t *testing.T) {
	w := newWorld(t)
	task := gkeFleet(6, `{node_pools: [{name: default-pool, node_count: 1}]}`)
	entry(task, 4)["project"], entry(task, 5)["project"] = "other", "other"
	w.ok(fleet.Fleet, task)
	out := w.same(fleet.Fleet, with(task, object{"service_account_contents": string(w.ServiceAccountKey(w.url, ci))}))
	_, exchanges := out.callers()
	require.Equal(t, 1, exchanges)
	require.ElementsMatch(t, []string{
		"GET /v1/projects/demo-project/locations/-/clusters", "GET /compute/v1/projects/demo-project/zones/us-central1-a/instanceGroupManagers",
		"GET /v1/projects/other/locations/-/clusters", "GET /compute/v1/projects/other/zones/us-central1-a/instanceGroupManagers",
	}, lo.Filter(out.calls(), func(call string, _ int) bool { return !strings.Contains(call, "token") }))

	w.SetPoolSize("other", zone, "c5", "default-pool", 4)
	require.Equal(t, []any{false, false, false, false, false, true}, w.check(fleet.Fleet, task).ofStacks("changed"))
}

func TestAFleetListsBareMetalClustersAndPools(t *testing.T) {
	w, task := newWorld(t), mixedFleet("jobs", "web-v1")
	w.ok(fleet.Fleet, task)
	for _, call := range w.same(fleet.Fleet, task).calls() {
		require.NotRegexp(t, `bareMetalClusters/site$|bareMetalNodePools/.`, call)
	}
}

func TestInAFleetWhatAListLacksIsNeverAbsent(t *testing.T) {
	for name, spoil := range map[string]func(*world){
		"a missing zone": func(w *world) { w.SetMissingZones(zone) },
		"a denied list":  func(w *world) { w.Inject(emulator.Fault{Kind: emulator.Fault403, Path: "/locations/-/", Times: -1}) },
		"a failing list": func(w *world) {
			w.Inject(emulator.Fault{Kind: emulator.FaultHTML502, Path: "/locations/-/", Times: -1})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := withGKEFleet(t, 3)
			spoil(w)
			require.Len(t, w.same(fleet.Fleet, gkeFleet(3)).requests, 4, "one list, and then one read of each")
			require.Equal(t, []any{true, true, true}, w.check(fleet.Fleet, gkeFleet(3, `state: absent`)).ofStacks("changed"))
		})
	}
}

// onFirstWrite changes the cloud after the fleet is planned, and before the second stack has its turn.
func (w *world) onFirstWrite(change func()) {
	once := sync.OnceFunc(change)
	w.before = func(request *http.Request) {
		if request.Method != http.MethodGet {
			once()
		}
	}
}

func (w *world) label(name string, labels object) {
	w.EditCluster(emulator.Project, zone, name, func(cluster object) { cluster["resourceLabels"] = labels })
}

func TestAFleetWritesOnlyAfterAFreshRead(t *testing.T) {
	w := withGKEFleet(t, 3)
	w.onFirstWrite(func() {
		w.label("c1", object{"env": "prod"})
		w.label("c2", object{"team": "a"})
	})
	out := w.ok(fleet.Fleet, gkeFleet(3, relabel, `{parallelism: 1, purge_labels: false}`))
	require.Equal(t, []any{true, false, true}, out.ofStacks("changed"))
	require.Len(t, out.writes(), 2)
	require.Equal(t, object{"env": "prod", "team": "a"}, viaJSON[object](w.Cluster(emulator.Project, zone, "c2"))["resourceLabels"])
}

func TestAReviewedFleetLeavesAStackThatChangedWhileItWaited(t *testing.T) {
	w, task := withGKEFleet(t, 2), gkeFleet(2, relabel, `parallelism: 1`)
	task["expect_plan"] = w.check(fleet.Fleet, task).get("plan_id")
	w.onFirstWrite(func() { w.label("c1", object{"team": "a"}) })
	out := w.fails(fleet.Fleet, task, "c1: its plan changed while it waited", `{"team":"a"} -> {"env":"prod"}`)
	require.Len(t, out.writes(), 1)
	require.Equal(t, []any{true, false}, out.ofStacks("changed"))
}

func TestAFleetRefusesAnotherPlanBeforeAnyWrite(t *testing.T) {
	w, task := withGKEFleet(t, 3), gkeFleet(3, relabel, `max_failures: 5`)
	planned := w.check(fleet.Fleet, task)
	slices.Reverse(jsondoc.AsList(task["stacks"]))
	require.Equal(t, planned.get("plan_id"), w.check(fleet.Fleet, task).get("plan_id"), "the order does not count")

	w.label("c0", object{"team": "a"})
	out := w.refused(fleet.Fleet, with(task, object{"expect_plan": planned.get("plan_id")}), "expect_plan: the plan is not", `{"team":"a"} -> {"env":"prod"}`)
	require.Equal(t, []any{[]any{}, []any{}, []any{}}, out.ofStacks("changes"))
	entry(task, 2)["expect_plan"] = planned.ofStacks("plan_id")[0]
	w.refused(fleet.Fleet, task, "us-central1-a/c0: its plan is not the one in expect_plan")
	entry(task, 2)["expect_plan"] = nil
	w.refused(fleet.Fleet, task, "stacks[2]: expect_plan: is empty")
	w.refused(fleet.Fleet, gkeFleet(3, relabel, `expect_plan: null`), "expect_plan: is empty")
}

func TestAFleetStopsAfterMaxFailuresAndARerunResumes(t *testing.T) {
	for maxFailures, done := range [][]string{{"c0"}, {"c0", "c2"}, {"c0", "c2", "c4"}} {
		w, task := withGKEFleet(t, 5), gkeFleet(5, relabel, `parallelism: 1`, fmt.Sprint("max_failures: ", maxFailures))
		for _, name := range []string{"c1", "c3"} {
			w.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Path: "/" + name + ":", Message: "no luck for " + name})
		}
		out := w.fails(fleet.Fleet, task, "us-central1-a/c1: cluster: ")
		require.Equal(t, done, w.relabelled(5))
		require.True(t, out.changed())
		require.Contains(t, out.ofStacks("msg")[1], "no luck for c1")
		require.Equal(t, []any{nil, nil, lo.Ternary[any](maxFailures < 1, true, nil)}, out.ofStacks("skipped")[:3])
		require.Equal(t, maxFailures < 2, strings.Contains(out.msg(), "were not started: "))

		w.ClearFaults()
		require.Len(t, w.ok(fleet.Fleet, task).writes(), 5-len(done))
		require.Len(t, w.relabelled(5), 5)
	}
}

func TestEveryStackOfAFleetIsPlannedBeforeTheFirstWrite(t *testing.T) {
	w, task := withGKEFleet(t, 3), gkeFleet(3, relabel, `parallelism: 1`)
	last := jsondoc.AsObject(entry(task, 2)["cluster"])
	last["description"] = "cannot change"
	out := w.refused(fleet.Fleet, task, "1 of 3 stacks failed", "/c2: cluster: ", "description")
	require.JSONEq(t, `{"total": 3, "changed": 0, "unchanged": 0, "failed": 1, "skipped": 2}`, out.summary())
	require.Equal(t, []any{true, true, false}, w.fails(fleet.Fleet, with(task, object{"_ansible_check_mode": true}), "a real run would make none").ofStacks("changed"))

	task["max_failures"], last["no_such_option"] = 1, "a"
	w.refused(fleet.Fleet, task, "stacks[2]: cluster.no_such_option: unknown option")
	delete(last, "no_such_option")
	w.fails(fleet.Fleet, task, "1 of 3 stacks failed")
	require.Equal(t, []string{"c0", "c1"}, w.relabelled(3))
}

func TestAFleetRefusesWhatIsMissingUnlessInCheckMode(t *testing.T) {
	w, task := withGKEFleet(t, 2), gkeFleet(2, relabel, `parallelism: 1`)
	entry(task, 1)["node_groups"] = []any{args(`{name: group, node_template: missing, size: 1}`)}
	require.Contains(t, w.check(fleet.Fleet, task).warnings(), "/c1: ")
	w.refused(fleet.Fleet, task, "/c1: node_group/group: ", "does not exist")
}

func TestAFleetRefusesStacksThatWouldUndoEachOther(t *testing.T) {
	w := newWorld(t)
	id := w.AddACKCluster("shop")
	for stacks, problem := range map[string]string{
		`[{cluster: {name: a}}, {cluster: {name: a}, id: b}]`:          "stacks[1] (b): the cluster a in us-central1-a of project demo-project is also that of stacks[0]",
		`[{cluster: {name: a}, id: x}, {cluster: {name: b}, id: x}]`:   "stacks[1] (x): the id x is also that of stacks[0]",
		`[{cluster: {name: a}}, {cluster: {name: a}, project: other}]`: "the context a of " + w.env["HOME"] + "/config is also that of stacks[0]",
		`[{cluster: {name: a}, kubeconfig: {path: null}}]`:             "kubeconfig.path: is required in a fleet",
		`[{cluster: {name: a}}, b]`:                                    "stacks[1]: needs a mapping",
	} {
		w.refused(fleet.Fleet, with(gkeFleet(0, `kubeconfig: {path: ~/config}`), args("stacks: "+stacks)), problem)
	}
	w.refused(fleet.Fleet, args(`{provider: ack, stacks: [{cluster: {name: shop}}, {cluster: {cluster_id: `+id+`}}]}`), "is also that of stacks[0]")
}

func TestAFleetsOptionsReachEveryStack(t *testing.T) {
	w, task := newWorld(t), gkeFleet(0, `{cluster: {resource_labels: {env: prod, team: a}}, node_pools: [{name: web, node_count: 1}], access_token: expired-token}`)
	task["service_account_contents"], task["access_token"] = nil, emulator.AccessToken
	task["stacks"] = []any{
		args(`cluster: {name: plain}`),
		args(`{cluster: {name: own, resourceLabels: {team: b}}, zone: us-central1-b, node_pools: []}`),
		with(args(`cluster: {name: signed, resource_labels: null}`), object{"service_account_contents": string(w.ServiceAccountKey(w.url, ci))}),
	}
	out := w.ok(fleet.Fleet, task)
	live := func(zone, name string) []any {
		cluster := viaJSON[object](w.Cluster(emulator.Project, zone, name))
		return []any{cluster["resourceLabels"], jsondoc.Pluck(jsondoc.Objects(cluster["nodePools"]), "name")}
	}
	require.Equal(t, []any{object{"env": "prod", "team": "a"}, []string{"default-pool", "web"}}, live(zone, "plain"))
	require.Equal(t, []any{object{"env": "prod", "team": "b"}, []string{"default-pool"}}, live("us-central1-b", "own"))
	require.Equal(t, []any{nil, []string{"default-pool", "web"}}, live(zone, "signed"))
	for _, write := range out.writes() {
		require.Equal(t, strings.Contains(write.Path+jsondoc.Format(write.Body), "signed"), write.Principal == ci, write.Path)
	}
}

func TestAFleetWritesToNoMoreStacksThanItsParallelism(t *testing.T) {
	const count, parallelism = 7, 3
	w := withGKEFleet(t, count)
	// No write passes until a full set is waiting, so a fleet that took turns would never end.
	var mu sync.Mutex
	started, most, full := 0, 0, make(chan struct{})
	w.before = func(request *http.Request) {
		if request.Method == http.MethodGet {
			return
		}
		mu.Lock()
		if started++; started == parallelism {
			close(full)
		}
		most = max(most, started-len(w.relabelled(count)))
		mu.Unlock()
		<-full
	}
	w.ok(fleet.Fleet, gkeFleet(count, relabel, fmt.Sprint("parallelism: ", parallelism)))
	require.Equal(t, parallelism, most)
}

func TestAFleetSlowsDownAsAWholeWhenThrottled(t *testing.T) {
	const pause = 30 * time.Second
	w := withGKEFleet(t, 3)
	w.Inject(emulator.Fault{Kind: emulator.Fault429, Path: "/c0:", RetryAfter: pause})
	var times []time.Time
	w.before = func(*http.Request) { times = append(times, w.clock.Now()) }
	// The first stack gives up at once, so it is another stack that keeps the pause.
	out := w.fails(fleet.Fleet, deepMerge(gkeFleet(3, relabel, `{parallelism: 1, max_failures: 1}`), object{"stacks": []any{
		args(`{cluster: {name: c0}, wait_timeout: 20}`), args(`cluster: {name: c1}`), args(`cluster: {name: c2}`),
	}}), "asks for a pause")
	require.Equal(t, []string{"c1", "c2"}, w.relabelled(3))
	throttled := slices.IndexFunc(out.requests, func(r emulator.Request) bool { return r.Status == http.StatusTooManyRequests })
	other := slices.IndexFunc(out.calls(), func(call string) bool { return strings.HasSuffix(call, "/c1") })
	require.GreaterOrEqual(t, times[other].Sub(times[throttled]), pause)
	require.Positive(t, times[other+1].Sub(times[other]), "requests keep a gap afterwards")
}

func TestABusyClusterHoldsUpOnlyItsOwnStackOfAFleet(t *testing.T) {
	w := withGKEFleet(t, 2)
	w.StartOperation(emulator.Project, zone, "c0", "UPGRADE_MASTER", 100*time.Hour)
	task := gkeFleet(2, `{parallelism: 1, max_failures: 1}`)
	slices.Reverse(jsondoc.AsList(task["stacks"]))
	jsondoc.AsObject(entry(task, 0)["cluster"])["resource_labels"] = object{"env": "prod"}
	start := w.clock.Now()
	w.onFirstWrite(func() { require.Equal(t, start, w.clock.Now(), "the plan waited") })
	require.Equal(t, []any{nil, true}, w.fails(fleet.Fleet, task, "/c0: cluster: ", "wait_timeout").ofStacks("failed"))
	require.Equal(t, []string{"c1"}, w.relabelled(2))
}

func TestStacksOfAFleetTakeTurnsOnTheAdminClusterThatTheyShare(t *testing.T) {
	w := newWorld(t).addSite(31, 31)
	other := without(metal(metalLB, `{name: other, bare_metal_version: "1.31"}`), "admin_cluster_membership", "location")
	w.ok(fleet.Stack, with(siteStack(), object{"cluster": other}))
	task := object{"stacks": []any{siteStack(minimumOf(ofCluster, "1.32")), siteStack(minimumOf(ofCluster, "1.32"), `cluster: {name: other}`)}}
	task["expect_plan"] = w.check(fleet.Fleet, task).get("plan_id")
	out := w.ok(fleet.Fleet, task)
	require.Equal(t, viaJSON[[]any]([][]string{slices.Concat(upgradesTo(ofAdmin, 32), upgradesTo(ofCluster, 32)), upgradesTo(ofCluster, 32)}), out.ofStacks("steps_done"))
	require.Len(t, out.writes(), 3)
}

func TestAFleetGivesEachWarningOnce(t *testing.T) {
	w := withGKEFleet(t, 12)
	out := w.same(fleet.Fleet, gkeFleet(12, `node_pools: [{name: default-pool, autoscaling: {max_node_count: 0}}]`))
	require.Len(t, out.get("warnings"), 1)
	require.Contains(t, out.warnings(), "/c9 and 2 more: autoscaling has no effect")
	require.Len(t, out.ofStacks("warnings")[11], 1)
}
