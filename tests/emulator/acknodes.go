package emulator

import (
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/ack"
)

// ACKInstance is the true state of an ECS instance that is a node, or was one.
type ACKInstance = ack.Instance

// ACKInstances returns the nodes of every cluster, and then the instances that have left one.
func (s *Server) ACKInstances() []ACKInstance {
	return locked(s, func(time.Time) []ACKInstance { return s.ack.Instances() })
}

// ACKNodes returns a cluster's nodes, pool by pool and oldest first.
func (s *Server) ACKNodes(id string) []ACKInstance {
	return slices.DeleteFunc(s.ACKInstances(), func(instance ACKInstance) bool { return instance.Cluster != id })
}

// ACKInstance returns one instance, or the zero value if it never was a node.
func (s *Server) ACKInstance(instanceID string) ACKInstance {
	for _, instance := range s.ACKInstances() {
		if instance.ID == instanceID {
			return instance
		}
	}
	return ACKInstance{}
}
