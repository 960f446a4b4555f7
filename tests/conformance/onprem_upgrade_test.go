package conformance

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func (o outcome) versionReached() any {
	return jsondoc.Find(jsondoc.Objects(o.get("changes")), "path", "bare_metal_version")["after"]
}

func newestOf(minor int) string { return fmt.Sprintf("1.%d.200-gke.50", minor) }

func upgradesTo(prefix string, minors ...int) []string {
	return lo.Map(minors, func(minor, _ int) string { return prefix + "upgrade to " + newestOf(minor) })
}

// convergeInSteps is converge, where check mode and the run must both name exactly these steps.
func (w *world) convergeInSteps(m ansible.Module, task object, steps ...string) outcome {
	w.t.Helper()
	predicted := w.check(m, task)
	require.Equal(w.t, steps, jsondoc.Strings(predicted.get("steps_planned")))
	out := w.converge(m, with(task, object{"expect_plan": predicted.get("plan_id")}))
	require.Equal(w.t, steps, jsondoc.Strings(out.get("steps_done")))
	return out
}

func TestABareMetalClusterTakesAsManyUpgradesAsItsVersionNeeds(t *testing.T) {
	w := withMetal(t, `bare_metal_version: 1.16.2`)
	w.ok(onprem.NodePool, workers())
	task := site(`{bare_metal_version: 1.30.100, description: after}`)
	info := w.ok(fleet.UpgradeInfo, args(`{cluster: us-west1/site, provider: bare_metal, target_version: 1.30.100}`))
	require.Equal(t, []any{newestOf(28), newestOf(29), "1.30.100-gke.100"}, info.get("path"))
	w.refused(onprem.Cluster, with(task, args(noDrain)), "allow_disruption is false")

	validated := w.ok(onprem.Cluster, with(task, args(`validate_only: true`)))
	require.Empty(t, validated.writes())
	require.Contains(t, validated.warnings(), "cannot check the step upgrade to "+newestOf(29))

	w.convergeInSteps(onprem.Cluster, task, append(upgradesTo("", 28, 29), "upgrade to 1.30.100-gke.100", "update the settings")...)
	require.Equal(t, "1.30.100-gke.100", w.same(onprem.NodePool, workers()).get("status.version"))
}

func TestAHeldVersionOnTheWayIsRefusedBeforeTheFirstUpgrade(t *testing.T) {
	w := withMetal(t, `bare_metal_version: "1.28"`)
	w.BlockBareMetalVersion("1.30.100-gke.100", true)
	w.BlockBareMetalVersion(newestOf(30), true)
	w.refused(onprem.Cluster, site(`bare_metal_version: "1.31"`), newestOf(30)+" needs another cluster upgraded first")
	info := w.ok(fleet.UpgradeInfo, args(`{cluster: us-west1/site, provider: bare_metal, target_version: "1.31"}`))
	require.Nil(t, info.get("path"))
	require.Equal(t, []string{"dependency"}, jsondoc.Pluck(jsondoc.Objects(info.get("blockers")), "kind"))
	require.Contains(t, w.convergeInSteps(onprem.Cluster, site(`bare_metal_version: latest`), upgradesTo("", 29)...).warnings(), "goes no further than "+newestOf(29))
}

func TestAPoolThatTrailsCatchesUpOnTheWay(t *testing.T) {
	start := func(cluster, pool string) *world {
		w := newWorld(t)
		w.AddAdminCluster(emulator.Project, region, "admin", object{"bareMetalVersion": newestOf(33)})
		w.ok(onprem.Cluster, metal(metalLB, `bare_metal_version: `+cluster))
		w.ok(onprem.NodePool, workers())
		w.EditBareMetalNodePool(emulator.Project, region, "site", "workers", func(p object) { jsondoc.Put(p, "status.version", pool) })
		return w
	}
	task := site(`bare_metal_version: "1.33"`)
	start(newestOf(31), newestOf(31)).convergeInSteps(onprem.Cluster, task, upgradesTo("", 33)...)
	start(newestOf(31), newestOf(30)).convergeInSteps(onprem.Cluster, task, upgradesTo("", 32, 33)...)
	start("1.31.100-gke.100", newestOf(29)).convergeInSteps(onprem.Cluster, task, upgradesTo("", 31, 33)...)
	start(newestOf(31), newestOf(29)).refused(onprem.Cluster, task, "would leave node pools too far behind", "bareMetalNodePools/workers from "+newestOf(29))
}

func TestLatestTakesABareMetalClusterOverSeveralMinors(t *testing.T) {
	const oldest, latest = `bare_metal_version: "1.28"`, `bare_metal_version: latest`
	w := withMetal(t, oldest)
	out := w.convergeInSteps(onprem.Cluster, site(latest), upgradesTo("", 29, 30, 31, 33, 34)...)
	require.Nil(t, out.get("warnings"))
	require.Equal(t, "1.34.200-gke.50", out.versionReached())

	w = withMetal(t, oldest)
	w.Inject(emulator.Fault{Method: http.MethodPatch, Kind: emulator.FaultOperationError, Skip: 2})
	require.Equal(t, "1.30.200-gke.50", w.fails(onprem.Cluster, site(latest)).versionReached())
	require.Equal(t, "1.34.200-gke.50", w.ok(onprem.Cluster, site(latest, `wait: false`)).versionReached())

	require.Nil(t, withMetal(t).converge(onprem.Cluster, site(latest)).get("warnings"))
}

func TestAVersionWithUnnamedDependenciesIsNotChosen(t *testing.T) {
	w := withMetal(t)
	w.BlockBareMetalVersion("1.34.200-gke.50", true)
	w.refused(onprem.Cluster, site(`bare_metal_version: 1.34.200`), "upgraded first; the API does not say which")
	require.Equal(t, "1.34.100-gke.100", w.converge(onprem.Cluster, site(`bare_metal_version: latest`)).get("status.version"))
}

func TestABareMetalPatchThatIsNotOnOfferDrawsAWarning(t *testing.T) {
	w := newWorld(t)
	task := metal(metalLB, `bare_metal_version: 1.32.150`)
	require.Contains(t, w.check(onprem.Cluster, task).warnings(), "1.32.200-gke.50 is taken")
	w.ok(onprem.Cluster, task)
	require.Contains(t, w.same(onprem.Cluster, task).warnings(), "versions are minimums")
	require.Equal(t, "1.33.200-gke.50", w.converge(onprem.Cluster, site(`bare_metal_version: 1.33.150`)).versionReached())
}
