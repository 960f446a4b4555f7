package conformance

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func (o outcome) versionReached() any {
	return jsondoc.Find(jsondoc.Objects(o.get("changes")), "path", "bare_metal_version")["after"]
}

func TestLatestTakesABareMetalClusterOverSeveralMinors(t *testing.T) {
	const oldest, latest = `bare_metal_version: "1.28"`, `bare_metal_version: latest`
	w := withMetal(t, oldest)
	require.Contains(t, w.check(onprem.Cluster, site(latest)).warnings(), "1.34.200-gke.50, is several upgrades away, so more upgrades will follow")
	out := w.ok(onprem.Cluster, site(latest))
	require.Len(t, out.get("steps_done"), 5)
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
