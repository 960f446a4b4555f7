package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
)

const noDrain = `allow_disruption: false`

func TestMaintenanceRangesDisruptByTheMachinesTheyCover(t *testing.T) {
	w := withMetal(t)
	w.ok(onprem.NodePool, workers())
	ranges := func(list string) string {
		return `maintenance_config: {maintenance_address_cidr_blocks: [` + list + `]}`
	}
	w.converge(onprem.Cluster, site(noDrain, ranges("10.9.0.0/16")))
	w.refused(onprem.Cluster, site(noDrain, ranges("10.0.0.0/24")), "drains 10.0.0.21, 10.0.0.22, 10.0.0.9")
	require.Equal(t, []any{"10.0.0.21/32"}, w.converge(onprem.Cluster, site(ranges("10.0.0.21"))).get("maintenanceConfig.maintenanceAddressCidrBlocks"))
	w.same(onprem.Cluster, site(ranges("10.0.0.21/32")))
	w.converge(onprem.Cluster, site(noDrain, ranges("10.0.0.20/31")))

	w.ok(onprem.NodePool, workers(`{state: absent, deletion_policy: unenroll}`))
	w.refused(onprem.Cluster, site(noDrain, ranges("10.0.0.22")), "pools that are not enrolled")
}

func TestBareMetalSettingsThatReachMachinesAreDisruptive(t *testing.T) {
	w := newWorld(t)
	w.ok(onprem.Cluster, metal(bgpLB))
	w.ok(onprem.NodePool, workers())
	for task, effect := range map[string]string{
		`control_plane: {api_server_args: [{argument: a, value: b}]}`:   "reaches the machines of the control plane",
		`load_balancer: {bgp_lb_config: {asn: 7}}`:                      "reaches the machines of the load balancer",
		`network_config: {sr_iov_config: {enabled: true}}`:              "reaches all machines",
		`annotations: {preview.baremetal.cluster.gke.io/gpu: "enable"}`: "switches preview.baremetal.cluster.gke.io/gpu",
	} {
		w.refused(onprem.Cluster, site(noDrain, task), effect)
	}
	for config, effect := range map[string]string{
		`{kubelet_config: {registry_burst: 20}}`:  "reaches 10.0.0.21, 10.0.0.22",
		`{taints: [{key: a, effect: NoExecute}]}`: "evicts the pods",
		`{node_configs: [10.0.0.21]}`:             "drains and removes 10.0.0.22",
	} {
		w.refused(onprem.NodePool, workers(noDrain, `node_pool_config: `+config), effect)
	}
	w.converge(onprem.Cluster, site(noDrain, `{annotations: {a: b}, description: new, upgrade_policy: {policy: CONCURRENT}}`))
	w.converge(onprem.NodePool, workers(noDrain, `node_pool_config: {labels: {a: b}, taints: [{key: a, effect: NoSchedule}]}`))
	require.Empty(t, w.Disruptions())
}

func TestADeadMachineCanBeTakenOut(t *testing.T) {
	w := withMetal(t)
	machines := func(list string) string { return `node_pool_config: {node_configs: [` + list + `]}` }
	w.ok(onprem.NodePool, workers(machines("10.0.0.21, 10.0.0.22, 10.0.0.23")))
	w.ok(onprem.NodePool, workers(`name: spare`, machines("10.0.0.31")))
	w.KillMachine(emulator.Project, region, "site", "workers", "10.0.0.22")
	w.KillMachine(emulator.Project, region, "site", "workers", "10.0.0.23")

	require.Contains(t, w.same(onprem.NodePool, workers(`node_pool_config: null`)).warnings(), "not reachable: 10.0.0.22, 10.0.0.23")
	w.refused(onprem.NodePool, workers(`{node_pool_config: null, display_name: new, wait_timeout: 60}`), "take it off node_configs")
	w.converge(onprem.NodePool, workers(`name: spare`, machines("10.0.0.31, 10.0.0.32")))
	require.Contains(t, w.converge(onprem.NodePool, workers()).warnings(), "not reachable: 10.0.0.22.")
	require.Equal(t, "RUNNING", w.converge(onprem.NodePool, workers(machines("10.0.0.21, 10.0.0.24"))).get("state"))
}
