package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/gapi"
)

func TestWhatGKEAddsOrChoosesIsNoDifference(t *testing.T) {
	for _, task := range []string{
		`config: {image_type: WINDOWS_LTSC_CONTAINERD, taints: [{key: a, effect: NoSchedule}], windows_node_config: {os_version: OS_VERSION_UNSPECIFIED}}`,
		`config: {machine_type: c3-standard-8-lssd, ephemeral_storage_local_ssd_config: {local_ssd_count: 0}, kubelet_config: {max_parallel_image_pulls: 0}}`,
		`{config: {oauth_scopes: [storage-ro]}, max_pods_constraint: {max_pods_per_node: 0}}`,
		`{queued_provisioning: {enabled: true}, config: {taints: []}, upgrade_settings: {strategy: NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED},
			autoscaling: {enabled: true, max_node_count: 3, location_policy: LOCATION_POLICY_UNSPECIFIED}}`,
	} {
		require.Len(t, withCluster(t).converge(gke.NodePool, pool(task)).writes(), 1, task)
	}
	withPool(t).same(gke.NodePool, pool(`config: {kubelet_config: {cpu_manager_policy: none, container_log_max_files: 5}, taint_config: {architecture_taint_behavior: ARM}}`))
	withCluster(t, `network_config: {dns_config: {cluster_dns: CLOUD_DNS}}`).same(gke.Cluster, cluster(`network_config: {dns_config: {cluster_dns_scope: CLUSTER_SCOPE}}`))
	withAutopilot(t).same(gke.Cluster, autopilot(`network_config: {dns_config: {cluster_dns: PROVIDER_UNSPECIFIED, cluster_dns_scope: DNS_SCOPE_UNSPECIFIED}}`))
}

func TestIPEndpointsThatAreOffHaveNoSettings(t *testing.T) {
	off := func(more string) string {
		return `control_plane_endpoints_config: {ip_endpoints_config: {enabled: false, ` + more + `}}`
	}
	w := withCluster(t)
	w.converge(gke.Cluster, cluster(off(`enable_public_endpoint: false`)))
	w.same(gke.Cluster, cluster(off(``), `private_cluster_config: {enable_private_endpoint: true, master_global_access_config: {enabled: true}}`))
	require.Contains(t, w.same(gke.Cluster, cluster(off(`global_access: true`))).warnings(), "global_access has no effect")
	w.refused(gke.Cluster, cluster(`master_authorized_networks_config: {enabled: true}`), "which are off")
}

func TestAFleetsProjectIsAnIdOrANumber(t *testing.T) {
	w := withCluster(t)
	w.RegisterInFleet(emulator.Project, zone, "demo", emulator.Project)
	// GKE's DNS name holds the project's number, which the emulator's localhost lacks. Nothing dials it.
	name := "gke-0123456789abcdef0123456789abcdef0123-" + gapi.ProjectNumber(emulator.Project) + "." + zone + ".gke.goog"
	w.edit(patchWith(`controlPlaneEndpointsConfig: {dnsEndpointConfig: {endpoint: ` + name + `}}`))
	require.Len(t, w.same(gke.Cluster, cluster(`fleet: {project: demo-project}`)).requests, 1)
	w.refused(gke.Cluster, cluster(`{fleet: {project: other-project}, resource_labels: {a: b}}`), "leave that first")

	w.RegisterInFleet(emulator.Project, zone, "demo", "host-project")
	require.Contains(t, w.same(gke.Cluster, cluster(`fleet: {project: host-project}`)).warnings(), "taken to be the same")
	w.AddProject("host-project", nil)
	require.Nil(t, w.same(gke.Cluster, cluster(`fleet: {project: host-project}`)).get("warnings"))
	w.refused(gke.Cluster, cluster(`fleet: {project: other-project}`), "leave that first")
}

func TestAClustersFirstPoolsDrawAWarningOnceTheyDiffer(t *testing.T) {
	pools := func(entries string) object {
		return cluster(`{initial_node_count: null, node_pools: [` + entries + `]}`)
	}
	const web = `{name: web, initial_node_count: 1, version: latest, config: {machine_type: e2-small}}`
	w := newWorld(t)
	require.Nil(t, w.ok(gke.Cluster, pools(web)).get("warnings"))
	w.ok(gke.NodePool, pool(`name: extra`))
	w.ok(gke.NodePool, pool(`node_count: 4`))
	require.Nil(t, w.same(gke.Cluster, pools(web)).get("warnings"))
	warnings := w.same(gke.Cluster, pools(`{name: web, config: {machine_type: e2-medium}}, {name: gpu}`)).warnings()
	for _, part := range []string{"in web, config.machine_type", "gpu does not exist", "gcp_container_node_pool would apply it"} {
		require.Contains(t, warnings, part)
	}
	require.Contains(t, w.same(gke.NodePool, pool(`version: 1.32.10-gke.1200000`)).warnings(), "versions are minimums")

	const micro = `node_config: {machine_type: e2-micro}`
	w = withPool(t)
	require.Contains(t, w.same(gke.Cluster, cluster(micro)).warnings(), "node_config counts at creation only")
	require.Nil(t, w.ok(gke.Cluster, cluster(`remove_default_node_pool: true`)).get("warnings"))
	require.Nil(t, w.same(gke.Cluster, cluster(micro, `initial_cluster_version: latest`)).get("warnings"))
	require.Nil(t, withAutopilot(t).same(gke.Cluster, autopilot(micro)).get("warnings"))
}

func TestAGKEDeletionInTheWrongPlaceSaysWhereTheClusterIs(t *testing.T) {
	const elsewhere = `{state: absent, location: us-central1}`
	w := withPool(t)
	require.Contains(t, w.same(gke.Cluster, cluster(elsewhere)).warnings(), "there is one in us-central1-a")
	require.Contains(t, w.same(gke.NodePool, pool(elsewhere)).warnings(), "there is one in us-central1-a")
	require.Nil(t, w.same(gke.NodePool, pool(`{state: absent, name: other}`)).get("warnings"))
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Path: "/locations/-/"})
	require.Contains(t, w.same(gke.Cluster, cluster(elsewhere)).warnings(), "could not be checked")
}

func TestGKEResultsServeLaterTasks(t *testing.T) {
	preview := newWorld(t).check(gke.Cluster, cluster())
	require.Contains(t, preview.result, "endpoint")
	require.Nil(t, preview.get("endpoint"))

	w := withPool(t)
	for range 2 {
		w.ok(gke.NodePool, object{"name": "web", "state": "absent", "cluster": w.ok(gke.Cluster, cluster(`state: absent`)).result})
	}
}

func TestRemovingTheDefaultPoolIsADeletion(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Kind: emulator.Fault403, Method: "DELETE"})
	w.fails(gke.Cluster, cluster(`init_provider: {remove_default_node_pool: true}`), "will not apply this from init_provider: remove_default_node_pool")
	kept := w.same(gke.Cluster, cluster(`{remove_default_node_pool: true, management_policies: [Observe, Create, Update]}`))
	require.Contains(t, kept.warnings(), "lacks Delete")
	require.Len(t, kept.get("nodePools"), 1)
}

func TestANewGKEPoolWithoutASizeDrawsAWarning(t *testing.T) {
	w := withCluster(t)
	require.Contains(t, w.check(gke.NodePool, pool(`initial_node_count: null`)).warnings(), "gets no nodes")
	require.Nil(t, w.check(gke.NodePool, pool(`initial_node_count: 0`)).get("warnings"))
}

func TestAutopilotsPoolsAreListed(t *testing.T) {
	found := withAutopilot(t).ok(gke.NodePoolInfo, args(`{cluster: demo, location: us-central1}`))
	require.Equal(t, []string{"default-pool"}, jsondoc.Pluck(jsondoc.Objects(found.get("resources")), "name"))
}

func TestGKEExportsLeaveOutWhatGKEChose(t *testing.T) {
	w := withPool(t, `{queued_provisioning: {enabled: true}, autoscaling: {enabled: true, max_node_count: 3}, config: {image_type: WINDOWS_LTSC_CONTAINERD}}`)
	text := jsondoc.Format(w.ok(fleet.Export, exportOf(gke.Cluster, cluster())).get("tasks")) +
		jsondoc.Format(withAutopilot(t).ok(fleet.Export, exportOf(gke.Cluster, autopilot())).get("tasks"))
	eachExported(w.ok(fleet.Export, exportOf(gke.Cluster, cluster())).get("tasks"), func(m ansible.Module, options object) {
		require.Nil(t, w.same(m, options).get("warnings"))
	})
	require.Contains(t, text, "queued_provisioning")
	for _, chosen := range []string{"taints", "SHORT_LIVED", "ANY", "os_version", "dns_config", "filestore", "resource_limits", "allowlist_paths"} {
		require.NotContains(t, text, chosen)
	}
}
