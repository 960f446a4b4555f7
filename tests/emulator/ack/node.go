package ack

import (
	"maps"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	versionKey = "kubernetes_version"
	chargeKey  = "instance_charge_type"
)

// upgradable gives the pool's field for each member of UpgradeClusterNodepool but the version.
var upgradable = map[string]string{
	"image_id": "scaling_group.image_id", "runtime_type": "kubernetes_config.runtime", "runtime_version": "kubernetes_config.runtime_version",
}

// setup is what a node keeps from its pool when the pool changes: the version, the billing and the keys of upgradable.
type setup map[string]string

// node is one instance of a pool. It is running unless it failed to join.
type node struct {
	machine
	// name is the one that Kubernetes knows.
	name, password                  string
	failed, unschedulable, attached bool
	setup                           setup
	// labels and taints are the pool's as they last reached the node.
	labels, taints []object
	// config holds a node_config, likewise.
	config object
}

// RemovedNode is a node that a client's write took out of its cluster.
type RemovedNode struct {
	ID, Pool string
	// Drained is false if its pods were stopped without an eviction. Released is false if it is still billed.
	Drained, Released bool
}

// removal is how nodes leave.
type removal struct {
	cause          string
	drain, release bool
	// named is true if the client chose the nodes. Only then is an attached one released.
	named bool
}

func setupOf(document object) setup {
	result := setup{
		versionKey: strings.TrimPrefix(doc.String(kubelet(doc.Clone(document)), "version"), "v"),
		chargeKey:  doc.String(document, "scaling_group."+chargeKey),
	}
	for key, path := range upgradable {
		result[key] = doc.String(document, path)
	}
	return result
}

func evicting(taints []object) []string {
	var found []string
	for _, taint := range taints {
		if taint["effect"] == "NoExecute" {
			found = append(found, doc.String(taint, "key")+"="+doc.String(taint, "value"))
		}
	}
	return found
}

func only(nodes []*node, keep func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !keep(n) })
}

func countRunning(nodes []*node) int {
	return len(only(nodes, func(n *node) bool { return !n.failed }))
}

func (p *pool) newNode() *node {
	created, _ := time.Parse(time.RFC3339, doc.String(p.doc, "nodepool_info.updated")) // A test may have stored any text.
	m := machine{
		id: "i-" + aliapi.Hex(20), address: newAddress(), instanceName: p.workerName(), created: created,
		instanceType: instanceType(p.doc), spotStrategy: doc.String(p.doc, "scaling_group.spot_strategy"),
	}
	n := &node{
		machine: m, name: p.nodeName(m.address), setup: setupOf(p.doc),
		// The option has no effect on an autoscaled pool.
		unschedulable: doc.Bool(p.doc, "kubernetes_config.unschedulable") && !doc.Bool(p.doc, autoscaled),
	}
	n.takeSettings(p.doc)
	return n
}

// nodeName is the region and a private address, as in ACK's default naming.
func (p *pool) nodeName(address string) string {
	return doc.String(p.doc, "nodepool_info.region_id") + "." + address
}

func (p *pool) workerName() string { return "worker-k8s-for-cs-" + p.clusterID }

// takeSettings gives a node what it reads from its pool when it is set up.
func (n *node) takeSettings(document object) {
	n.labels, n.taints = copyList(document, poolLabels), copyList(document, taints)
	n.config = doc.Clone(object{"node_config": document["node_config"]})
}

// copyList keeps a later edit of the pool from reaching a node.
func copyList(document object, path string) []object {
	return doc.List[object](doc.Clone(object{"list": doc.Get(document, path)}), "list")
}

// grow makes the nodes that the status counts and the pool lacks.
func (p *pool) grow() []*node {
	had := len(p.nodes)
	for range doc.Int(p.doc, totalNodes) - had {
		p.nodes = append(p.nodes, p.newNode())
	}
	return slices.Clone(p.nodes[had:])
}

// surplus returns the nodes that the status no longer counts. Running ones go first, which is hardest on a client,
// and attached ones last.
func (p *pool) surplus() []*node {
	order := append(only(p.nodes, func(n *node) bool { return n.failed }), only(p.nodes, func(n *node) bool { return !n.failed })...)
	order = append(only(order, func(n *node) bool { return n.attached }), only(order, func(n *node) bool { return !n.attached })...)
	return order[min(max(doc.Int(p.doc, totalNodes), 0), len(order)):]
}

func (p *pool) forget(gone []*node) {
	p.nodes = only(p.nodes, func(n *node) bool { return !slices.Contains(gone, n) })
}

func (p *pool) recount() {
	up := countRunning(p.nodes)
	countNodes(p.doc, len(p.nodes))
	doc.Patch(doc.Child(p.doc, "status"), object{"healthy_nodes": up, "serving_nodes": up, "failed_nodes": len(p.nodes) - up})
}

// addNodes is grow for a client's write, where nodes can fail to join.
func (s *Service) addNodes(p *pool) []*node {
	added := p.grow()
	s.join(p, added)
	return added
}

// join decides which of a pool's new nodes fail, and counts them.
func (s *Service) join(p *pool, added []*node) {
	for _, n := range added {
		if n.failed = slices.Contains(s.quirks.UnjoinableInstances, n.id); !n.failed && s.quirks.FailingNodes > 0 {
			n.failed = true
			s.quirks.FailingNodes--
		}
	}
	if len(added) > 0 {
		p.recount()
	}
}

// dropNodes takes nodes out for a client's write. Subscription nodes are never released.
func (s *Service) dropNodes(c *cluster, p *pool, gone []*node, how removal) {
	if len(gone) == 0 {
		return
	}
	s.disrupt(c, p, core.Removed, gone, how.cause)
	for _, n := range gone {
		n.released = how.release && n.setup[chargeKey] != "PrePaid" && (how.named || !n.attached)
		s.removed[c.id] = append(s.removed[c.id], RemovedNode{ID: n.id, Pool: p.id, Drained: how.drain, Released: n.released})
	}
	s.departed = append(s.departed, gone...)
	p.forget(gone)
	p.recount()
}

// followEdit brings the nodes in line with what a test changed. Counts that it set stay as they are.
func (p *pool) followEdit(before object) {
	if doc.Has(p.doc, desiredSize) && changed(before, p.doc, desiredSize) {
		edited := doc.Clone(doc.Child(p.doc, "status"))
		countNodes(p.doc, doc.Int(p.doc, desiredSize))
		for key, value := range edited {
			if !doc.Equal(value, doc.Get(before, "status."+key)) {
				doc.Set(p.doc, "status."+key, value)
			}
		}
	}
	p.forget(p.surplus())
	p.grow()
	old, current, retainted := setupOf(before), setupOf(p.doc), changed(before, p.doc, taints)
	maps.DeleteFunc(current, func(key, value string) bool { return old[key] == value })
	for i, n := range p.nodes {
		n.failed = i >= len(p.nodes)-doc.Int(p.doc, failedNodes)
		maps.Copy(n.setup, current)
		if changed(before, p.doc, "node_config") {
			n.config = doc.Clone(object{"node_config": p.doc["node_config"]})
		}
		if retainted {
			n.taints = copyList(p.doc, taints)
		}
		if changed(before, p.doc, poolLabels) {
			n.labels = copyList(p.doc, poolLabels)
		}
	}
}

// nodeResults is the task_result of a task that added the nodes.
func nodeResults(nodes []*node) []object {
	var results []object
	for _, n := range nodes {
		result := object{"data": n.id, "status": "success"}
		if n.failed {
			result["status"] = "failed"
		}
		results = append(results, result)
	}
	return results
}
