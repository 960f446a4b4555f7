package kubetest

import (
	"log"
	"net/http"
	"reflect"
	"sync"
	"time"
)

// NodeSet is the Nodes of one owner in a cluster that others may share. It is safe for concurrent use.
type NodeSet struct {
	cluster   *Cluster
	readyTime time.Duration

	mu      sync.Mutex
	members map[string]*member
	stalled bool
}

type member struct {
	Node
	ready bool
	// boot makes the node Ready. It is nil while the node is stalled.
	boot *time.Timer
}

// NewNodeSet returns an empty set whose nodes turn Ready that long after they register.
func (c *Cluster) NewNodeSet(readyTime time.Duration) *NodeSet {
	return &NodeSet{cluster: c, readyTime: readyTime, members: map[string]*member{}}
}

// Sync registers, changes and removes Nodes to match the list. It sends nothing if the list is as before.
func (s *NodeSet) Sync(nodes []Node) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := map[string]bool{}
	for _, node := range nodes {
		wanted[node.Name] = true
		switch m := s.members[node.Name]; {
		case m == nil:
			s.register(node)
		case !reflect.DeepEqual(m.Node, node):
			s.update(m, node)
		}
	}
	for name, m := range s.members {
		if !wanted[name] {
			s.remove(m)
		}
	}
}

// Stall keeps the nodes that register from now on NotReady, until it is switched off.
func (s *NodeSet) Stall(stalled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stalled = stalled
	for _, m := range s.members {
		s.boot(m)
	}
}

// Booting reports whether a node is registered and has not turned Ready yet.
func (s *NodeSet) Booting(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.members[name] != nil && !s.members[name].ready
}

func (s *NodeSet) register(node Node) {
	m := &member{Node: node}
	s.members[node.Name] = m
	status, reply := s.cluster.Do(http.MethodPost, nodesPath, node.document())
	m.logRefusal(status, reply)
	s.boot(m)
}

func (s *NodeSet) boot(m *member) {
	if s.stalled || m.boot != nil {
		return
	}
	m.boot = time.AfterFunc(s.readyTime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.members[m.Name] == m {
			m.ready = true
			s.patchStatus(m, object{"conditions": nodeConditions(true)})
		}
	})
}

func (s *NodeSet) update(m *member, node Node) {
	path := nodesPath + "/" + m.Name
	for {
		status, reply := s.cluster.Do(http.MethodGet, path, nil)
		if status == http.StatusOK {
			status, reply = s.cluster.Do(http.MethodPatch, path, node.patch(m.Node, reply))
		}
		if status != http.StatusConflict {
			m.logRefusal(status, reply)
			break
		}
	}
	m.Node = node
	s.patchStatus(m, node.status())
}

func (s *NodeSet) patchStatus(m *member, status object) {
	m.logRefusal(s.cluster.Do(http.MethodPatch, nodesPath+"/"+m.Name+"/status", object{"status": status}))
}

func (s *NodeSet) remove(m *member) {
	if m.boot != nil {
		m.boot.Stop()
	}
	delete(s.members, m.Name)
	m.logRefusal(s.cluster.Do(http.MethodDelete, nodesPath+"/"+m.Name, nil))
}

// logRefusal tells of a Node that Kubernetes does not take, as for a malformed label.
// A Node that a client deleted is no error, and nor is a cluster that has stopped.
func (m *member) logRefusal(status int, reply object) {
	if status >= http.StatusBadRequest && status != http.StatusNotFound {
		log.Printf("emulator: Kubernetes answered %d for node %s: %v", status, m.Name, reply["message"])
	}
}
