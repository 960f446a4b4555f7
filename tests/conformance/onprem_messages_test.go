package conformance

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestAVersionThatDoesNotExistIsBlamedOnTheOptionThatGaveIt(t *testing.T) {
	w := newWorld(t).addSite(31, 31)
	const blamed = "cluster.bare_metal_version needs it at 1.99 or newer: nothing that matches 1.99 is on offer"
	for _, out := range []outcome{
		w.refused(fleet.Stack, siteStack(minimumOf(ofCluster, "1.99")), blamed, "the newest version that it can reach is "+newestOf(34)),
		newWorld(t).refused(fleet.Stack, newSiteStack(`{admin_cluster: {bare_metal_version: null}, cluster: {bare_metal_version: "1.99"}}`), blamed),
	} {
		require.NotContains(t, out.msg(), "admin_cluster.bare_metal_version")
		require.NotContains(t, out.msg(), "are none")
	}
	w.refused(fleet.Stack, siteStack(minimumOf(ofAdmin, "1.99")), "admin_cluster.bare_metal_version: nothing that matches 1.99")
}

func TestOnlyTheStepsThatTheServerCheckedAreCalledValidated(t *testing.T) {
	w, task := newWorld(t).addSite(31, 31), siteStack(minimumOf(ofCluster, "1.34"), `validate_only: true`)
	want := []string{threeMinors[0] + " (validated only)"}
	for _, step := range threeMinors[1:] {
		want = append(want, step+" (not validated)")
	}
	require.Equal(t, want, jsondoc.Strings(w.ok(fleet.Stack, task).get("steps_planned")))
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Method: http.MethodPatch})
	require.NotContains(t, jsondoc.Format(w.fails(fleet.Stack, task).get("steps_planned")), "validated only")
}

func TestARemovalThatAPolicyWithholdsWarnsOfNothingElse(t *testing.T) {
	w := newWorld(t)
	w.ok(onprem.Admin, newAdmin())
	task := adminTask(unenroll, `ignore_errors: true`)
	require.Len(t, w.check(onprem.Admin, task).get("warnings"), 2)
	out := w.same(onprem.Admin, with(task, policies("OCU")))
	require.Len(t, out.get("warnings"), 1)
	require.Contains(t, out.warnings(), "left as it is")
}

func TestTheDocsPromiseNoBareMembership(t *testing.T) {
	for module, option := range map[string]string{
		onprem.Admin.Name: "membership", onprem.Cluster.Name: "admin_cluster_membership", fleet.UpgradeInfo.Name: "admin_cluster_membership",
	} {
		page, err := os.ReadFile("../../plugins/modules/" + module + ".py")
		require.NoError(t, err)
		documentation := strings.Split(string(page), `"""`)[1]
		text := jsondoc.Format(jsondoc.Get(args(documentation), "options."+option+".description"))
		require.Contains(t, text, "A bare name is not enough")
		require.NotContains(t, text, "Takes a name")
	}
}
