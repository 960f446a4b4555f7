// Package ack emulates Alibaba's Container Service for Kubernetes, API version 2015-12-15.
package ack

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"cloudkube/clusters/tests/emulator/aliauth"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/kubetest"
)

// Region is where AddCluster puts a cluster.
const Region = "cn-hangzhou"

type object = doc.Object

// Service holds the clusters and tasks of every region. It implements core.API.
type Service struct {
	Disruptions core.Ledger
	// Booting, if set, reports whether Kubernetes has the named node as NotReady.
	Booting func(node string) bool

	ram      *aliauth.Service
	taskTime time.Duration
	kube     *kubetest.Cluster
	// readyTime is how long a new Deployment stays unready.
	readyTime time.Duration
	authority func() *kubetest.Authority

	clusters  []*cluster
	tasks     []*task
	leftovers map[string][]string
	removed   map[string][]RemovedNode
	// departed are the instances that have left a cluster and joined no other.
	departed []*node
	// grants are by uid.
	grants map[string][]Grant

	quirks Quirks
	// staleList is what DescribeClustersV1 shows under Quirks.StaleList.
	staleList []object
}

// New returns a service with no clusters. Kube may be nil.
func New(ram *aliauth.Service, taskTime time.Duration, kube *kubetest.Cluster, readyTime time.Duration) *Service {
	s := &Service{
		ram: ram, taskTime: taskTime, kube: kube, readyTime: readyTime,
		leftovers: map[string][]string{}, removed: map[string][]RemovedNode{}, grants: map[string][]Grant{},
	}
	s.authority = sync.OnceValue(func() *kubetest.Authority {
		if kube == nil {
			return kubetest.NewAuthority()
		}
		return kube.Authority
	})
	return s
}

// Reset implements core.API.
func (s *Service) Reset() {
	for len(s.clusters) > 0 {
		_ = s.remove(s.clusters[0]) // Kubernetes may have been stopped first.
	}
	s.tasks, s.quirks, s.staleList, s.departed = nil, Quirks{}, nil, nil
	clear(s.grants)
	clear(s.leftovers)
	clear(s.removed)
}

// AddCluster adds a running cluster of the owner's, old enough to be upgraded.
func (s *Service) AddCluster(name string, now time.Time) (string, error) {
	c, err := s.newCluster(doc.Clone(object{
		"name": name, "region_id": Region, "cluster_spec": "ack.pro.small", "kubernetes_version": "1.32.1-aliyun.1",
		"vpcid": "vpc-emulator", "vswitch_ids": []string{"vsw-emulator"}, "endpoint_public_access": true,
		"addons": []object{{"name": terway}}, "pod_vswitch_ids": []string{"vsw-emulator"},
	}), aliauth.Owner, now)
	if err != nil {
		return "", err
	}
	s.clusters = append(s.clusters, c)
	return c.id, s.deployBundled(c)
}

// Cluster returns what DescribeClusterDetail would, or nil.
func (s *Service) Cluster(id string) doc.Object {
	if c := s.find(id); c != nil {
		return c.view()
	}
	return nil
}

// Clusters returns the detail of every cluster.
func (s *Service) Clusters() []doc.Object {
	var views []object
	for _, c := range s.clusters {
		views = append(views, c.view())
	}
	return views
}

// EditCluster changes a cluster outside the API, without validation.
func (s *Service) EditCluster(id string, edit func(doc.Object)) error {
	c := s.find(id)
	if c == nil {
		return clusterNotFound(id)
	}
	edit(c.doc)
	c.doc = doc.Clone(c.doc)
	return nil
}

// Addon returns an add-on's true state, or nil.
func (s *Service) Addon(id, name string) doc.Object {
	if c := s.find(id); c != nil && c.addons[name] != nil {
		return c.addonView(name)
	}
	return nil
}

// PutAddon installs or replaces an add-on outside the API, without validation.
func (s *Service) PutAddon(id, name, version, config string) error {
	c := s.find(id)
	if c == nil {
		return clusterNotFound(id)
	}
	if version = cmp.Or(version, findEntry(name).latest(c.version())); version == "" {
		return fmt.Errorf("add-on %q is not in the catalogue, so it needs a version", name)
	}
	c.putAddon(name, &addon{version: version, config: config})
	return s.deploy(name, version, 0)
}

// EditAddon changes an add-on's version, config or state outside the API, without validation.
func (s *Service) EditAddon(id, name string, edit func(doc.Object)) error {
	c := s.find(id)
	if c == nil {
		return clusterNotFound(id)
	}
	if err := c.installed(name); err != nil {
		return err
	}
	a := c.addons[name]
	view := object{"version": a.version, "config": a.config, "state": cmp.Or(a.state, "active")}
	edit(view)
	*a = addon{version: doc.String(view, "version"), config: doc.String(view, "config"), state: doc.String(view, "state")}
	return nil
}

// Pools returns what DescribeClusterNodePools would.
func (s *Service) Pools(id string) []doc.Object {
	if c := s.find(id); c != nil {
		return s.poolViews(c, "")
	}
	return nil
}

func (s *Service) findPool(id, poolID string) (*pool, error) {
	c := s.find(id)
	if c == nil {
		return nil, clusterNotFound(id)
	}
	return c.findPool(poolID)
}

// EditPool changes a pool and its nodes outside the API, without validation.
func (s *Service) EditPool(id, poolID string, edit func(doc.Object)) error {
	p, err := s.findPool(id, poolID)
	if err != nil {
		return err
	}
	before := doc.Clone(p.doc)
	edit(p.doc)
	p.doc = doc.Clone(p.doc)
	p.followEdit(before)
	return nil
}

// PoolPassword returns the login password that a pool gives new nodes.
func (s *Service) PoolPassword(id, poolID string) (string, error) {
	p, err := s.findPool(id, poolID)
	if err != nil {
		return "", err
	}
	return p.password, nil
}

// RemovedNodes returns the nodes that clients' writes took out of a cluster, which may be gone.
func (s *Service) RemovedNodes(id string) []RemovedNode { return slices.Clone(s.removed[id]) }

// Restarts returns how often clients' writes restarted a cluster's control plane.
func (s *Service) Restarts(id string) int {
	if c := s.find(id); c != nil {
		return c.restarts
	}
	return 0
}

// Leftovers returns the types of the resources that outlived a deleted cluster.
func (s *Service) Leftovers(id string) []string { return slices.Clone(s.leftovers[id]) }
