package ack

import (
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

// settleAutoCluster adds to a new cluster's request what auto mode brings with it.
func (c *cluster) settleAutoCluster(body object) error {
	if !doc.Bool(body, autoMode) {
		return nil
	}
	if c.basic() {
		return aliapi.Invalid("auto_mode needs a Pro cluster_spec.")
	}
	if !doc.Has(body, "operation_policy.cluster_auto_upgrade") {
		doc.Set(c.doc, "operation_policy.cluster_auto_upgrade", object{"enabled": true, "channel": "stable"})
	}
	addons := doc.List[object](body, "addons")
	if !slices.ContainsFunc(addons, func(a object) bool { return slices.Contains([]any{terway, flannel, "flannel"}, a["name"]) }) {
		doc.Set(body, "addons", append(addons, object{"name": terway}))
	}
	doc.Default(body, object{"nodepools": []object{{
		"nodepool_info": object{"name": "default-nodepool", "is_default": true}, "auto_mode": object{"enable": true},
		"scaling_group": object{"vswitch_ids": c.doc["vswitch_ids"]},
	}}})
	return nil
}

// settleAutoPool adds to a new pool's request what auto mode brings with it.
func (c *cluster) settleAutoPool(body object) error {
	if !doc.Bool(body, autoMode) {
		return nil
	}
	if !doc.Bool(c.doc, autoMode) {
		return aliapi.Invalid("A node pool's auto_mode needs a cluster in auto mode.")
	}
	doc.Default(body, object{
		autoscaled: true, maxInstances: 50, imageType: containerOS, "scaling_group.instance_charge_type": "PostPaid",
		"management.enable": true, "management.drift_enabled": true,
	})
	if !doc.Has(body, instanceTypes) {
		doc.Default(body, object{instancePatterns: []object{{"min_cpu_cores": 4, "max_cpu_cores": 16, "instance_family_level": "EnterpriseLevel"}}})
	}
	return nil
}
