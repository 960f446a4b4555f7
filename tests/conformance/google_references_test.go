package conformance

import (
	"strings"
	"testing"

	"cloudkube/clusters/tests/emulator"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
)

func TestAnotherKindsResultIsNoReference(t *testing.T) {
	w := withMetal(t)
	w.AddACKCluster("site")
	fromACK := w.same(ack.Cluster, lo.PickByKeys(ackCluster(`name: site`), []string{"name", "region"})).result
	for _, other := range []any{
		fromACK,
		w.ok(ack.Cluster, ackCluster(`{name: tmpl-a, state: absent}`)).result,
		w.ok(gke.Cluster, cluster(`{name: site, state: absent}`)).result,
		w.ok(gce.NodeGroup, group(`{name: site, state: absent}`)).result,
		"projects/demo-project/locations/us-west1/vmwareClusters/site",
		"zones/us-west1/clusters/site",
	} {
		for _, out := range []outcome{
			w.refused(onprem.Cluster, with(site(`state: absent`), object{"name": other}), "name: needs"),
			w.refused(onprem.Admin, with(adminTask(unenroll), object{"name": other}), "name: needs"),
			w.refused(onprem.ClusterInfo, with(site(), object{"name": other}), "name: needs"),
			w.refused(onprem.NodePool, with(workers(), object{"name": other}), "name: needs"),
			w.refused(onprem.NodePool, with(workers(`location: us-west1`), object{"cluster": other}), "bare_metal_cluster: needs"),
			w.refused(onprem.NodePoolInfo, object{"location": region, "cluster": other}, "bare_metal_cluster: needs"),
			w.refused(gce.NodeGroup, with(group(), object{"node_template": other}), "node_template: "),
		} {
			require.Empty(t, out.requests)
		}
	}
	w.refused(gke.NodePool, with(pool(), object{"cluster": fromACK}), "cluster: needs one of Google Cloud's clusters")
	w.refused(onprem.NodePoolInfo, object{"cluster": "us-west1/site", "name": w.same(onprem.Cluster, site()).result}, "name: needs")
	w.same(onprem.Cluster, site(`name: {name: site}`))
}

func TestTeardownThroughBareMetalAndComputeResults(t *testing.T) {
	w := withMetal(t)
	w.ok(onprem.NodePool, workers())
	w.ok(gce.NodeTemplate, template())
	w.ok(gce.NodeGroup, group())
	w.ok(gce.NodeTemplate, template(`name: tmpl-b`))
	for _, first := range []bool{true, false} {
		gone := w.ok(onprem.Cluster, site(`{state: absent, force: true}`))
		require.Equal(t, first, gone.changed())
		pool := w.same(onprem.NodePool, object{"name": "workers", "cluster": gone.result, "state": "absent"})
		w.same(onprem.NodePool, object{"name": pool.result, "state": "absent"})
		require.Nil(t, pool.get("warnings"))

		gone = w.ok(gce.NodeTemplate, template(`{name: tmpl-b, state: absent}`))
		require.Equal(t, first, w.ok(gce.NodeGroup, with(group(`state: absent`), object{"node_template": gone.result})).changed())
	}
}

func TestDeletingInTheWrongPlaceSaysWhereTheNameIs(t *testing.T) {
	w := withGroup(t)
	w.ok(onprem.Cluster, metal(metalLB))
	require.Contains(t, w.same(gce.NodeGroup, group(`{state: absent, zone: us-central1-b}`)).warnings(), "one of that name in us-central1-a")
	require.Contains(t, w.same(gce.NodeTemplate, template(`{state: absent, region: us-east1}`)).warnings(), "one of that name in us-central1")
	require.Contains(t, w.same(onprem.Cluster, site(`{state: absent, location: us-east1}`)).warnings(), "one of that name in us-west1")
	require.Contains(t, w.same(onprem.NodePool, workers(`{state: absent, cluster: us-east1/site}`)).warnings(), "one of that name in us-west1")
	require.Nil(t, w.same(onprem.NodePool, workers(`state: absent`)).get("warnings"))
}

func TestAGroupSaysWhatItKeepsOrLacks(t *testing.T) {
	w := withGroup(t)
	w.ok(gce.NodeTemplate, template(`{name: other, node_affinity_labels: {env: other}}`))
	selected := group(`{node_template: null, node_template_selector: {match_labels: {env: other}}}`)
	require.Contains(t, w.same(gce.NodeGroup, selected).warnings(), "which the group keeps")
	w.ok(gce.NodeGroup, group(`{node_template: other, share_settings: {share_type: ORGANIZATION}}`))
	require.Nil(t, w.same(gce.NodeGroup, selected).get("warnings"))
	require.Contains(t, w.same(gce.NodeGroup, group(`{node_template: other, share_settings: {project_map: []}}`)).warnings(), "whole organization")

	w.refused(gce.NodeGroup, group(`{node_template: missing, description: new}`), "node_template: the node template missing does not exist")
	require.Contains(t, w.check(gce.NodeGroup, group(`node_template: missing`)).warnings(), "missing does not exist")

	warnings := w.ok(gce.NodeGroup, group(`{name: new, initial_size: null, autoscaling_policy: {max_nodes: 3}}`)).warnings()
	require.Contains(t, warnings, "gets no nodes")
	require.Contains(t, warnings, "the autoscaler is off")
}

func TestAnAbsentGroupOrTemplateNamesItsPlace(t *testing.T) {
	w := withGroup(t)
	require.Equal(t, w.same(gce.NodeGroup, group()).get("zone"), w.same(gce.NodeGroup, group(`{name: gone, state: absent}`)).get("zone"))
	require.Equal(t, w.same(gce.NodeTemplate, template()).get("region"), w.same(gce.NodeTemplate, template(`{name: gone, state: absent}`)).get("region"))
}

func TestNoGoogleStatusBlocksAReadOrADeletion(t *testing.T) {
	const project, cluster = emulator.Project, "demo"
	status, state := patchWith(`status: A_NEW_STATE`), patchWith(`state: A_NEW_STATE`)
	edits := map[string]func(w *world){
		gke.Cluster.Name:      func(w *world) { w.EditCluster(project, zone, cluster, status) },
		gke.NodePool.Name:     func(w *world) { w.EditNodePool(project, zone, cluster, "web", status) },
		gce.NodeGroup.Name:    func(w *world) { w.EditNodeGroup(project, zone, "metal", status) },
		gce.NodeTemplate.Name: func(w *world) { w.EditNodeTemplate(project, "us-central1", "tmpl-a", status) },
		onprem.Cluster.Name:   func(w *world) { w.EditBareMetalCluster(project, region, "site", state) },
		onprem.Admin.Name:     func(w *world) { w.EditBareMetalAdminCluster(project, region, "admin", state) },
		onprem.NodePool.Name:  func(w *world) { w.EditBareMetalNodePool(project, region, "site", "workers", state) },
	}
	for _, s := range subjects() {
		if !strings.HasPrefix(s.module.Name, "gcp_") {
			continue
		}
		w := s.world(t)
		w.ok(s.module, s.create)
		edits[s.module.Name](w)
		require.Contains(t, w.same(s.module, s.create).warnings(), "A_NEW_STATE", s.module.Name)
		w.converge(s.module, s.remove)
	}
}
