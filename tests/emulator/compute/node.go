package compute

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// Every VM is taken to be this size.
const vmCPUs, vmMemoryMB = 4, 16384

type node struct {
	name string
	// template is the one that the node was made from, whatever the group has now.
	template object
	// placed are the VMs that a test put here, and tenants those of other services.
	placed, tenants []string
	// used marks a node that has ever held a VM.
	used bool
	// addedAt is zero unless addNodes made the node.
	addedAt time.Time
}

func (n *node) instances() []string { return slices.Concat(n.placed, n.tenants) }

func (n *node) empty() bool { return len(n.instances()) == 0 }

func (res *resource) occupied() int {
	return len(slices.DeleteFunc(slices.Clone(res.nodes), (*node).empty))
}

func (res *resource) vmPath(vm string) string { return res.scope() + "/instances/" + vm }

// holdback is how many of size nodes must stay empty: one for each started 20.
func (res *resource) holdback(size int) int {
	if res.doc["maintenancePolicy"] != migrate {
		return 0
	}
	return (size + 19) / 20
}

func (s *Service) grow(g *resource, count int) {
	template := s.template(g)
	for range count {
		g.added++
		g.nodes = append(g.nodes, &node{name: fmt.Sprintf("%.54s-%.8s", g.name, doc.Hash(g.path(), g.added)), template: template})
	}
}

// resize comes as close to size as it can without removing an occupied node.
func (s *Service) resize(g *resource, size int) {
	s.grow(g, size-len(g.nodes))
	for i := len(g.nodes) - 1; i >= 0 && len(g.nodes) > size; i-- {
		if g.nodes[i].empty() {
			g.nodes = slices.Delete(g.nodes, i, i+1)
		}
	}
}

// autoscale brings a group within its limits, some time after an operation.
func (s *Service) autoscale(g *resource, now time.Time) {
	if g.scaleAt.IsZero() || now.Before(g.scaleAt) || mode(g.doc) == "OFF" {
		return
	}
	g.scaleAt = time.Time{}
	size := max(len(g.nodes), doc.Int(g.doc, "autoscalingPolicy.minNodes"))
	if mode(g.doc) == "ON" {
		size = min(size, doc.Int(g.doc, "autoscalingPolicy.maxNodes"))
	}
	s.resize(g, size)
}

// seatTenants frees the seats of VMs that are gone, and puts each new one on the emptiest node.
func (s *Service) seatTenants(g *resource) {
	waiting := s.Tenants(g.project, g.location, g.name)
	for _, n := range g.nodes {
		n.tenants = slices.DeleteFunc(n.tenants, func(vm string) bool { return !slices.Contains(waiting, vm) })
		waiting = slices.DeleteFunc(waiting, func(vm string) bool { return slices.Contains(n.tenants, vm) })
	}
	if len(waiting) > 0 && len(g.nodes) == 0 && mode(g.doc) != "OFF" {
		s.grow(g, min(1, doc.Int(g.doc, "autoscalingPolicy.maxNodes")))
	}
	usable := g.nodes[:len(g.nodes)-g.holdback(len(g.nodes))]
	if len(usable) == 0 {
		return
	}
	for _, vm := range waiting {
		n := slices.MinFunc(usable, func(a, b *node) int { return len(a.instances()) - len(b.instances()) })
		n.tenants, n.used = append(n.tenants, vm), true
	}
}

func (s *Service) addNodes(r *request, g *resource) (effect, error) {
	count := doc.Int(r.body, "additionalNodeCount")
	if mode(g.doc) != "OFF" {
		return nil, invalid("additionalNodeCount", count, "Nodes cannot be added while the autoscaler is %s.", mode(g.doc))
	}
	s.add(g, min(g.rivalNodes, maxNodes-len(g.nodes)), r.Now)
	g.rivalNodes = 0
	if count < 1 || len(g.nodes)+count > maxNodes {
		return nil, invalid("additionalNodeCount", count, "Must be at least 1, and a group holds at most %d nodes.", maxNodes)
	}
	return func(at time.Time) { s.add(g, count, at) }, nil
}

// add is grow for addNodes.
func (s *Service) add(g *resource, count int, at time.Time) {
	first := len(g.nodes)
	s.grow(g, count)
	for _, n := range g.nodes[first:] {
		n.addedAt = at
	}
}

// RaceAddNodes has another client add nodes just before the group's next addNodes.
func (s *Service) RaceAddNodes(id ID, count int) error {
	g, err := s.stored(id)
	if err != nil {
		return err
	}
	if count < 1 {
		return fmt.Errorf("cannot add %d nodes", count)
	}
	g.rivalNodes = count
	return nil
}

// namedNodes returns the nodes that a request lists.
func (res *resource) namedNodes(r *request) ([]*node, error) {
	var nodes []*node
	for _, name := range doc.List[string](r.body, "nodes") {
		i := slices.IndexFunc(res.nodes, func(n *node) bool { return n.name == name })
		if i < 0 || slices.Contains(nodes, res.nodes[i]) {
			return nil, invalid("nodes", name, "The node is not in the group, or is listed twice.")
		}
		nodes = append(nodes, res.nodes[i])
	}
	return nodes, nil
}

func (s *Service) deleteNodes(r *request, g *resource) (effect, error) {
	doomed, err := g.namedNodes(r)
	switch {
	case err != nil:
		return nil, err
	case len(doomed) == 0:
		return nil, missing("nodes")
	case mode(g.doc) == "ON":
		return nil, invalid("nodes", doomed[0].name, "Nodes cannot be deleted while the autoscaler is ON.")
	}
	for _, n := range doomed {
		if !n.empty() {
			return nil, inUse("node", g.scope()+"/nodes/"+n.name, g.vmPath(n.instances()[0]))
		}
	}
	isDoomed := func(n *node) bool { return slices.Contains(doomed, n) }
	left := slices.DeleteFunc(slices.Clone(g.nodes), isDoomed)
	size := len(left)
	spare := len(slices.DeleteFunc(left, func(n *node) bool { return !n.empty() }))
	if spare < g.holdback(size) || g.doc["maintenancePolicy"] == migrate && size < 2 {
		return nil, invalid("nodes", doomed[0].name, "The group would have insufficient holdback: %s needs 2 nodes, and an empty one in every 20.", migrate)
	}
	return func(at time.Time) {
		s.recordRemoval(g, doomed, at, "deleteNodes")
		g.nodes = slices.DeleteFunc(g.nodes, isDoomed)
	}, nil
}

// maintain checks the nodes of a maintenance call, which leaves no trace here.
func maintain(r *request, g *resource) (effect, error) {
	_, err := g.namedNodes(r)
	return func(time.Time) {}, err
}

func (res *resource) sortedNodes() []*node {
	return slices.SortedFunc(slices.Values(res.nodes), func(a, b *node) int { return cmp.Compare(a.name, b.name) })
}

// Nodes returns a group's nodes in the order of listNodes.
func (s *Service) Nodes(id ID) []doc.Object {
	g := s.resources[id]
	if g == nil {
		return nil
	}
	var views []object
	status := s.Get(id)["status"]
	for _, n := range g.sortedNodes() {
		nodeType, vms := cmp.Or(doc.String(n.template, "nodeType"), flexibleType), n.instances()
		view := object{
			"name": n.name, "status": status, "nodeType": nodeType, "serverId": doc.Hash(n.name)[:32],
			"totalResources":    capacity(nodeType),
			"consumedResources": object{"guestCpus": vmCPUs * len(vms), "memoryMb": vmMemoryMB * len(vms), "localSsdGb": 0},
		}
		for _, key := range []string{"serverBinding", "cpuOvercommitType", "accelerators", "disks"} {
			doc.Set(view, key, n.template[key])
		}
		var links, usage []any
		for _, vm := range vms {
			link := gapi.ComputeRoot + g.vmPath(vm)
			links = append(links, link)
			usage = append(usage, object{"instance": link, "consumptionInfo": object{"guestCpus": vmCPUs, "memoryMb": vmMemoryMB}})
		}
		doc.Set(view, "instances", links)
		doc.Set(view, "instanceConsumptionData", usage)
		views = append(views, doc.Clone(view))
	}
	return views
}

func (s *Service) listNodes(r *request) (any, error) {
	if _, err := s.find(r.id); err != nil {
		return nil, err
	}
	reply, err := r.page("NodeGroupNode", s.Nodes(r.id))
	if err != nil {
		return nil, err
	}
	reply["kind"] = "compute#nodeGroupsListNodes"
	return reply, nil
}

// PlaceVM starts a VM on the node at this index of Nodes.
func (s *Service) PlaceVM(id ID, index int, vm string) error {
	g, err := s.stored(id)
	if err != nil {
		return err
	}
	if index < 0 || index >= len(g.nodes) || vm == "" {
		return fmt.Errorf("cannot place VM %q on node %d of %d", vm, index, len(g.nodes))
	}
	n := g.sortedNodes()[index]
	n.placed, n.used = append(n.placed, vm), true
	return nil
}

// SetSize resizes a group as the autoscaler would.
func (s *Service) SetSize(id ID, size int) error {
	g, err := s.stored(id)
	if err != nil {
		return err
	}
	occupied := g.occupied()
	if size < occupied || size > maxNodes {
		return fmt.Errorf("the size of %s must be between its %d occupied nodes and %d", id.path(), occupied, maxNodes)
	}
	s.resize(g, size)
	return nil
}
