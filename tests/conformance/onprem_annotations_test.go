package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const (
	previewFeature  = "preview.baremetal.cluster.gke.io/gpu"
	preventDeletion = "baremetal.cluster.gke.io/prevent-deletion"
)

func TestAPurgeKeepsGooglesAnnotationsAndSaysSo(t *testing.T) {
	w := withMetal(t)
	w.ok(onprem.NodePool, workers())
	require.Nil(t, w.same(onprem.Cluster, site(`annotations: {}`)).get("warnings"))
	require.Nil(t, w.same(onprem.NodePool, workers(`annotations: {}`)).get("warnings"))

	const unknown = "baremetal.cluster.gke.io/new"
	w.ok(onprem.Cluster, site(`annotations: {`+previewFeature+`: enable, `+preventDeletion+`: true}`))
	w.EditBareMetalCluster(emulator.Project, region, "site", func(c object) { jsondoc.AsObject(c["annotations"])[unknown] = "1" })
	require.Contains(t, w.same(onprem.Cluster, site(`annotations: {}`)).warnings(), unknown+", "+preventDeletion+", "+previewFeature)
	require.Nil(t, w.same(onprem.Cluster, site(`{annotations: {}, purge_labels: false}`)).get("warnings"))

	exported := jsondoc.Format(w.ok(fleet.Export, exportOf(onprem.Cluster, site())).get("tasks"))
	require.Contains(t, exported, previewFeature)
	require.Contains(t, exported, preventDeletion)
	require.NotContains(t, exported, "preflight")

	out := w.converge(onprem.Cluster, site(`annotations: {`+previewFeature+`: ""}`))
	require.True(t, out.disruptive())
	require.NotContains(t, out.get("annotations"), previewFeature)
	require.Subset(t, out.get("annotations"), object{preventDeletion: "true", unknown: "1"})
}

func TestPreventDeletionRefusesBeforeAnyWrite(t *testing.T) {
	w := withMetal(t, `annotations: {`+preventDeletion+`: "true"}`)
	w.refusedEvenInCheckMode(onprem.Cluster, site(`{state: absent, force: true}`), preventDeletion+" forbids deletion")
	require.True(t, w.check(onprem.Cluster, site(`{state: absent, deletion_policy: unenroll}`)).changed())
	w.converge(onprem.Cluster, site(noDrain, `{purge_labels: false, annotations: {`+preventDeletion+`: ""}}`))
	w.converge(onprem.Cluster, site(`state: absent`))
}
