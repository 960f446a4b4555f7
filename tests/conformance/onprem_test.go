package conformance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/gcloudtest"
)

const (
	region   = "us-west1"
	metalLB  = `load_balancer: {metal_lb_config: {address_pools: [{pool: a, addresses: [10.0.0.14/32, "fd00:1::f/128", 10.0.1.1-10.0.1.9], avoid_buggy_ips: true}]}}`
	manualLB = `load_balancer: {manual_lb_config: {enabled: true}}`
	bgpLB    = `load_balancer: {bgp_lb_config: {asn: 123456, bgp_peer_configs: [{asn: 123457, ip_address: 10.0.0.1, control_plane_nodes: any-name}],
		address_pools: [{pool: a, addresses: [10.0.0.14/32]}]}}`
)

// site names the cluster and says nothing else of it.
func site(more ...string) object {
	return deepMerge(args(`{name: site, location: us-west1}`), args(more...))
}

func metal(balancer string, more ...string) object {
	task := site(`
admin_cluster_membership: projects/demo-project/locations/global/memberships/admin
bare_metal_version: "1.32"
network_config: {island_mode_cidr: {pod_address_cidr_blocks: 10.240.0.0/13, service_address_cidr_blocks: 172.26.0.0/16}}
control_plane: {control_plane_node_pool_config: {node_pool_config: {labels: {}, operating_system: LINUX, node_configs: [{node_ip: 10.0.0.9, labels: {}}]}}}
load_balancer: {port_config: {control_plane_load_balancer_port: 443}, vip_config: {control_plane_vip: 10.0.0.13, ingress_vip: 10.0.0.14}}
storage:
  lvp_share_config: {lvp_config: {path: /mnt/share, storage_class: shared}, shared_path_pv_count: 5}
  lvp_node_mounts_config: {path: /mnt/disks, storage_class: disks}`)
	return deepMerge(deepMerge(task, args(balancer)), args(more...))
}

func workers(more ...string) object {
	return deepMerge(args(`{name: workers, cluster: us-west1/site, node_pool_config: {node_configs: [10.0.0.21, 10.0.0.22]}}`), args(more...))
}

func withMetal(t *testing.T, more ...string) *world {
	t.Helper()
	w := newWorld(t)
	w.ok(onprem.Cluster, metal(metalLB, more...))
	return w
}

func (w *world) site() object { return w.BareMetalCluster(emulator.Project, region, "site") }

func TestEachLoadBalancersLifecycle(t *testing.T) {
	const oddValues = `{bare_metal_version: 1.12.3, network_config: {advanced_networking: true, multiple_network_interfaces_config: {enabled: true}},
		proxy: {uri: "http://proxy-host/path", no_proxies: 127.0.0.1}, maintenance_config: {maintenance_address_cidr_blocks: 192.168.0.1/20},
		node_config: {max_pods_per_node: 10, container_runtime: CONTAINERD}, node_access_config: {login_user: ops@example.com}}`
	for _, task := range []object{metal(metalLB), metal(manualLB), metal(bgpLB, oddValues)} {
		w := newWorld(t)
		out := w.converge(onprem.Cluster, task)
		for _, key := range []string{"id", "project", "location", "state", "status", "fleet", "endpoint", "etag", "uid", "localName", "createTime"} {
			require.NotEmpty(t, out.get(key), key)
		}
		require.Regexp(t, `preflight check \w+.*nodes \w+ \d`, strings.Join(out.progress, "\n"))
		require.Len(t, w.same(onprem.Cluster, task).requests, 1)
		w.converge(onprem.Cluster, with(task, object{"description": "changed"}))
		w.converge(onprem.Cluster, site(`state: absent`))
		require.False(t, w.RunsOnPremises("site"))
	}
}

func TestEveryFormOfTheName(t *testing.T) {
	w := withMetal(t)
	registered := w.same(onprem.Cluster, site()).result
	for _, name := range []any{"us-west1/site", "demo-project/us-west1/site", "projects/demo-project/locations/us-west1/bareMetalClusters/site", registered} {
		w.same(onprem.Cluster, object{"name": name})
		require.Len(t, w.ok(onprem.ClusterInfo, object{"name": name}).get("resources"), 1)
	}
	w.refused(onprem.Cluster, site(`name: us-east1/site`), "name: is in us-east1, but location is us-west1")
	w.refused(onprem.Cluster, site(`name: a/b/c/d`), "name: needs a short id")
	w.refused(onprem.Cluster, site(`name: us-west1/..`), "name: must hold only")

	pool := w.converge(onprem.NodePool, with(workers(), object{"cluster": registered})).result
	for _, name := range []any{"us-west1/site/workers", "demo-project/us-west1/site/workers", pool} {
		w.same(onprem.NodePool, object{"name": name})
	}
	w.refused(onprem.NodePool, object{"name": pool, "cluster": "other"}, "is not the cluster that name has in it")
}

func TestBadBareMetalInput(t *testing.T) {
	w := newWorld(t)
	for change, message := range map[string]string{
		manualLB: "load_balancer.metal_lb_config: cannot be given together with manual_lb_config",
		`load_balancer: {vip_config: {ingress_vip: 10.0.0.256}}`:                                            "ingress_vip: needs an IPv4 or IPv6 address",
		`load_balancer: {metal_lb_config: {address_pools: [{pool: a, addresses: 10.0.0.9-10.0.0.1}]}}`:      "addresses[0]: needs a range",
		`load_balancer: {metal_lb_config: {address_pools: [{pool: a, addresses: "10.0.0.1-fd00::1"}]}}`:     "addresses[0]: needs a range",
		`network_config: {island_mode_cidr: {pod_address_cidr_blocks: "fd00::/129"}}`:                       "pod_address_cidr_blocks[0]: needs a range",
		`network_config: {advanced_networking: false, multiple_network_interfaces_config: {enabled: true}}`: "cannot be false",
		`annotations: {Example.com/a: b}`:                                                                   "is a DNS name in lower case",
		`annotations: {a/b/c: d}`:                                                                           "an annotation's name",
		`annotations: {a: ` + strings.Repeat("x", 256<<10) + `}`:                                            "annotations: hold 262145 bytes",
		`proxy: {uri: "http://me:MARKER@proxy:3128"}`:                                                       "proxy.uri: must not hold a user or a password",
		`admin_cluster_membership: admin`:                                                                   "admin_cluster_membership: needs the form",
		`bare_metal_version: 1.30`:                                                                          "quote it",
	} {
		out := w.refused(onprem.Cluster, metal(metalLB, change), message)
		require.Empty(t, out.requests)
		require.NotContains(t, out.msg(), "MARKER")
	}
	w.refused(onprem.Cluster, site(), "admin_cluster_membership: is required at creation", "storage.lvp_share_config.lvp_config.path: is required",
		"load_balancer: needs one of")
	w.refused(onprem.Cluster, metal(`load_balancer: {bgp_lb_config: {address_pools: [{pool: a}]}}`),
		"bgp_lb_config.asn: is required", "bgp_lb_config.address_pools.addresses: is required")
}

func TestAPatchMergesOverTheLiveBlock(t *testing.T) {
	w := withMetal(t, `annotations: {mine: "1", old: "1"}`)
	before := viaJSON[object](w.site())
	out := w.converge(onprem.Cluster, site(`{annotations: {mine: "2"}, control_plane: {api_server_args: [{argument: a, value: b}]}}`))
	write := out.writes()[0]
	require.Contains(t, write.Query, "updateMask=annotations%2CcontrolPlane")
	require.Equal(t, before["etag"], write.Body["etag"])
	require.Equal(t, jsondoc.Get(before, "controlPlane.controlPlaneNodePoolConfig"), out.get("controlPlane.controlPlaneNodePoolConfig"))

	expected := jsondoc.GetAs[object](before, "annotations")
	require.Greater(t, len(expected), 2, "the server adds its own")
	for key := range expected {
		require.Equal(t, key != "old", jsondoc.GetAs[object](out.result, "annotations")[key] != nil, key)
	}
	w.same(onprem.Cluster, site(`load_balancer: {metal_lb_config: {address_pools: [{pool: a, addresses: "10.0.1.1 - 10.0.1.9, FD00:1:0::F/128, 10.0.0.14/32"}]}}`))
}

func TestAnEtagConflictIsPlannedAgain(t *testing.T) {
	w := withMetal(t)
	w.before = func(r *http.Request) {
		if r.Method == http.MethodPatch {
			w.before = nil
			w.EditBareMetalCluster(emulator.Project, region, "site", func(c object) { jsondoc.Put(c, "annotations.theirs", "1") })
		}
	}
	out := w.ok(onprem.Cluster, site(`{annotations: {ours: "1"}, purge_labels: false}`))
	require.Equal(t, http.StatusConflict, out.writes()[0].Status)
	require.Equal(t, []any{"1", "1"}, []any{out.get("annotations.ours"), out.get("annotations.theirs")})
}

func TestFixedBareMetalFields(t *testing.T) {
	w := withMetal(t)
	w.refused(onprem.Cluster, site(`{network_config: {island_mode_cidr: {pod_address_cidr_blocks: 10.0.0.0/13}},
		admin_cluster_membership: projects/demo-project/locations/global/memberships/other}`), "pod_address_cidr_blocks cannot change", "admin_cluster_membership cannot change")
	require.False(t, w.fails(onprem.Cluster, site(`node_config: {max_pods_per_node: 64}`), "Most releases fix node_config.max_pods_per_node at creation").changed())
}

func TestDrainingMachinesIsDisruptive(t *testing.T) {
	w := withMetal(t)
	w.ok(onprem.NodePool, workers())
	const careful, maintenance = `allow_disruption: false`, `maintenance_config: {maintenance_address_cidr_blocks: [10.0.0.21/32]}`
	w.refused(onprem.Cluster, site(careful, maintenance), "maintenance_address_cidr_blocks")
	w.converge(onprem.Cluster, site(maintenance))
	w.converge(onprem.Cluster, site(careful, `maintenance_config: {maintenance_address_cidr_blocks: []}`))

	w.same(onprem.NodePool, workers(`node_pool_config: {node_configs: [10.0.0.22, {node_ip: 10.0.0.21}]}`))
	w.converge(onprem.NodePool, workers(careful, `node_pool_config: {node_configs: [10.0.0.23, 10.0.0.22, {node_ip: 10.0.0.21, labels: {a: b}}]}`))
	w.refused(onprem.NodePool, workers(careful), "node_pool_config.node_configs")
	require.Contains(t, jsondoc.Format(w.converge(onprem.NodePool, workers()).get("nodePoolConfig.nodeConfigs")), `"labels":{"a":"b"}`)
}

func TestBareMetalUpgrades(t *testing.T) {
	w := withMetal(t, `bare_metal_version: "1.30"`)
	w.SetAdminVersion("1.31.100-gke.100")
	w.refused(onprem.Cluster, site(`bare_metal_version: "1.35"`), "nothing that matches 1.35 is on offer")
	w.refused(onprem.Cluster, site(`bare_metal_version: "1.34"`), "1.34.200-gke.50 needs the admin cluster upgraded first", onprem.Admin.Name)
	w.refused(onprem.Cluster, site(`{bare_metal_version: 1.31.200, description: later}`), "needs the admin cluster upgraded first", "from 1.31.100-gke.100")
	w.refused(onprem.Cluster, site(`{bare_metal_version: "1.31", allow_disruption: false}`), "bare_metal_version")

	w.Inject(emulator.Fault{Method: http.MethodPatch, Kind: emulator.FaultOperationError})
	task := site(`{bare_metal_version: "1.31", description: both}`)
	w.fails(onprem.Cluster, task, "upgrade to 1.31.100-gke.100")
	out := w.converge(onprem.Cluster, task)
	require.Equal(t, []any{"upgrade to 1.31.100-gke.100", "update the settings"}, out.get("steps_done"))
	require.Equal(t, "1.31.100-gke.100", out.get("status.version"))
	w.same(onprem.Cluster, site(`bare_metal_version: 1.16.2`))
	w.same(onprem.Cluster, site(`bare_metal_version: latest`))
}

func TestPreflightFailures(t *testing.T) {
	w := newWorld(t)
	w.Inject(emulator.Fault{Kind: emulator.FaultPreflight, Times: 2})
	out := w.fails(onprem.Cluster, metal(metalLB), "these checks failed:")
	require.Equal(t, 2, strings.Count(out.msg(), "\n- "))
	require.False(t, out.changed())
	require.Nil(t, w.site())

	w.fails(onprem.Cluster, metal(metalLB, `allow_preflight_failure: true`), "these checks failed:")
	require.Contains(t, w.check(onprem.Cluster, metal(metalLB)).warnings(), "these checks failed:")
	require.Equal(t, "RUNNING", w.converge(onprem.Cluster, metal(metalLB, `node_access_config: {login_user: ops}`)).get("state"))
}

func TestValidateOnlyChangesNothing(t *testing.T) {
	w := newWorld(t)
	rehearse := func(task object) {
		t.Helper()
		before := jsondoc.Format(w.site())
		task = with(task, object{"validate_only": true})
		out := w.ok(onprem.Cluster, task)
		require.False(t, out.changed())
		require.NotEmpty(t, out.get("changes"))
		require.Contains(t, jsondoc.Format(out.requests), "validateOnly=true")
		require.Empty(t, out.writes())
		require.Equal(t, before, jsondoc.Format(w.site()))
		require.NotContains(t, jsondoc.Format(w.check(onprem.Cluster, task).requests), "validateOnly")
	}
	w.Inject(emulator.Fault{Kind: emulator.FaultPreflight})
	w.refused(onprem.Cluster, metal(metalLB, `validate_only: true`), "check the step create", "these checks failed:")
	rehearse(metal(metalLB))
	w.ok(onprem.Cluster, metal(metalLB))
	rehearse(site(`description: new`))
	rehearse(site(`state: absent`))
}

func TestUnenrollAndEnroll(t *testing.T) {
	w := withMetal(t)
	w.ok(onprem.NodePool, workers())
	w.refused(onprem.Cluster, site(`state: absent`), "it has the node pools workers", "force: true")
	out := w.converge(onprem.Cluster, site(`{state: absent, deletion_policy: unenroll, force: true, allow_disruption: false}`))
	require.Contains(t, out.warnings(), "keeps running")
	require.True(t, w.RunsOnPremises("site"))

	adopt := site(`{name: adopted, enroll: true, local_name: site, admin_cluster_membership: projects/demo-project/locations/global/memberships/admin}`)
	require.Contains(t, w.check(onprem.Cluster, adopt).warnings(), "only after it is enrolled")
	w.fails(onprem.Cluster, with(adopt, args(`{allow_disruption: false, bare_metal_version: "1.33"}`)), "allow_disruption is false")
	w.converge(onprem.Cluster, with(adopt, args(`description: ours`)))
	require.Len(t, w.ok(onprem.NodePoolInfo, args(`cluster: us-west1/adopted`)).get("resources"), 1)

	pool := workers(`cluster: us-west1/adopted`)
	w.converge(onprem.NodePool, with(pool, args(`{state: absent, deletion_policy: unenroll}`)))
	w.converge(onprem.NodePool, with(pool, args(`enroll: true`)))
	w.converge(onprem.Cluster, site(`{name: adopted, state: absent, force: true}`))
	require.False(t, w.RunsOnPremises("site"))
}

func TestABareMetalPoolWaitsForItsCluster(t *testing.T) {
	w := newWorld(t)
	w.refused(onprem.NodePool, workers(), "the cluster site does not exist")
	require.True(t, w.check(onprem.NodePool, with(workers(), object{"cluster": w.check(onprem.Cluster, metal(metalLB)).result})).changed())
	w.ok(onprem.Cluster, metal(metalLB, `wait: false`))
	require.Len(t, w.ok(onprem.NodePool, workers(`wait: false`)).writes(), 1)
	w.converge(onprem.Cluster, site(`description: after the pool`))
}

func TestBareMetalInfoReadsAllPages(t *testing.T) {
	w := newWorld(t)
	for i := range 7 {
		w.ok(onprem.Cluster, metal(manualLB, fmt.Sprintf(`{name: site-%d, location: us-west%d}`, i, 1+i%2)))
	}
	require.Len(t, w.ok(onprem.ClusterInfo, args(`location: "-"`)).get("resources"), 7)
	require.Len(t, w.ok(onprem.ClusterInfo, args(`region: us-west1`)).get("resources"), 4)
	require.Empty(t, w.ok(onprem.NodePoolInfo, args(`cluster: us-west1/gone`)).get("resources"))
}

func TestEveryBareMetalPath(t *testing.T) {
	const (
		lb       = "load_balancer."
		ownNodes = `load_balancer_node_pool_config: {node_pool_config: {node_configs: [10.0.0.30]}}`
		newPool  = `address_pools: [{pool: a, addresses: 10.0.0.14/32}, {pool: b, addresses: 10.0.2.0/24}]`
	)
	pathCases{
		module: onprem.Cluster,
		start:  func(t *testing.T) (*world, object) { t.Helper(); return newWorld(t), site() },
		base: func(path string) object {
			switch {
			case strings.HasPrefix(path, lb+"bgp"):
				return metal(bgpLB, `load_balancer: {bgp_lb_config: {`+ownNodes+`}}`)
			case strings.HasPrefix(path, lb+"metal"):
				return metal(`load_balancer: {metal_lb_config: {address_pools: [{pool: a, addresses: 10.0.0.14/32}], ` + ownNodes + `}}`)
			}
			return metal(manualLB)
		},
		setups: map[string]string{"proxy.no_proxy": `proxy: {uri: "http://proxy"}`},
		changes: map[string]string{
			"bare_metal_version":                                          `bare_metal_version: "1.33"`,
			lb + "metal_lb_config.address_pools":                          `load_balancer: {metal_lb_config: {` + newPool + `}}`,
			lb + "bgp_lb_config.address_pools":                            `load_balancer: {bgp_lb_config: {` + newPool + `}}`,
			"network_config.island_mode_cidr.service_address_cidr_blocks": `network_config: {island_mode_cidr: {service_address_cidr_blocks: 172.26.0.0/15}}`,
		},
	}.run(t)
	pathCases{
		module: onprem.NodePool,
		start:  func(t *testing.T) (*world, object) { t.Helper(); return withMetal(t), workers() },
	}.run(t)
}

func TestAfterGcloudTheBareMetalModulesFindNoChange(t *testing.T) {
	t.Parallel()
	gcloudtest.Require(t)
	w := newWorldWith(t, emulator.Options{})
	const clusters, pools = "container bare-metal clusters ", "container bare-metal node-pools "
	w.gcloud(clusters + "create site --location us-west1 --admin-cluster-membership projects/demo-project/locations/global/memberships/admin " +
		"--version 1.32.200-gke.50 --island-mode-pod-address-cidr-blocks 10.240.0.0/13 --island-mode-service-address-cidr-blocks 172.26.0.0/16 " +
		"--control-plane-node-configs node-ip=10.0.0.9 --control-plane-load-balancer-port 443 --control-plane-vip 10.0.0.13 --ingress-vip 10.0.0.14 " +
		"--enable-manual-lb --lvp-share-path /mnt/share --lvp-share-storage-class shared " +
		"--lvp-node-mounts-config-path /mnt/disks --lvp-node-mounts-config-storage-class disks --admin-users ops@example.com")
	w.same(onprem.Cluster, metal(manualLB, `storage: {lvp_share_config: {shared_path_pv_count: null}}`, `security_config: {authorization: {admin_users: [ops@example.com]}}`))
	w.gcloud(clusters + "update site --location us-west1 --description edited --login-user ops --enable-application-logs --add-annotations a=b")
	w.same(onprem.Cluster, site(`{description: edited, node_access_config: {login_user: ops}, cluster_operations: {enable_application_logs: true}, annotations: {a: b}}`))
	w.gcloud(clusters + "update site --location us-west1 --version 1.33.100-gke.100")
	w.same(onprem.Cluster, site(`bare_metal_version: "1.33"`))

	w.gcloud(pools + "create workers --cluster site --location us-west1 --node-configs node-ip=10.0.0.21 --node-configs node-ip=10.0.0.22")
	w.same(onprem.NodePool, workers())
	w.gcloud(pools + "update workers --cluster site --location us-west1 --node-labels a=b --node-taints k=v:NoSchedule --registry-burst 12")
	w.same(onprem.NodePool, workers(`node_pool_config: {labels: {a: b}, taints: [{key: k, value: v, effect: NoSchedule}], kubelet_config: {registry_burst: 12}}`))
	w.gcloud(clusters + "delete site --location us-west1 --force")
	w.same(onprem.Cluster, site(`state: absent`))
}
