package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const nextMinor = `bare_metal_version: "1.33"`

func addressPools(list string) string {
	return `load_balancer: {bgp_lb_config: {address_pools: [` + list + `]}}`
}

func TestABareMetalMistakeIsFoundBeforeTheUpgrade(t *testing.T) {
	w := newWorld(t)
	w.ok(onprem.Cluster, metal(bgpLB))
	for task, message := range map[string]string{
		`network_config: {advanced_networking: false}`:                          "cannot be false with BGP",
		`network_config: {island_mode_cidr: {service_address_cidr_blocks: []}}`: "cannot be cleared",
		`control_plane: {api_server_args: [{argument: --v, value: "2"}]}`:       "without its leading dashes",
		`proxy: {no_proxy: [localhost]}`:                                        "proxy.uri: is required",
		`storage: {lvp_node_mounts_config: {path: ""}}`:                         "path: is required",
		addressPools(`{pool: a}, {pool: b}`):                                    "addresses: is required",
		addressPools(`{pool: a}, {pool: b, addresses: 10.0.0.14-10.0.0.20}`):    "must not overlap",
		addressPools(`{pool: a}, {pool: b, addresses: 10.0.0.13/32}`):           "must not hold the control_plane_vip",
		addressPools(`{pool: a, addresses: 10.0.5.0/24}`):                       "must hold the ingress_vip",
		addressPools(`{pool: b, addresses: 10.0.0.14/32}`):                      "cannot lose a pool",
	} {
		w.refusedEvenInCheckMode(onprem.Cluster, site(nextMinor, task), message)
	}
	w.refusedEvenInCheckMode(onprem.NodePool, workers(`node_pool_config: {node_configs: []}`), "node_configs")
}

func TestWhatMostReleasesFixIsSentBeforeTheUpgrade(t *testing.T) {
	w := newWorld(t)
	w.ok(onprem.Cluster, metal(bgpLB))
	for _, task := range []string{
		`node_config: {max_pods_per_node: 64}`, manualLB, addressPools(`{pool: a, addresses: 10.0.0.14/31}`),
		`network_config: {island_mode_cidr: {service_address_cidr_blocks: 172.26.0.0/17}}`,
		`load_balancer: {bgp_lb_config: {load_balancer_node_pool_config: {node_pool_config: {node_configs: [10.0.0.30]}}}}`,
	} {
		require.Contains(t, w.check(onprem.Cluster, site(nextMinor, task)).warnings(), "the server may refuse the change")
		require.False(t, w.fails(onprem.Cluster, site(nextMinor, task), "Most releases fix").changed())
	}
	require.Empty(t, w.Disruptions())
}

func TestBareMetalDefaultsEqualEmptyValues(t *testing.T) {
	for _, shown := range []bool{false, true} {
		w := newWorld(t)
		if shown {
			w.FillBareMetalDefaults()
		}
		empty := `{node_access_config: {login_user: ""}, maintenance_config: {maintenance_address_cidr_blocks: []}, proxy: {uri: ""},
			storage: {lvp_share_config: {shared_path_pv_count: 0}}, upgrade_policy: {policy: NODE_POOL_POLICY_UNSPECIFIED}}`
		w.converge(onprem.Cluster, metal(metalLB, empty))
		w.ok(onprem.Cluster, site(`node_access_config: {login_user: ops}`))
		require.Equal(t, "root", w.converge(onprem.Cluster, site(empty)).get("nodeAccessConfig.loginUser"))

		pool := func(burst, concurrent string) object {
			return workers(`{node_pool_config: {kubelet_config: {registry_burst: ` + burst + `}}, upgrade_policy: {parallel_upgrade_config: {concurrent_nodes: ` + concurrent + `}}}`)
		}
		w.converge(onprem.NodePool, pool("0", "0"))
		w.same(onprem.NodePool, pool("10", "0"))
		require.InDelta(t, 1, w.ok(onprem.NodePool, pool("10", "1")).get("upgradePolicy.parallelUpgradeConfig.concurrentNodes"), 0)
		w.converge(onprem.NodePool, pool("20", "2"))
		w.converge(onprem.NodePool, pool("0", "0"))
	}
}

func TestABareMetalPatchKeepsMembersThatTheSchemaLacks(t *testing.T) {
	w := withMetal(t)
	w.ok(onprem.NodePool, workers())
	w.EditBareMetalNodePool(emulator.Project, region, "site", "workers", func(p object) { jsondoc.Put(p, "nodePoolConfig.kubeletConfig.cpuPolicy", "static") })
	require.Equal(t, "static", w.converge(onprem.NodePool, workers(`node_pool_config: {labels: {a: b}}`)).get("nodePoolConfig.kubeletConfig.cpuPolicy"))
}

func TestACrossplaneBareMetalSpecPastedWhole(t *testing.T) {
	w := withMetal(t)
	w.env["CLOUDKUBE_PROVIDER_CONFIG"] = w.file("providers.yml", []byte(defaultProfile))
	spec := args(`
name: workers
deletionPolicy: Orphan
providerConfigRef: {name: default}
forProvider:
  location: us-west1
  bareMetalCluster: site
  nodePoolConfig: [{operatingSystem: LINUX, nodeConfigs: [{nodeIp: 10.0.0.21}]}]`)
	w.converge(onprem.NodePool, spec)
	require.Contains(t, w.same(onprem.NodePool, with(spec, args(`state: absent`))).warnings(), "deletion_policy is orphan")
	w.converge(onprem.Cluster, args(`{name: site, deletionPolicy: Delete, forProvider: {location: us-west1, nodeAccessConfig: [{loginUser: ops}]}}`))
}

func TestCheckModePredictsAnnotationsBesideAnUpgrade(t *testing.T) {
	w := newWorld(t)
	w.ok(onprem.Cluster, metal(metalLB, `bare_metal_version: 1.12.3`))
	task := site(`{bare_metal_version: 1.13.10, annotations: {example.com/site: north}}`)
	require.Equal(t, w.check(onprem.Cluster, task).get("changes"), w.ok(onprem.Cluster, task).get("changes"))
}
