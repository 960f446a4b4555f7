package ack

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/kubetest"
)

// gigabytesPerCPU is by the first letter of an instance family. Others have 4.
var gigabytesPerCPU = map[string]int{"c": 2, "r": 8}

// Nodes returns the instances that have joined Kubernetes.
func (s *Service) Nodes() []kubetest.Node {
	var nodes []kubetest.Node
	for _, c := range s.clusters {
		if state := c.state(); state == "initial" || state == "failed" {
			continue
		}
		for _, p := range c.pools {
			for _, n := range p.nodes {
				if !n.failed && doc.String(p.doc, "status.state") != "failed" {
					nodes = append(nodes, c.kubeNode(p, n))
				}
			}
		}
	}
	return nodes
}

// Busy reports whether a task runs, so that Nodes may change with time alone.
func (s *Service) Busy() bool { return slices.ContainsFunc(s.tasks, (*task).running) }

func (c *cluster) kubeNode(p *pool, n *node) kubetest.Node {
	region := doc.String(c.doc, "region_id")
	cpus, memory := instanceSize(n.instanceType)
	node := kubetest.Node{
		Name: n.name, ProviderID: region + "." + n.id, Version: n.setup[versionKey], Unschedulable: n.unschedulable,
		Region: region, Zone: cmp.Or(doc.String(c.doc, "zone_id"), region+"-a"), MachineType: n.instanceType, OS: "linux", Arch: "amd64",
		CPUs: cpus, MemoryGiB: memory, Pods: cmp.Or(doc.Int(n.config, kubeletConfig+".maxPods"), 110),
		Runtime: n.setup["runtime_type"] + "://" + n.setup["runtime_version"], OSImage: cmp.Or(findImage(n.setup["image_id"]).name, n.setup["image_id"]),
		Labels: map[string]string{
			clusterTag: c.id, "alibabacloud.com/nodepool-id": p.id, "node.alibabacloud.com/nodepool-id": p.id,
			"alibabacloud.com/ecs-instance-id": n.id, "node.alibabacloud.com/instance-charge-type": n.setup[chargeKey],
		},
	}
	for _, label := range n.labels {
		node.Labels[doc.String(label, "key")] = doc.String(label, "value")
	}
	for _, taint := range n.taints {
		node.Taints = append(node.Taints, kubetest.Taint{
			Key: doc.String(taint, "key"), Value: doc.String(taint, "value"), Effect: doc.String(taint, "effect"),
		})
	}
	return node
}

// instanceSize reads a name such as ecs.g7.2xlarge. Any size below xlarge has 2 CPUs.
func instanceSize(instanceType string) (cpus, gigabytes int) {
	family, size, _ := strings.Cut(strings.TrimPrefix(instanceType, "ecs."), ".")
	cpus = 2
	if factor, found := strings.CutSuffix(size, "xlarge"); found {
		n, _ := strconv.Atoi(factor)
		cpus = 4 * max(n, 1)
	}
	return cpus, cpus * cmp.Or(gigabytesPerCPU[fmt.Sprintf("%.1s", family)], 4)
}
