package gke

import (
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
)

const archTaint = "kubernetes.io/arch"

// addResourceLabels writes the labels that GKE keeps on a pool's VMs.
func addResourceLabels(pool object) {
	config := doc.Child(pool, "config")
	labels, model := doc.Ensure(config, "resourceLabels"), "on-demand"
	switch {
	case doc.Bool(config, "spot"):
		model = "spot"
	case doc.Bool(config, "preemptible"):
		model = "preemptible"
	case doc.Bool(config, "flexStart"):
		model = "flex-start"
	}
	labels["goog-gke-node-pool-provisioning-model"] = model
	if accelerator := acceleratorType(config); accelerator != "" {
		labels["goog-gke-accelerator-type"] = accelerator
	}
	if hasTPUs(config) {
		kind := "single-host"
		if doc.Has(pool, "placementPolicy.tpuTopology") {
			kind = "multi-host"
		}
		labels["goog-gke-tpu-node-pool-type"] = kind
	}
}

// addTaints writes the taints, and the one node label, that keep ordinary pods off special nodes.
func addTaints(pool object) {
	config := doc.Child(pool, "config")
	if slices.Contains(armFamilies, machineFamily(config)) && doc.String(config, "taintConfig.architectureTaintBehavior") != "NONE" {
		addTaint(config, archTaint, "arm64")
	}
	if hasGPUs(config) {
		addTaint(config, "nvidia.com/gpu", "present")
	}
	if hasTPUs(config) {
		addTaint(config, "google.com/tpu", "present")
	}
	if windows(config) {
		addTaint(config, "node.kubernetes.io/os", "windows")
	}
	if queued(pool) {
		addTaint(config, "cloud.google.com/gke-queued", "true")
	}
	if doc.String(config, "sandboxConfig.type") == "GVISOR" {
		addTaint(config, "sandbox.gke.io/runtime", "gvisor")
		doc.Ensure(config, "labels")["sandbox.gke.io/runtime"] = "gvisor"
	}
}

func addTaint(config object, key, value string) {
	taints := doc.List[object](config, "taints")
	if !slices.ContainsFunc(taints, func(taint object) bool { return taint["key"] == key }) {
		doc.Set(config, "taints", slices.Insert(taints, 0, object{"key": key, "value": value, "effect": "NO_SCHEDULE"}))
	}
}
