// Package gke emulates the container/v1 API, and the Compute instance groups
// that tell a pool's real size.
package gke

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

type object = doc.Object

// Service holds the clusters and operations of every project. It implements core.API.
type Service struct {
	Disruptions core.Ledger

	operationTime time.Duration
	authenticate  func(*core.Call) error

	clusters     map[ID]*cluster
	operations   []*operation
	missingZones []string
	// created makes ids and addresses differ between clusters.
	created int
	// controlPlane holds, by path, the values that lead to a real API server.
	controlPlane map[string]string
}

// New returns a service with no clusters.
func New(operationTime time.Duration, authenticate func(*core.Call) error) *Service {
	return &Service{operationTime: operationTime, authenticate: authenticate, clusters: map[ID]*cluster{}}
}

// SetControlPlane makes every cluster report this API server's addresses and CA.
func (s *Service) SetControlPlane(public, private string, caPEM []byte) {
	s.controlPlane = map[string]string{
		"endpoint": public, publicAddress: public, ipEndpoints + ".publicEndpoint": public,
		"privateClusterConfig.privateEndpoint": private, ipEndpoints + ".privateEndpoint": private,
		"masterAuth.clusterCaCertificate": base64.StdEncoding.EncodeToString(caPEM),
	}
}

// Reset implements core.API.
func (s *Service) Reset() {
	clear(s.clusters)
	s.operations, s.missingZones = nil, nil
}

// Cluster returns what a GET would, or nil.
func (s *Service) Cluster(id ID) doc.Object {
	if c := s.clusters[id]; c != nil {
		return s.view(c)
	}
	return nil
}

// NodePool returns what a GET would, or nil.
func (s *Service) NodePool(id ID, name string) doc.Object { return findPool(s.Cluster(id), name) }

// Put stores a cluster document unchanged.
func (s *Service) Put(project, location string, document object) error {
	id := ID{project, location, doc.String(document, "name")}
	if id.Name == "" {
		return errors.New("the cluster document has no name")
	}
	s.clusters[id] = &cluster{ID: id, doc: doc.Clone(document), sizes: map[string]int{}}
	return nil
}

// Edit changes a cluster outside the API, without validation.
func (s *Service) Edit(id ID, edit func(object)) error {
	if s.clusters[id] == nil {
		return fmt.Errorf("no cluster %s", id.path())
	}
	return s.commit(id, func(c *cluster) error {
		before := doc.Clone(c.doc)
		edit(c.doc)
		c.doc = doc.Clone(c.doc)
		c.followEndpointEdit(before)
		for _, pool := range c.pools() {
			old := findPool(before, doc.String(pool, "name"))
			if old == nil {
				c.defaultPool(pool)
				continue
			}
			followDiskEdit(doc.Child(old, "config"), doc.Child(pool, "config"))
			if !doc.Equal(old["locations"], pool["locations"]) {
				c.placeGroups(pool)
			}
			if !doc.Equal(old["initialNodeCount"], pool["initialNodeCount"]) {
				delete(c.sizes, doc.String(pool, "name"))
			}
		}
		return nil
	})
}

// SetPoolSize changes a pool's instance groups alone.
func (s *Service) SetPoolSize(id ID, pool string, perZone int) error {
	if s.NodePool(id, pool) == nil {
		return fmt.Errorf("no node pool %s/nodePools/%s", id.path(), pool)
	}
	if perZone < 0 {
		return errors.New("a pool's size cannot be negative")
	}
	return s.commit(id, func(c *cluster) error {
		c.sizes[pool] = perZone
		return nil
	})
}

// StartOperation starts an operation that changes nothing and lasts for d.
func (s *Service) StartOperation(id ID, operationType string, now time.Time, d time.Duration) error {
	if s.clusters[id] == nil {
		return fmt.Errorf("no cluster %s", id.path())
	}
	if known := types().Types["Operation"]["operationType"].Enum; !slices.Contains(known, operationType) {
		return fmt.Errorf("unknown operation type %q: use one of %v", operationType, known[1:])
	}
	s.start(&operation{kind: operationType, cluster: id}, now, d)
	return nil
}

// SetMissingZones sets the zones that cluster lists cannot reach.
func (s *Service) SetMissingZones(zones []string) { s.missingZones = slices.Clone(zones) }
