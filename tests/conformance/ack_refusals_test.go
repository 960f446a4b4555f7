package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
)

func TestCheckModeKnowsWhatACKWouldRefuse(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	checked := func(task object) object { return with(task, object{"_ansible_check_mode": true}) }
	for pattern, message := range map[string]string{
		`{min_cpu_cores: 8, max_cpu_cores: 4}`:     "instance_patterns[0].max_cpu_cores: must be from one to four times min_cpu_cores",
		`{min_cpu_cores: 2, max_cpu_cores: 16}`:    "instance_patterns[0].max_cpu_cores",
		`{min_memory_size: 8, max_memory_size: 4}`: "instance_patterns[0].max_memory_size",
	} {
		for _, name := range []string{"web", "new"} {
			c.refused(ack.NodePool, checked(ackPool(`{name: `+name+`, scaling_group: {instance_patterns: [`+pattern+`]}}`)), message)
		}
	}
	task := ackPool(`{kubernetes_version: "1.32", rolling_policy: {pause_policy: FirstBatch}}`)
	require.Contains(t, c.check(ack.NodePool, task).get("steps_planned"), "upgrade the nodes to 1.32")

	c.ok(ack.NodePool, ackPool(`name: other`))
	c.controlPlaneOnly("1.32")
	c.fails(ack.NodePool, task, "is paused")
	for _, blocked := range []object{task, ackPool(`name: new`), ackPool(`{name: other, scaling_group: {desired_size: 1}}`)} {
		c.refused(ack.NodePool, checked(blocked), "is paused", "cluster_upgrade")
		c.refused(ack.NodePool, blocked, "is paused", "cluster_upgrade")
	}
	c.check(ack.NodePool, ackPool(`name: other`))
	c.check(ack.NodePool, with(task, args(`management_policies: [Observe]`)))
}

func TestTheWayFromAPrivatePoolToResourcePools(t *testing.T) {
	w, _ := withACK(t)
	w.ok(ack.NodePool, ackPool(`scaling_group: {private_pool_options: {match_criteria: Target, id: eap-1}}`))
	move := ackPool(`scaling_group: {private_pool_options: {match_criteria: None}, resource_pool_options: {strategy: PrivatePoolFirst, private_pool_ids: [eap-2]}}`)
	w.refused(ack.NodePool, move, `match_criteria: None and id: ""`)
	w.converge(ack.NodePool, deepMerge(move, args(`scaling_group: {private_pool_options: {id: ""}}`)))
}

func TestSpotSettingsThatDoNotFitDrawAWarning(t *testing.T) {
	w, _ := withACK(t)
	warnings := func(settings string) string {
		return w.check(ack.NodePool, ackPool(`scaling_group: `+settings)).warnings()
	}
	require.Contains(t, warnings(`{spot_strategy: SpotAsPriceGo, instance_charge_type: PrePaid}`), "a PrePaid instance cannot be a spot one")
	require.Contains(t, warnings(`{spot_strategy: SpotWithPriceLimit}`), "spot_price_limit names no price")
	require.NotContains(t, warnings(`{spot_strategy: SpotWithPriceLimit, spot_price_limit: [{instance_type: ecs.a, price_limit: "0.3"}]}`), "spot_")
}
