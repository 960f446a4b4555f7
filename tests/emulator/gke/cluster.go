package gke

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// cluster is the stored state. Statuses that operations cause are added by view.
type cluster struct {
	ID
	doc object
	// sizes holds nodes per zone for the pools whose size is not initialNodeCount.
	sizes map[string]int
	// zoneSizes overrides sizes for single zones.
	zoneSizes map[group]int
	// followsGcfs names the pools whose gcfsConfig is a copy of the cluster's.
	followsGcfs []string
	// outdated names the pools whose nodes predate a change that recreates nodes.
	outdated []string
	// policyOnNodes stays set after network policy is turned off, until no pool is outdated.
	policyOnNodes bool
	rotatingIP    bool
	// migrating is set while a new datapath waits for outdated pools.
	migrating bool
	// endpointSubnetwork is kept here while the IP endpoints are off and do not show it.
	endpointSubnetwork string
	soak               soak
	// upgrades are those of the control plane and the pools, oldest first.
	upgrades []*upgrade
	// now is the time of the change being made.
	now time.Time
}

func newCluster(id ID, document object) *cluster {
	return &cluster{ID: id, doc: document, sizes: map[string]int{}, zoneSizes: map[group]int{}}
}

// mutation changes a copy of a cluster. It runs twice: to validate the request,
// and on the then current state when the operation ends.
type mutation func(*cluster) error

// draft returns a copy to change at the given time.
func (c *cluster) draft(now time.Time) *cluster {
	clone := *c
	clone.now, clone.zoneSizes, clone.followsGcfs = now, maps.Clone(c.zoneSizes), slices.Clone(c.followsGcfs)
	clone.doc, clone.sizes, clone.outdated = doc.Clone(c.doc), maps.Clone(c.sizes), slices.Clone(c.outdated)
	clone.upgrades = slices.Clone(c.upgrades)
	return &clone
}

func (c *cluster) pools() []object { return doc.List[object](c.doc, "nodePools") }

func (c *cluster) poolNames() []string {
	var names []string
	for _, pool := range c.pools() {
		names = append(names, doc.String(pool, "name"))
	}
	return names
}

func (c *cluster) autopilot() bool { return doc.Bool(c.doc, "autopilot.enabled") }

func findPool(document object, name string) object {
	for _, pool := range doc.List[object](document, "nodePools") {
		if pool["name"] == name {
			return pool
		}
	}
	return nil
}

// commit stores the result of a mutation, unless it fails.
func (s *Service) commit(id ID, change mutation) error {
	before := s.clusters[id]
	if before == nil {
		return clusterNotFound(id)
	}
	after := before.draft(s.now)
	if err := change(after); err != nil {
		return err
	}
	after.settle(before.doc)
	s.clusters[id] = after
	return nil
}

// settle brings mirrors and hashes in line with a change from before.
func (c *cluster) settle(before object) {
	names := c.poolNames()
	c.forgetLostGroups()
	c.followsGcfs = without(c.followsGcfs, without(c.followsGcfs, names))
	c.outdated = without(c.outdated, without(c.outdated, names))
	c.upgrades = slices.DeleteFunc(c.upgrades, func(u *upgrade) bool { return u.pool != "" && !slices.Contains(names, u.pool) })
	c.policyOnNodes = c.policyOnNodes && len(c.outdated) > 0
	c.settleDatapath()
	c.fillExclusionEnds()
	c.mirrorPools()
	types().OmitZeros("Cluster", c.doc)
	if len(doc.Child(c.doc, "networkPolicy")) == 0 {
		delete(c.doc, "networkPolicy")
	}

	if before == nil || !doc.Equal(before["resourceLabels"], c.doc["resourceLabels"]) {
		c.doc["labelFingerprint"] = doc.Hash(c.doc["resourceLabels"])[:8]
	}
	if before == nil || !doc.Equal(before["maintenancePolicy"], c.doc["maintenancePolicy"]) {
		stampMaintenancePolicy(doc.Ensure(c.doc, "maintenancePolicy"))
	}
	for _, pool := range c.pools() {
		stampEtag(findPool(before, doc.String(pool, "name")), pool)
	}
	stampEtag(before, c.doc)
}

func (c *cluster) mirrorPools() {
	var (
		config any
		groups []string
		nodes  int
		oldest string
	)
	for i, pool := range c.pools() {
		if i == 0 {
			config = pool["config"]
		}
		groups = append(groups, doc.List[string](pool, "instanceGroupUrls")...)
		nodes += c.nodeCount(pool)
		if version := doc.String(pool, "version"); oldest == "" || compareVersions(version, oldest) < 0 {
			oldest = version
		}
	}
	doc.Set(c.doc, "nodeConfig", config)
	doc.Set(c.doc, "instanceGroupUrls", groups)
	doc.Set(c.doc, "currentNodeCount", nodes)
	if oldest != "" {
		c.doc["currentNodeVersion"] = oldest
	}
}

func stampEtag(before, after object) {
	if !doc.Equal(before, after) {
		after["etag"] = gapi.UUID(doc.Hash(before["etag"], after))
	}
}

func stampMaintenancePolicy(policy object) {
	delete(policy, "resourceVersion")
	if len(doc.Child(policy, "window")) == 0 {
		delete(policy, "window")
	}
	// GKE's version of no policy, e3b0c442, is the SHA-256 of nothing.
	var content []byte
	if len(policy) > 0 {
		content = []byte(doc.Text(policy))
	}
	policy["resourceVersion"] = fmt.Sprintf("%.4x", sha256.Sum256(content))
}

// view is the cluster as a client sees it now.
func (s *Service) view(c *cluster) object {
	document := doc.Clone(c.doc)
	for path, value := range s.controlPlane {
		if doc.Has(document, path) {
			doc.Set(document, path, value)
		}
	}
	for _, op := range s.running(c.ID) {
		op.showStatus(document)
	}
	for _, pool := range doc.List[object](document, "nodePools") {
		c.showBlueGreen(pool, s.now)
	}
	return document
}

func (op *operation) showStatus(document object) {
	status := "RECONCILING"
	switch op.kind {
	case "CREATE_CLUSTER", "CREATE_NODE_POOL":
		status = "PROVISIONING"
	case "DELETE_CLUSTER", "DELETE_NODE_POOL":
		status = "STOPPING"
	}
	document["status"] = "RECONCILING"
	if op.kind == "CREATE_CLUSTER" || op.kind == "DELETE_CLUSTER" {
		document["status"] = status
		for _, pool := range doc.List[object](document, "nodePools") {
			pool["status"] = status
		}
	}
	if op.kind == "CREATE_CLUSTER" {
		delete(document, "endpoint")
	}
	if pool := findPool(document, op.pool); pool != nil {
		pool["status"] = status
	}
}

func clusterNotFound(id ID) error { return gapi.NotFound("Not found: %s.", id.path()) }

// find returns the cluster of a request, and checks the pool if the URL names one.
func (s *Service) find(r *request) (*cluster, error) {
	c := s.clusters[r.id]
	if c == nil {
		return nil, clusterNotFound(r.id)
	}
	if r.pool != "" {
		if _, err := c.pool(r.pool); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (s *Service) getCluster(r *request) (any, error) {
	c, err := s.find(r)
	if err != nil {
		return nil, err
	}
	return s.view(c), nil
}

func (s *Service) sortedClusters(project string) []*cluster {
	var clusters []*cluster
	for id, c := range s.clusters {
		if id.Project == project {
			clusters = append(clusters, c)
		}
	}
	slices.SortFunc(clusters, func(a, b *cluster) int { return strings.Compare(a.path(), b.path()) })
	return clusters
}

func (s *Service) listClusters(r *request) (any, error) {
	asked := func(location string) bool { return r.id.Location == "-" || r.id.Location == location }
	var clusters []object
	for _, c := range s.sortedClusters(r.id.Project) {
		if asked(c.Location) && !slices.Contains(s.missingZones, c.Location) {
			clusters = append(clusters, s.view(c))
		}
	}
	reply := listReply("clusters", clusters)
	missing := slices.DeleteFunc(slices.Clone(s.missingZones), func(zone string) bool {
		return !asked(zone) && !asked(gapi.RegionOf(zone))
	})
	if len(missing) > 0 {
		reply["missingZones"] = missing
	}
	return reply, nil
}

func (s *Service) deleteCluster(r *request) (any, error) {
	if _, err := s.findIdle(r, ""); err != nil {
		return nil, err
	}
	return s.accept(r, &operation{kind: "DELETE_CLUSTER", succeed: func() error {
		if c := s.clusters[r.id]; c != nil {
			s.recordDeletion(c, c.poolNames()...)
		}
		delete(s.clusters, r.id)
		return nil
	}}), nil
}
