package conformance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

const (
	unenroll        = `{state: absent, deletion_policy: unenroll}`
	adminPath       = "projects/demo-project/locations/us-west1/bareMetalAdminClusters/admin"
	adminMembership = "projects/demo-project/locations/global/memberships/admin"
)

// adminTask names the admin cluster and says nothing else of it.
func adminTask(more ...string) object {
	return deepMerge(args(`{name: admin, location: us-west1}`), args(more...))
}

func newAdmin(more ...string) object {
	return deepMerge(adminTask(`
bare_metal_version: "1.32"
network_config: {island_mode_cidr: {pod_address_cidr_blocks: 10.240.0.0/13, service_address_cidr_blocks: 172.26.0.0/16}}
control_plane: {control_plane_node_pool_config: {node_pool_config: {node_configs: [10.0.0.2]}}}
load_balancer: {port_config: {control_plane_load_balancer_port: 443}, vip_config: {control_plane_vip: 10.0.0.5}}
storage:
  lvp_share_config: {lvp_config: {path: /mnt/share, storage_class: shared}}
  lvp_node_mounts_config: {path: /mnt/disks, storage_class: disks}`), args(more...))
}

// addSite starts an admin cluster and its user cluster, at the newest patches of two minor versions.
func (w *world) addSite(adminMinor, userMinor int) *world {
	w.t.Helper()
	w.AddAdminCluster(emulator.Project, region, "admin", object{"bareMetalVersion": newestOf(adminMinor)})
	w.ok(onprem.Cluster, metal(metalLB, `bare_metal_version: `+newestOf(userMinor)))
	return w
}

func (w *world) admin() object { return w.BareMetalAdminCluster(emulator.Project, region, "admin") }

func TestAnAdminClustersLifecycle(t *testing.T) {
	w := newWorld(t)
	out := w.converge(onprem.Admin, newAdmin(`deletion_protection: true`))
	for _, key := range []string{"id", "project", "location", "state", "status", "fleet", "endpoint", "etag"} {
		require.NotEmpty(t, out.get(key), key)
	}
	require.Len(t, w.same(onprem.Admin, newAdmin()).requests, 1)
	for _, name := range []any{"us-west1/admin", "demo-project/us-west1/admin", adminPath, out.result} {
		w.same(onprem.Admin, object{"name": name})
		require.Len(t, w.ok(onprem.AdminInfo, object{"name": name}).get("resources"), 1)
	}
	w.refused(onprem.Cluster, object{"name": out.result}, "name: needs one of Google Cloud's bareMetalClusters")
	require.Nil(t, w.converge(onprem.Admin, adminTask(`{description: ours, annotations: {a: b}}`)).get("warnings"))
	w.convergeInSteps(onprem.Admin, adminTask(`bare_metal_version: latest`), upgradesTo("", 33, 34)...)

	w.refused(onprem.Admin, adminTask(unenroll), "deletion_protection is on")
	w.converge(onprem.Admin, adminTask(`deletion_protection: false`))
	w.refused(onprem.Admin, adminTask(`state: absent`), "deletion_policy: must be unenroll", "cannot delete an admin cluster", "keeps running")
	require.Len(t, w.same(onprem.Admin, adminTask(`{state: absent, deletion_policy: orphan}`)).get("drift"), 1)
	require.Contains(t, w.same(onprem.Admin, adminTask(unenroll, `location: us-east1`)).warnings(), "there is one of that name in us-west1")
	require.Contains(t, w.converge(onprem.Admin, adminTask(unenroll, noDrain)).warnings(), "admin keeps running")
	require.Nil(t, w.admin())
	require.True(t, w.RunsOnPremises("admin"))

	w.refused(onprem.Admin, adminTask(`enroll: true`), "membership: is required")
	adopt := with(adminTask(`enroll: true`), object{"membership": out.get("fleet.membership")})
	require.Equal(t, "ours", w.converge(onprem.Admin, adopt).get("description"))
	w.refused(onprem.Admin, with(adopt, object{"membership": adminMembership + "-2"}), "but the admin cluster of this name has")
}

func TestBadAdminClusterInput(t *testing.T) {
	w := newWorld(t)
	for change, message := range map[string]string{
		`{enroll: true, membership: admin}`: "membership: needs the form",
		`membership: ` + adminMembership:    "enroll: must be true",
		metalLB:                             "metal_lb_config",
		`name: projects/demo-project/locations/us-west1/bareMetalClusters/admin`:      "name: needs a short id",
		`load_balancer: {manual_lb_config: {enabled: true}, bgp_lb_config: {asn: 1}}`: "cannot be given together",
	} {
		require.Empty(t, w.refused(onprem.Admin, newAdmin(change), message).requests)
	}
	w.refused(onprem.Admin, adminTask(), "bare_metal_version: is required at creation", "control_plane_vip: is required", "storage.lvp_share_config.lvp_config.path")
	w.ok(onprem.Admin, newAdmin())
	w.refused(onprem.Admin, adminTask(`network_config: {island_mode_cidr: {pod_address_cidr_blocks: 10.0.0.0/13}}`), "cannot change", "make another admin cluster")
}

func TestAnAdminClusterIsValidatedAndRetried(t *testing.T) {
	w := newWorld(t)
	rehearse := func(task object) {
		t.Helper()
		out := w.ok(onprem.Admin, with(task, args(`validate_only: true`)))
		require.False(t, out.changed())
		require.Contains(t, jsondoc.Format(out.requests), "validateOnly=true")
		require.Empty(t, out.writes())
	}
	rehearse(newAdmin())
	w.Inject(emulator.Fault{Kind: emulator.FaultPreflight})
	task := newAdmin(`allow_preflight_failure: true`)
	w.fails(onprem.Admin, task, "these checks failed:")
	require.Equal(t, "RUNNING", w.convergeInSteps(onprem.Admin, task, "try the creation again").get("state"))
	rehearse(adminTask(`bare_metal_version: "1.34"`))
	rehearse(adminTask(unenroll))
}

func TestAnAdminClusterMindsItsUserClusters(t *testing.T) {
	w := newWorld(t).addSite(31, 31)
	w.ok(onprem.Cluster, metal(metalLB, `{name: far, location: us-east1, bare_metal_version: "1.30"}`))
	w.ok(onprem.Cluster, metal(metalLB, `{name: foreign, bare_metal_version: "1.28", admin_cluster_membership: `+adminMembership+`-2}`))

	out := w.refused(onprem.Admin, adminTask(`bare_metal_version: "1.33"`), "too far behind", "us-east1/bareMetalClusters/far from "+newestOf(30)+" to 1.31")
	require.NotContains(t, out.msg(), "site")
	w.refused(onprem.Admin, adminTask(`bare_metal_version: "1.34"`), "/far from", "/site from")
	w.refused(onprem.Admin, adminTask(noDrain, `bare_metal_version: "1.32"`), "allow_disruption is false")
	out = w.convergeInSteps(onprem.Admin, adminTask(`bare_metal_version: latest`), upgradesTo("", 32)...)
	require.Regexp(t, "goes no further than "+newestOf(32)+".*/far from", out.warnings())

	require.NotContains(t, w.refused(onprem.Admin, adminTask(unenroll), "still manages", "/far", "/site").msg(), "foreign")
	w.ok(onprem.Cluster, site(unenroll))
	w.ok(onprem.Cluster, site(`{name: far, location: us-east1, state: absent}`))
	w.SetAdminUnreachable(true)
	w.fails(onprem.Admin, adminTask(unenroll), "option ignore_errors: true")
	w.converge(onprem.Admin, adminTask(unenroll, `ignore_errors: true`))
}

func TestUpgradesOfAnAdminAndAUserClusterWaitForEachOther(t *testing.T) {
	w := newWorld(t).addSite(32, 31)
	w.ok(onprem.Cluster, site(`{bare_metal_version: "1.32", wait: false}`))
	require.Len(t, w.ok(onprem.Admin, adminTask(`{bare_metal_version: "1.34", wait: false}`)).writes(), 2)
	require.Equal(t, "RECONCILING", w.admin()["state"])
	// Google sets the field when the upgrade starts, which lets check mode count on it.
	w.EditBareMetalAdminCluster(emulator.Project, region, "admin", func(admin object) { admin["bareMetalVersion"] = newestOf(34) })
	task := site(`bare_metal_version: "1.34"`)
	require.True(t, w.check(onprem.Cluster, task).changed())
	require.Equal(t, "RECONCILING", w.admin()["state"], "check mode waited")
	require.Len(t, w.convergeInSteps(onprem.Cluster, task, upgradesTo("", 34)...).writes(), 1)
}

func TestAUserClusterNamesItsAdminClusterInAnyForm(t *testing.T) {
	w := newWorld(t)
	under := func(reference any) object { return with(metal(metalLB), object{"admin_cluster_membership": reference}) }
	predicted := w.check(onprem.Admin, newAdmin()).result
	require.Contains(t, w.check(onprem.Cluster, under(predicted)).warnings(), "check mode assumes that an earlier task creates it")
	w.refused(onprem.Cluster, under(predicted), "the admin cluster "+adminPath+" does not exist")

	registered := w.ok(onprem.Admin, newAdmin()).result
	created := w.converge(onprem.Cluster, under(registered))
	require.Equal(t, jsondoc.Get(registered, "fleet.membership"), created.get("adminClusterMembership"))
	for _, reference := range []any{registered, adminPath, "https://gkeonprem.googleapis.com/v1/" + adminPath, jsondoc.Get(registered, "fleet.membership")} {
		w.same(onprem.Cluster, under(reference))
		info := w.ok(fleet.UpgradeInfo, object{"provider": "bare_metal", "location": region, "admin_cluster_membership": reference})
		require.Len(t, info.get("available"), 6, "the patches of 1.30 to 1.32")
	}
	w.refused(onprem.Cluster, under(w.ok(onprem.Admin, newAdmin(`name: other`)).result), "admin_cluster_membership cannot change")
	w.refused(onprem.Cluster, under(created.result), "needs one of Google Cloud's memberships or bareMetalAdminClusters")

	w.ok(onprem.Cluster, site(unenroll))
	w.converge(onprem.Cluster, site(`{enroll: true, admin_cluster_membership: `+adminPath+`}`))
}

func TestAdminInfoReadsAllPages(t *testing.T) {
	w := withMetal(t)
	for i := range 7 {
		w.AddAdminCluster(emulator.Project, fmt.Sprint("us-west", 1+i%2), fmt.Sprint("admin-", i), nil)
	}
	require.Len(t, w.ok(onprem.AdminInfo, args(`location: "-"`)).get("resources"), 7)
	require.Len(t, w.ok(onprem.AdminInfo, args(`region: us-west1`)).get("resources"), 4)
}

func TestAnAdminClusterIsUpgradedWithoutTheRightToListUserClusters(t *testing.T) {
	w := newWorld(t).addSite(32, 32)
	w.before = func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/bareMetalClusters") {
			w.Inject(emulator.Fault{Kind: emulator.Fault403})
		}
	}
	require.Contains(t, w.converge(onprem.Admin, adminTask(`bare_metal_version: "1.33"`)).warnings(), "only the server can tell")
	w.refused(onprem.Admin, adminTask(unenroll), "list its user clusters")
}

func TestEveryAdminClusterPath(t *testing.T) {
	const (
		first = `{pool: a, addresses: 10.0.0.14/32}`
		bgp   = `load_balancer: {bgp_lb_config: {asn: 65001, bgp_peer_configs: [{asn: 65002, ip_address: 10.0.0.1}], address_pools: [` + first + `],
			load_balancer_node_pool_config: {node_pool_config: {node_configs: [10.0.0.30]}}}}`
	)
	pathCases{
		module: onprem.Admin,
		start:  func(t *testing.T) (*world, object) { t.Helper(); return newWorld(t), adminTask() },
		base:   func(string) object { return newAdmin() },
		setups: map[string]string{"proxy.no_proxy": `proxy: {uri: "http://proxy"}`, "load_balancer.bgp_lb_config": bgp, "load_balancer.manual_lb_config": manualLB},
		changes: map[string]string{
			"bare_metal_version":                        `bare_metal_version: "1.33"`,
			"load_balancer.bgp_lb_config.address_pools": `load_balancer: {bgp_lb_config: {address_pools: [` + first + `, {pool: b, addresses: 10.0.2.0/24}]}}`,
		},
	}.run(t)
}
