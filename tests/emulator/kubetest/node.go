package kubetest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

const nodesPath = "/api/v1/nodes"

// Node is a VM as its cloud describes it.
type Node struct {
	Name, ProviderID, Version           string
	Region, Zone, MachineType, OS, Arch string
	CPUs, MemoryGiB, Pods               int
	// Runtime, such as containerd://1.6.36, and OSImage may be empty.
	Runtime, OSImage string
	// Labels are the cloud's and the pool's. Those of Kubernetes follow from the fields above.
	Labels map[string]string
	Taints []Taint
	// Unschedulable counts only when the node registers.
	Unschedulable bool
}

// Taint has Kubernetes' spelling of the effect, such as NoSchedule.
type Taint struct{ Key, Value, Effect string }

func (t Taint) document() object { return object{"key": t.Key, "value": t.Value, "effect": t.Effect} }

func (n Node) labels() map[string]string {
	labels := map[string]string{
		"kubernetes.io/hostname": n.Name, "kubernetes.io/os": n.OS, "kubernetes.io/arch": n.Arch,
		"node.kubernetes.io/instance-type": n.MachineType,
		"topology.kubernetes.io/region":    n.Region, "topology.kubernetes.io/zone": n.Zone,
	}
	maps.Copy(labels, n.Labels)
	return labels
}

// document is the Node that a kubelet registers. It has no address, so the API server never dials it.
func (n Node) document() object {
	status := n.status()
	status["conditions"] = nodeConditions(false)
	return object{
		"metadata": object{"name": n.Name, "labels": n.labels()},
		"spec":     object{"providerID": n.ProviderID, "unschedulable": n.Unschedulable, "taints": changeTaints(nil, nil, n.Taints)},
		"status":   status,
	}
}

func (n Node) status() object {
	resources := func(percent int) object {
		return object{
			"cpu": fmt.Sprintf("%dm", n.CPUs*1000*percent/100), "memory": fmt.Sprintf("%dMi", n.MemoryGiB*1024*percent/100),
			"ephemeral-storage": fmt.Sprintf("%dGi", percent), "pods": strconv.Itoa(n.Pods),
		}
	}
	return object{
		"capacity": resources(100), "allocatable": resources(90),
		"nodeInfo": object{
			"kubeletVersion": "v" + n.Version, "containerRuntimeVersion": n.Runtime, "osImage": n.OSImage,
			"operatingSystem": n.OS, "architecture": n.Arch,
		},
	}
}

func nodeConditions(ready bool) []object {
	now := time.Now()
	c := condition("Ready", ready, now)
	c["lastHeartbeatTime"], c["reason"] = timestamp(now), "KubeletNotReady"
	if ready {
		c["reason"] = "KubeletReady"
	}
	return []object{c}
}

// patch holds only what the cloud changed, so that what clients did to the live Node stays.
func (n Node) patch(before Node, live object) object {
	old, wanted, labels := before.labels(), n.labels(), object{}
	for key := range old {
		if _, kept := wanted[key]; !kept {
			labels[key] = nil
		}
	}
	for key, value := range wanted {
		if previous, had := old[key]; !had || previous != value {
			labels[key] = value
		}
	}
	return object{
		"metadata": object{"resourceVersion": doc.Get(live, "metadata.resourceVersion"), "labels": labels},
		"spec":     object{"taints": changeTaints(doc.List[object](live, "spec.taints"), before.Taints, n.Taints)},
	}
}

func changeTaints(live []object, before, after []Taint) []object {
	remove := func(t Taint) {
		live = slices.DeleteFunc(live, func(other object) bool { return other["key"] == t.Key && other["effect"] == t.Effect })
	}
	for _, t := range before {
		if !slices.Contains(after, t) {
			remove(t)
		}
	}
	for _, t := range after {
		if !slices.Contains(before, t) {
			remove(t) // A key and an effect may appear once.
			live = append(live, t.document())
		}
	}
	return live
}
