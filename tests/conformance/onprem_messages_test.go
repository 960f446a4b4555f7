package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"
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
