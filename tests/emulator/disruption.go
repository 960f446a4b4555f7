package emulator

import (
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// Disruption is one write's effect on the running nodes of one pool or group.
type Disruption = core.Disruption

func (s *Server) ledgers() []*core.Ledger {
	return []*core.Ledger{&s.gke.Disruptions, &s.compute.Disruptions, &s.onprem.Disruptions, &s.ack.Disruptions}
}

// Disruptions returns what clients' writes have done to running nodes, or will do in a maintenance window.
func (s *Server) Disruptions() []Disruption {
	return locked(s, func(time.Time) []Disruption {
		all := []Disruption{}
		for _, ledger := range s.ledgers() {
			all = append(all, *ledger...)
		}
		return all
	})
}

// ClearDisruptions forgets the disruptions so far.
func (s *Server) ClearDisruptions() {
	s.core.Do(func(time.Time) {
		for _, ledger := range s.ledgers() {
			*ledger = nil
		}
	})
}

func (s *Server) listDisruptions(*http.Request) (any, error) {
	disruptions, nodes := s.Disruptions(), 0
	for _, d := range disruptions {
		nodes += d.Nodes
	}
	return doc.Object{"nodes": nodes, "disruptions": disruptions}, nil
}
