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
	"cloudkube/clusters/tests/emulator/schema"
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
	// now is the time that the state has reached.
	now time.Time
	// requestTypes is the API's schema with the fields that AddUnknownField added, or nil.
	requestTypes *schema.Schema
	// created makes ids and addresses differ between clusters.
	created int
	// controlPlane holds, by path, the values that lead to a real API server.
	controlPlane map[string]string
	vmNames      map[vm]string
}

// New returns a service with no clusters.
func New(operationTime time.Duration, authenticate func(*core.Call) error) *Service {
	return &Service{operationTime: operationTime, authenticate: authenticate, clusters: map[ID]*cluster{}, vmNames: map[vm]string{}}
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
	clear(s.vmNames)
	s.operations, s.missingZones, s.requestTypes = nil, nil, nil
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
	s.clusters[id] = newCluster(id, doc.Clone(document))
	return nil
}

// Edit changes a cluster outside the API, without validation.
func (s *Service) Edit(id ID, edit func(object)) error {
	if err := s.requireCluster(id); err != nil {
		return err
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
				c.resetSize(doc.String(pool, "name"))
			}
		}
		return nil
	})
}

// EditPool is Edit for one pool.
func (s *Service) EditPool(id ID, pool string, edit func(object)) error {
	if err := s.requirePool(id, pool); err != nil {
		return err
	}
	return s.Edit(id, func(document object) { edit(findPool(document, pool)) })
}

func (s *Service) requireCluster(id ID) error {
	if s.clusters[id] == nil {
		return fmt.Errorf("no cluster %s", id.path())
	}
	return nil
}

func (s *Service) requirePool(id ID, pool string) error {
	if c := s.clusters[id]; c == nil || findPool(c.doc, pool) == nil {
		return fmt.Errorf("no node pool %s/nodePools/%s", id.path(), pool)
	}
	return nil
}

// StartOperation starts an operation that changes nothing and lasts for d.
func (s *Service) StartOperation(id ID, operationType string, now time.Time, d time.Duration) error {
	if err := s.requireCluster(id); err != nil {
		return err
	}
	return s.startIdle(&operation{kind: operationType, cluster: id}, now, d)
}

// StartPoolOperation is StartOperation for one pool.
func (s *Service) StartPoolOperation(id ID, pool, operationType string, now time.Time, d time.Duration) error {
	if err := s.requirePool(id, pool); err != nil {
		return err
	}
	return s.startIdle(&operation{kind: operationType, cluster: id, pool: pool}, now, d)
}

func (s *Service) startIdle(op *operation, now time.Time, d time.Duration) error {
	if known := types().Types["Operation"]["operationType"].Enum; !slices.Contains(known, op.kind) {
		return fmt.Errorf("unknown operation type %q: use one of %v", op.kind, known[1:])
	}
	s.start(op, now, d)
	return nil
}

// SetMissingZones sets the zones that cluster lists cannot reach.
func (s *Service) SetMissingZones(zones []string) { s.missingZones = slices.Clone(zones) }
