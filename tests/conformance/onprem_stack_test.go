package conformance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const ofAdmin, ofCluster = "admin_cluster: ", "cluster: "

// siteStack names the admin cluster and its user cluster.
func siteStack(more ...string) object {
	task := args(`{provider: bare_metal, location: us-west1, admin_cluster: {name: admin}, cluster: {name: site}}`)
	return lo.Reduce(more, func(task object, text string, _ int) object { return deepMerge(task, args(text)) }, task)
}

func minimumOf(part, version string) string {
	return fmt.Sprintf(`%s{bare_metal_version: %q}`, part, version)
}

func (w *world) siteVersions() []any {
	return []any{jsondoc.Get(w.admin(), "status.version"), jsondoc.Get(w.site(), "status.version")}
}

var threeMinors = slices.Concat(upgradesTo(ofAdmin, 32, 33), upgradesTo(ofCluster, 33), upgradesTo(ofAdmin, 34), upgradesTo(ofCluster, 34))

func TestOneStackTaskTakesAnAdminClusterAndItsUserClusterUpThreeMinors(t *testing.T) {
	for _, task := range []object{
		siteStack(minimumOf(ofAdmin, "1.34"), minimumOf(ofCluster, "1.34")),
		siteStack(minimumOf(ofCluster, "1.34")),
		siteStack(minimumOf(ofAdmin, "latest"), minimumOf(ofCluster, "latest")),
	} {
		w := newWorld(t).addSite(31, 31)
		w.ok(onprem.NodePool, workers())
		task["node_pools"] = []any{object{"name": "workers"}}
		require.Contains(t, w.check(fleet.Stack, with(task, object{"_ansible_diff": true})).get("diff.prepared"), "take turns:\n  "+strings.Join(threeMinors, "\n  "))
		out := w.convergeInSteps(fleet.Stack, task, threeMinors...)
		require.Len(t, out.writes(), len(threeMinors))
		require.Nil(t, out.get("warnings"))
		require.Equal(t, []any{newestOf(34), newestOf(34)}, w.siteVersions())
		for _, part := range []string{"admin_cluster", "cluster", "node_pool/workers"} {
			require.Equal(t, newestOf(34), jsondoc.Get(jsondoc.AsObject(out.get("parts"))[part], "status.version"), part)
		}
	}
}

func TestCheckModeShowsTheRunFromEveryPairOfVersions(t *testing.T) {
	for user := 28; user < 34; user++ {
		for admin := user; admin <= min(user+2, 34); admin++ {
			for _, minimums := range [][2]string{{"latest", "latest"}, {"1.34", "1.32"}, {"1.34.100", "1.34"}} {
				w := newWorld(t).addSite(admin, user)
				task := siteStack(minimumOf(ofAdmin, minimums[0]), minimumOf(ofCluster, minimums[1]), `{admin_cluster: {description: a}, cluster: {description: b}}`)
				w.convergeInSteps(fleet.Stack, task, jsondoc.Strings(w.check(fleet.Stack, task).get("steps_planned"))...)
			}
		}
	}
}

func TestAStackUpgradesNoAdminClusterAgainstItsTask(t *testing.T) {
	w := newWorld(t).addSite(31, 31)
	wanted := minimumOf(ofCluster, "1.33")
	w.refused(fleet.Stack, siteStack(wanted, minimumOf(ofAdmin, "1.32")), "cluster.bare_metal_version: "+newestOf(33)+" needs the admin cluster upgraded first")
	w.refused(fleet.Stack, siteStack(wanted, minimumOf(ofAdmin, "1.31")), "needs the admin cluster upgraded first")
	w.refused(fleet.Stack, siteStack(wanted, `admin_cluster: {management_policies: [Observe]}`), "needs the admin cluster upgraded first")
	out := w.refused(fleet.Stack, siteStack(wanted, `admin_cluster: {allow_disruption: false}`), "admin_cluster: ", "allow_disruption is false")
	require.NotContains(t, out.msg(), "upgraded first")
	w.refused(fleet.Stack, siteStack(wanted, `cluster: {allow_disruption: false}`), "allow_disruption is false")
	w.refused(fleet.Stack, siteStack(minimumOf(ofAdmin, "1.34")), "admin_cluster.bare_metal_version", "too far behind", "/site from")

	observed := w.same(fleet.Stack, siteStack(wanted, `cluster: {management_policies: [Observe]}`))
	require.Equal(t, []string{"cluster"}, jsondoc.Pluck(jsondoc.Objects(observed.get("drift")), "resource"))
	require.Contains(t, w.same(fleet.Stack, siteStack(minimumOf(ofCluster, "latest"))).warnings(), "needs the admin cluster upgraded first")
	validated := w.ok(fleet.Stack, siteStack(wanted, `validate_only: true`))
	require.Empty(t, validated.writes())
	require.Len(t, validated.get("steps_planned"), 3)

	w.ok(onprem.Cluster, metal(metalLB, `{name: neighbour, bare_metal_version: "1.30"}`))
	w.refused(fleet.Stack, siteStack(wanted), "too far behind", "/neighbour from")
	w.convergeInSteps(fleet.Stack, siteStack(minimumOf(ofCluster, "1.32")), slices.Concat(upgradesTo(ofAdmin, 32), upgradesTo(ofCluster, 32))...)
}

func TestAStackWaitsForAnUpgradeOfItsClusterThatAnotherTaskStarted(t *testing.T) {
	w := newWorld(t).addSite(33, 31)
	w.ok(onprem.Cluster, site(`{bare_metal_version: "1.32", wait: false}`))
	out := w.ok(fleet.Stack, siteStack(minimumOf(ofAdmin, "1.34")))
	require.Equal(t, upgradesTo(ofAdmin, 34), jsondoc.Strings(out.get("steps_done")))
}

func TestAnAlternatingUpgradeResumes(t *testing.T) {
	task := siteStack(minimumOf(ofCluster, "1.34"))
	start := func() *world {
		return newWorldWith(t, emulator.Options{OperationTime: 150 * time.Millisecond}).addSite(31, 31)
	}
	for at, step := range threeMinors {
		w := start()
		w.Inject(emulator.Fault{Method: http.MethodPatch, Kind: emulator.FaultOperationError, Skip: at})
		_, name, _ := strings.Cut(step, ": ")
		out := w.fails(fleet.Stack, deepMerge(task, args(`cluster: {description: later}`)), name)
		require.Equal(t, threeMinors[:at], append([]string{}, jsondoc.Strings(out.get("steps_done"))...))
		for _, change := range jsondoc.Objects(out.get("changes")) {
			live := lo.Ternary(change["resource"] == "cluster", w.site(), w.admin())
			require.Equal(t, jsondoc.Get(live, "status.version"), change["after"], "changes holds only what took")
		}
		w.convergeInSteps(fleet.Stack, task, threeMinors[at:]...)
	}

	w := start()
	require.Len(t, w.ok(fleet.Stack, with(task, args(`wait: false`))).writes(), len(threeMinors))
	require.Equal(t, []any{newestOf(34), newestOf(33)}, w.siteVersions(), "only the last upgrade is left running")

	var clean cleanRun
	w = start()
	began := w.clock.Now()
	w.before = func(*http.Request) { clean.times = append(clean.times, w.clock.Now().Sub(began)) }
	clean.outcome = w.ok(fleet.Stack, task)
	for at, request := range clean.requests {
		for _, fault := range []emulator.Fault{{Kind: emulator.Fault503, Skip: at}, {Kind: emulator.FaultReset, After: true, Skip: at}} {
			w := start()
			w.Inject(fault)
			require.Equal(t, threeMinors, jsondoc.Strings(w.ok(fleet.Stack, task).get("steps_done")), "%+v", fault)
			w.close()
		}
		if request.Write || at > 0 && clean.requests[at-1].Write {
			w := start()
			scenario{subject: subject{module: fleet.Stack}, task: task}.killAt(w, clean, at, true)
			w.ok(fleet.Stack, task)
			require.Equal(t, []any{newestOf(34), newestOf(34)}, w.siteVersions(), "killed at request %d", at)
			w.close()
		}
	}
}

func newSiteStack(more ...string) object {
	parts := object{"admin_cluster": without(newAdmin(), "location"), "cluster": without(metal(metalLB), "location", "admin_cluster_membership")}
	return deepMerge(deepMerge(siteStack(), parts), args(more...))
}

func TestAStackCreatesItsClusterUnderItsAdminCluster(t *testing.T) {
	w := newWorld(t)
	w.refused(fleet.Stack, newSiteStack(minimumOf(ofCluster, "1.33")), "needs the admin cluster upgraded first")
	w.refused(fleet.Stack, newSiteStack(minimumOf(ofCluster, newestOf(29))), "the admin cluster will run "+newestOf(32))
	w.refused(fleet.Stack, newSiteStack(`cluster: {admin_cluster_membership: `+adminMembership+`-2}`), "cluster.admin_cluster_membership", "the stack's admin_cluster has")
	w.refused(fleet.Stack, newSiteStack(`cluster: {admin_cluster_membership: `+adminPath+`-2}`), "cluster.admin_cluster_membership", "the stack has the bare metal admin")
	w.refused(fleet.Stack, newSiteStack(`admin_cluster: {management_policies: [Observe]}`), "does not exist, and this task does not create it")
	require.Empty(t, w.ok(fleet.Stack, newSiteStack(`validate_only: true`)).writes())

	out := w.convergeInSteps(fleet.Stack, newSiteStack(), ofAdmin+"create", ofCluster+"create")
	require.Equal(t, out.get("parts.admin_cluster.fleet.membership"), out.get("parts.cluster.adminClusterMembership"))
	w.convergeInSteps(fleet.Stack, newSiteStack(`{admin_cluster: {bare_metal_version: null}, cluster: {name: second, bare_metal_version: "1.33"}}`),
		append(upgradesTo(ofAdmin, 33), ofCluster+"create")...)

	w.AddAdminCluster(emulator.Project, "us-east1", "other", nil)
	for _, state := range []string{`state: present`, unenroll} {
		w.refused(fleet.Stack, siteStack(state, `admin_cluster: {name: us-east1/other}`), "not under the stack's admin_cluster")
	}
	w.refused(fleet.Stack, newSiteStack(`admin_cluster: {name: third}`), "the stack would create another admin cluster")
	w.same(fleet.Stack, args(`{provider: bare_metal, admin_cluster: {name: admin}, cluster: {name: demo-project/us-west1/site}}`))
	w.refused(fleet.Stack, with(stacks()["gke"].base, args(`admin_cluster: {name: admin}`)), "admin_cluster: cannot be a part of a stack of gke")
}

func TestAStacksTeardownAndItsAdminCluster(t *testing.T) {
	w := newWorld(t).addSite(32, 32)
	w.refused(fleet.Stack, siteStack(`state: absent`), "admin_cluster.deletion_policy: must be unenroll", "give admin_cluster state: present")
	w.refused(fleet.Stack, siteStack(`{state: absent, cluster: {deletion_policy: unenroll}}`), "admin_cluster.deletion_policy: must be unenroll")
	w.refused(fleet.Stack, siteStack(`admin_cluster: `+unenroll), "still manages", "/site")
	require.Len(t, w.same(fleet.Stack, siteStack(unenroll, `cluster: {deletion_policy: orphan}`)).get("drift"), 2)

	w.ok(onprem.Cluster, metal(metalLB, `name: neighbour`))
	w.refused(fleet.Stack, siteStack(unenroll), "still manages", "/neighbour")
	w.convergeInSteps(fleet.Stack, siteStack(`{state: absent, admin_cluster: {state: present}, cluster: {name: neighbour}}`), ofCluster+"delete")

	require.Empty(t, w.ok(fleet.Stack, siteStack(unenroll, `validate_only: true`)).writes())
	w.convergeInSteps(fleet.Stack, siteStack(unenroll), ofCluster+"unenroll", ofAdmin+"unenroll")
	w.convergeInSteps(fleet.Stack, siteStack(`{enroll: true, cluster: {admin_cluster_membership: `+adminMembership+`}}`), ofAdmin+"enroll", ofCluster+"enroll")
	w.convergeInSteps(fleet.Stack, siteStack(`{state: absent, admin_cluster: {deletion_policy: unenroll}}`), ofCluster+"delete", ofAdmin+"unenroll")
	require.Equal(t, []bool{true, false}, []bool{w.RunsOnPremises("admin"), w.RunsOnPremises("site")})
}

func TestAStackEnrollsAnAdminClusterBeforeItCanUpgradeIt(t *testing.T) {
	w := newWorld(t)
	w.AddUnenrolledAdminCluster(emulator.Project, "admin", object{"bareMetalVersion": newestOf(31)})
	w.ok(onprem.Cluster, metal(metalLB, `bare_metal_version: "1.31"`))
	const adopt = `admin_cluster: {enroll: true, membership: ` + adminMembership + `}`
	w.refused(fleet.Stack, siteStack(adopt, minimumOf(ofCluster, "1.34")), "only once that is enrolled")
	w.convergeInSteps(fleet.Stack, siteStack(adopt), ofAdmin+"enroll")
	w.convergeInSteps(fleet.Stack, siteStack(adopt, minimumOf(ofCluster, "1.34")), threeMinors...)
}

func TestAnAdminClusterInAnExportedStackAndInDrift(t *testing.T) {
	w := newWorld(t).addSite(32, 32)
	exported := w.ok(fleet.Export, object{"kind": onprem.Admin.Name, "name": adminPath, "as_stack": true})
	task := jsondoc.AsObject(jsondoc.Objects(exported.get("tasks"))[0]["cloudkube.clusters.cluster_stack"])
	w.same(fleet.Stack, task)
	w.same(fleet.Stack, without(task, "provider"))
	newWorld(t).convergeInSteps(fleet.Stack, task, ofAdmin+"create")

	drift := w.ok(fleet.Drift, args(`{cluster: projects/demo-project/locations/us-west1/bareMetalClusters/site, spec: {admin_cluster: {name: admin, description: ours}}}`))
	require.Equal(t, []string{"admin_cluster"}, jsondoc.Pluck(jsondoc.Objects(drift.get("drift")), "resource"))
}
