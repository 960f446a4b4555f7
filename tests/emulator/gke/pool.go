package gke

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

func (c *cluster) checkPoolAccess() error {
	if c.autopilot() {
		return gapi.Invalid("Autopilot node pools cannot be accessed or modified.")
	}
	return nil
}

// pool returns a pool that a client may touch.
func (c *cluster) pool(name string) (object, error) {
	if err := c.checkPoolAccess(); err != nil {
		return nil, err
	}
	pool := findPool(c.doc, name)
	if pool == nil {
		return nil, gapi.NotFound("Not found: node pool %q not found.", name)
	}
	return pool, nil
}

func (s *Service) getPool(r *request) (any, error) {
	if _, err := s.find(r); err != nil {
		return nil, err
	}
	return s.NodePool(r.id, r.pool), nil
}

func (s *Service) listPools(r *request) (any, error) {
	c, err := s.find(r)
	if err != nil {
		return nil, err
	}
	return listReply("nodePools", doc.List[object](s.view(c), "nodePools")), c.checkPoolAccess()
}

func (s *Service) createPool(r *request) (any, error) {
	c, err := s.find(r)
	if err != nil {
		return nil, err
	}
	name := doc.String(r.body, "nodePool.name")
	// A resent create learns that the pool exists, not that the cluster is busy making it.
	if err := cmp.Or(c.checkPoolAccess(), required(r.body, "nodePool"), c.checkPoolName(name)); err != nil {
		return nil, err
	}
	if _, err := s.findUsable(r, name); err != nil {
		return nil, err
	}
	err = s.commit(r.id, func(c *cluster) error {
		if err := c.addPool(doc.Child(r.body, "nodePool")); err != nil {
			return err
		}
		return c.validate()
	})
	if err != nil {
		return nil, err
	}
	return s.accept(r, &operation{
		kind: "CREATE_NODE_POOL", pool: name,
		undo: func() { _ = s.commit(r.id, removePool(name)) }, // Removal cannot fail.
		fail: func(message string) {
			_ = s.EditPool(r.id, name, func(pool object) { markFailed(pool, message) }) // An edit may have removed it.
		},
	}), nil
}

func (s *Service) deletePool(r *request) (any, error) {
	if _, err := s.findIdle(r, r.pool); err != nil {
		return nil, err
	}
	return s.accept(r, &operation{
		kind: "DELETE_NODE_POOL", pool: r.pool,
		succeed: func() error {
			s.recordDeletion(s.clusters[r.id], r.pool)
			return s.commit(r.id, removePool(r.pool))
		},
	}), nil
}

func removePool(name string) mutation {
	return func(c *cluster) error {
		doc.Set(c.doc, "nodePools", slices.DeleteFunc(c.pools(), func(pool object) bool { return pool["name"] == name }))
		return nil
	}
}

func (c *cluster) checkPoolName(name string) error {
	if findPool(c.doc, name) != nil {
		return gapi.Exists(c.path() + "/nodePools/" + name)
	}
	return checkName("Node_pool.name", name)
}

func (c *cluster) addPool(pool object) error {
	types().OmitZeros("NodePool", pool)
	version, err := c.nodeVersion(doc.String(pool, "version"))
	if err := cmp.Or(c.checkPoolName(doc.String(pool, "name")), err, checkDiskTwins(doc.Child(pool, "config"))); err != nil {
		return err
	}
	pool["version"] = version
	if network := doc.Child(pool, "networkConfig"); doc.Bool(network, "createPodRange") || doc.Has(network, "podRange") {
		asked := cmp.Or(doc.String(network, "podIpv4CidrBlock"), "/14")
		if network["podIpv4CidrBlock"], err = allocateRange(asked, fmt.Sprintf("10.%d.0.0", 200+4*(len(c.pools())%14))); err != nil {
			return err
		}
		doc.Default(network, object{"podRange": c.generatedName(doc.String(pool, "name") + "-pods")})
		delete(network, "createPodRange") // Input only.
	}
	c.defaultPool(pool)
	doc.Set(c.doc, "nodePools", append(c.pools(), pool))
	return checkImage(doc.Child(pool, "config"))
}

// defaultPool fills in what GKE chooses and what a new pool inherits.
func (c *cluster) defaultPool(pool object) {
	if !doc.Has(pool, "config.gcfsConfig") && doc.Has(c.doc, nodeDefaults+"gcfsConfig") {
		c.followsGcfs = append(c.followsGcfs, doc.String(pool, "name"))
	}
	if queued(pool) || doc.Bool(pool, "config.flexStart") {
		doc.Default(pool, object{"upgradeSettings.strategy": "SHORT_LIVED"})
	}
	doc.Default(pool, object{
		"status":          "RUNNING",
		"selfLink":        containerRoot + c.path() + "/nodePools/" + doc.String(pool, "name"),
		"version":         c.nodeCeiling(),
		"locations":       c.doc["locations"],
		"management":      object{"autoRepair": true, "autoUpgrade": true},
		"upgradeSettings": object{"maxSurge": 1},

		"maxPodsConstraint.maxPodsPerNode": doc.Get(c.doc, "defaultMaxPodsConstraint.maxPodsPerNode"),
		"networkConfig.enablePrivateNodes": doc.Get(c.doc, privateNodes),
		"networkConfig.networkTierConfig":  doc.Get(c.doc, "ipAllocationPolicy.networkTierConfig"),
		"networkConfig.podIpv4CidrBlock":   c.doc["clusterIpv4Cidr"],
		"networkConfig.podRange":           doc.Get(c.doc, "ipAllocationPolicy.clusterSecondaryRangeName"),
		"networkConfig.subnetwork":         doc.Get(c.doc, "networkConfig.subnetwork"),
		"config.gcfsConfig":                doc.Get(c.doc, nodeDefaults+"gcfsConfig"),
		"config.containerdConfig":          doc.Get(c.doc, nodeDefaults+"containerdConfig"),
	})
	if subnetwork := doc.String(pool, "networkConfig.subnetwork"); subnetwork != "" {
		doc.Set(pool, "networkConfig.subnetwork", c.subnetworkPath(subnetwork))
	}
	if doc.String(c.doc, "workloadIdentityConfig.workloadPool") != "" {
		doc.Default(pool, object{"config.workloadMetadataConfig.mode": "GKE_METADATA"})
	}
	if pods := doc.Int(pool, "maxPodsConstraint.maxPodsPerNode"); pods > 0 {
		// A node's range has room for twice its pods.
		doc.Set(pool, "podIpv4CidrSize", 32-bits.Len(uint(2*pods-1)))
	}
	normaliseUpgradeSettings(doc.Child(pool, "upgradeSettings"))
	normalisePoolAutoscaling(pool)
	defaultNodeConfig(doc.Ensure(pool, "config"))
	c.completeScopes(doc.Child(pool, "config"), defaultScopes)
	normaliseNodeConfig(pool)
	if !doc.Has(pool, "config.nodeImageConfig") {
		chooseImage(pool)
	}
	c.placeGroups(pool)
}

func normalisePoolAutoscaling(pool object) {
	if doc.Bool(pool, "autoscaling.enabled") {
		types().OmitZeros("NodePoolAutoscaling", doc.Child(pool, "autoscaling"))
		policy := "BALANCED"
		if queued(pool) || doc.Bool(pool, "config.flexStart") {
			policy = "ANY"
		}
		doc.Default(pool, object{"autoscaling.locationPolicy": policy})
	}
}

func queued(pool object) bool { return doc.Bool(pool, "queuedProvisioning.enabled") }

// AddAutoprovisionedPool adds a running pool, as node auto-provisioning would.
func (s *Service) AddAutoprovisionedPool(id ID, name string, perZone int) error {
	if err := s.requireCluster(id); err != nil {
		return err
	}
	if perZone < 0 {
		return errNegativeSize
	}
	return s.commit(id, func(c *cluster) error {
		c.sizes[name] = perZone
		return c.addPool(autoprovisionedPool(name))
	})
}

func autoprovisionedPool(name string) object {
	return doc.Clone(object{"name": name, "autoscaling": object{"enabled": true, "autoprovisioned": true, "maxNodeCount": 1000}})
}
