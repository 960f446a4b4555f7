package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

const undisturbed = `allow_disruption: false`

// withACKPool returns a world with the pool web in the cluster shop, and a function that edits that pool.
func withACKPool(t *testing.T, more ...string) (w *world, id string, edit func(patch string)) {
	t.Helper()
	w, id = withACK(t)
	poolID := jsondoc.Text(w.ok(ack.NodePool, ackPool(more...)).get("nodepool_info.nodepool_id"))
	return w, id, func(patch string) { w.EditACKNodePool(id, poolID, patchWith(patch)) }
}

// patchWith sets each dotted path of a YAML mapping, and removes those that are null.
func patchWith(patch string) func(object) {
	return func(document object) {
		for path, value := range viaJSON[object](args(patch)) {
			if jsondoc.Put(document, path, value); value == nil {
				jsondoc.Remove(document, path)
			}
		}
	}
}

func TestACKPoolDisruptionGoesByItsNodes(t *testing.T) {
	const (
		six        = `scaling_group: {desired_size: 6}`
		autoscaled = `auto_scaling: {enable: true, min_instances: 5, max_instances: 9}`
		evicting   = `{key: a, effect: NoExecute}`
		autoMode   = `{auto_mode.enable: true, management.drift_enabled: true}`
	)
	for name, c := range map[string]struct{ start, patch, task, effect string }{
		"autoscaling turns on below the count": {six, ``, `auto_scaling: {enable: true, min_instances: 0, max_instances: 1}`, "5 of its 6 nodes"},
		"autoscaling turns on with no room":    {six, ``, `auto_scaling: {enable: true, max_instances: 0}`, "6 of its 6 nodes"},
		"the maximum falls below the count":    {autoscaled, ``, `auto_scaling: {min_instances: 0, max_instances: 2}`, "3 of its 5 nodes"},
		"the maximum falls to the count":       {autoscaled, ``, `auto_scaling: {max_instances: 5}`, ""},
		"a maximum without autoscaling":        {six, ``, `auto_scaling: {max_instances: 1}`, ""},
		"a shrink without a desired size":      {six, `scaling_group.desired_size: null`, `scaling_group: {desired_size: 2}`, "4 of its 6 nodes"},
		"zero without a desired size":          {six, `scaling_group.desired_size: null`, `scaling_group: {desired_size: 0}`, "6 of its 6 nodes"},
		"growth without a desired size":        {six, `scaling_group.desired_size: null`, `scaling_group: {desired_size: 7}`, ""},
		"a lower size that no node is above":   {six, `status.total_nodes: 2`, `scaling_group: {desired_size: 4}`, ""},
		"a NoExecute taint":                    {six, ``, `kubernetes_config: {taints: [` + evicting + `]}`, "do not tolerate a"},
		"that taint for new nodes":             {six, ``, `{update_nodes: false, kubernetes_config: {taints: [` + evicting + `]}}`, ""},
		"that taint without nodes":             {`{}`, ``, `kubernetes_config: {taints: [` + evicting + `]}`, ""},
		"a NoSchedule taint":                   {six, ``, `kubernetes_config: {taints: [{key: a, effect: NoSchedule}]}`, ""},
		"a disk size":                          {six, ``, `scaling_group: {system_disk_size: 200}`, ""},
		"a disk size in auto mode":             {six, autoMode, `scaling_group: {system_disk_size: 200}`, "replaces its 6 nodes"},
		"a label in auto mode":                 {six, autoMode, `kubernetes_config: {labels: {a: b}}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, _, edit := withACKPool(t, c.start)
			edit(c.patch)
			if c.effect != "" {
				w.refused(ack.NodePool, ackPool(c.task, undisturbed), "allow_disruption is false", c.effect)
			}
			require.Equal(t, c.effect != "", w.converge(ack.NodePool, ackPool(c.task)).disruptive())
			require.Equal(t, c.effect != "", len(w.Disruptions()) > 0)
		})
	}
}

func TestAnOlderNoExecuteTaintReachesACKNodesWithTheNextOne(t *testing.T) {
	w, _, _ := withACKPool(t, `scaling_group: {desired_size: 2}`)
	w.converge(ack.NodePool, ackPool(undisturbed, `{update_nodes: false, kubernetes_config: {taints: [{key: a, effect: NoExecute}]}}`))
	w.refused(ack.NodePool, ackPool(undisturbed, `kubernetes_config: {taints: [{key: a, effect: NoExecute}, {key: b, effect: NoSchedule}]}`), "do not tolerate a")
	require.Contains(t, w.converge(ack.NodePool, ackPool(undisturbed, `kubernetes_config: {labels: {a: b}}`)).warnings(), "NoExecute taints")
	w.converge(ack.NodePool, ackPool(undisturbed, `kubernetes_config: {taints: []}`))
	require.Empty(t, w.Disruptions())
}

func TestUpgradingAnACKClusterWithoutNodesDisturbsNone(t *testing.T) {
	w := newWorld(t)
	w.ok(ack.Cluster, ackCluster(`kubernetes_version: "1.32"`))
	w.ok(ack.NodePool, ackPool())
	require.False(t, w.converge(ack.Cluster, ackCluster(undisturbed, `kubernetes_version: "1.33"`)).disruptive())
}

func TestLosingACKNodesWarnsOfDrainsAndSubscriptions(t *testing.T) {
	w, _, _ := withACKPool(t, `scaling_group: {desired_size: 5, instance_charge_type: PrePaid, period: 1, period_unit: Month}`)
	shrunk := w.converge(ack.NodePool, ackPool(`scaling_group: {desired_size: 4}`))
	require.Contains(t, shrunk.warnings(), "may not drain them")
	for _, out := range []outcome{shrunk, w.check(ack.NodePool, ackPool(`{state: absent, force: true}`)), w.converge(ack.Cluster, ackCluster(`state: absent`))} {
		require.Contains(t, out.warnings(), "the pool web are on a subscription")
	}
}

func TestTheACKControlPlaneRestartsOnce(t *testing.T) {
	w, id := withACK(t)
	out := w.converge(ack.Cluster, args(undisturbed, `{name: shop, timezone: UTC, vswitch_ids: [vsw-8], security_group_id: sg-8}`))
	require.Equal(t, 1, w.ACKControlPlaneRestarts(id))
	require.Contains(t, out.warnings(), "the control plane restarts")
	require.NotEmpty(t, jsondoc.Get(out.writes()[0].Body, "client_token"))
}
