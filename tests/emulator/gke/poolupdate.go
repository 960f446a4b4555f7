package gke

import (
	"cmp"
	"maps"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// poolEffect applies the value of one UpdateNodePoolRequest field.
type poolEffect func(c *cluster, pool object, value any) error

// poolUpdateModifiers are the fields of UpdateNodePoolRequest that change nothing themselves.
var poolUpdateModifiers = []string{"name", "projectId", "zone", "clusterId", "nodePoolId", "etag", "nodeConfigUpdateMode"}

var poolUpdates = map[string]poolEffect{
	"accelerators":           store("config.accelerators"),
	"bootDisk":               updateBootDisk,
	"confidentialNodes":      store("config.confidentialNodes"),
	"consolidationDelay":     store("config.consolidationDelay"),
	"containerdConfig":       store("config.containerdConfig"),
	"diskSizeGb":             updateDiskSize,
	"diskType":               updateDiskType,
	"fastSocket":             store("config.fastSocket"),
	"flexStart":              store("config.flexStart"),
	"gcfsConfig":             updatePoolImageStreaming,
	"gvnic":                  store("config.gvnic"),
	"image":                  store("config.nodeImageConfig.image"),
	"imageProject":           store("config.nodeImageConfig.imageProject"),
	"imageType":              store("config.imageType"),
	"kubeletConfig":          store("config.kubeletConfig"),
	"labels":                 unwrap("labels", "config.labels"),
	"linuxNodeConfig":        store("config.linuxNodeConfig"),
	"locations":              updatePoolLocations,
	"loggingConfig":          store("config.loggingConfig"),
	"machineType":            store("config.machineType"),
	"maintenancePolicy":      store("maintenancePolicy"),
	"maxRunDuration":         store("config.maxRunDuration"),
	"nodeDrainConfig":        store("nodeDrainConfig"),
	"nodeNetworkConfig":      updatePoolNetwork,
	"nodeVersion":            upgradePool,
	"queuedProvisioning":     store("queuedProvisioning"),
	"resourceLabels":         unwrap("labels", "config.resourceLabels"),
	"resourceManagerTags":    store("config.resourceManagerTags"),
	"storagePools":           store("config.storagePools"),
	"tags":                   unwrap("tags", "config.tags"),
	"taintConfig":            updateTaintConfig,
	"taints":                 unwrap("taints", "config.taints"),
	"upgradeSettings":        updateUpgradeSettings,
	"windowsNodeConfig":      store("config.windowsNodeConfig"),
	"workloadMetadataConfig": store("config.workloadMetadataConfig"),
}

func store(path string) poolEffect {
	return func(_ *cluster, pool object, value any) error {
		doc.Set(pool, path, value)
		return nil
	}
}

// unwrap replaces a whole set with the wrapper's member, so an empty wrapper clears it.
func unwrap(key, path string) poolEffect {
	return func(c *cluster, pool object, value any) error { return store(path)(c, pool, asObject(value)[key]) }
}

func poolPlan(kind, name string, change func(c *cluster, pool object) error) plan {
	return plan{kind: kind, pool: name, change: func(c *cluster) error {
		pool, err := c.pool(name)
		if err != nil {
			return err
		}
		return change(c, pool)
	}}
}

func updatePool(r *request, c *cluster) (plan, error) {
	fields := without(sentFields("UpdateNodePoolRequest", r.body), poolUpdateModifiers)
	switch {
	case len(fields) == 0:
		return plan{}, gapi.Invalid("At least one of ['node_version', 'image_type', 'locations', 'labels', 'taints', ...] must be specified.")
	case len(fields) > 1 && slices.Contains(fields, "locations"):
		// GKE accepts this and changes only the new nodes, which no read would show.
		return plan{}, gapi.Invalid("locations must be updated alone: other fields in the request would reach new nodes only.")
	}
	if err := cmp.Or(checkEtag(r.body, findPool(c.doc, r.pool)), checkDiskTwins(r.body)); err != nil {
		return plan{}, err
	}
	p := poolPlan("UPGRADE_NODES", r.pool, func(c *cluster, pool object) error {
		for _, field := range fields {
			apply := poolUpdates[field]
			if apply == nil {
				return gapi.Invalid("The emulator does not implement %s.", field)
			}
			if err := apply(c, pool, r.body[field]); err != nil {
				return err
			}
		}
		normaliseNodeConfig(pool)
		switch config := doc.Child(pool, "config"); {
		case slices.Contains(fields, "image") || slices.Contains(fields, "imageProject"):
			return checkImage(config)
		case slices.Contains(fields, "imageType") && !customImageType(config):
			chooseImage(pool)
		}
		return nil
	})
	p.members = fields
	return p, nil
}

// upgradePool renews outdated nodes even when the version stays.
func upgradePool(c *cluster, pool object, value any) error {
	c.outdated = without(c.outdated, []string{doc.String(pool, "name")})
	if value == pool["version"] {
		return nil
	}
	alias, _ := value.(string)
	version, err := c.nodeVersion(alias)
	if err == nil {
		setPoolVersion(pool, version)
	}
	return err
}

func updatePoolLocations(c *cluster, pool object, value any) error {
	doc.Set(pool, "locations", value)
	c.placeGroups(pool)
	return nil
}

func updatePoolImageStreaming(c *cluster, pool object, value any) error {
	c.followsGcfs = without(c.followsGcfs, []string{doc.String(pool, "name")})
	return store("config.gcfsConfig")(c, pool, value)
}

func updateTaintConfig(c *cluster, pool object, value any) error {
	if doc.String(asObject(value), "architectureTaintBehavior") == "NONE" {
		taints := doc.List[object](pool, "config.taints")
		doc.Set(pool, "config.taints", slices.DeleteFunc(taints, func(taint object) bool { return taint["key"] == archTaint }))
	}
	return store("config.taintConfig")(c, pool, value)
}

// updateDiskType drops the performance settings of the disk that it replaces.
func updateDiskType(c *cluster, pool object, value any) error {
	if value != provisionedDisk && doc.String(pool, "config.diskType") == provisionedDisk {
		doc.Delete(pool, "config.bootDisk.provisionedIops")
		doc.Delete(pool, "config.bootDisk.provisionedThroughput")
	}
	return store("config.diskType")(c, pool, value)
}

func updateDiskSize(_ *cluster, pool object, value any) error {
	doc.Set(pool, "config.diskSizeGb", doc.Int(object{"size": value}, "size"))
	return nil
}

func updateBootDisk(_ *cluster, pool object, value any) error {
	config, disk := doc.Ensure(pool, "config"), asObject(value)
	doc.Set(config, "bootDisk", disk)
	doc.Set(config, "diskSizeGb", cmp.Or(doc.Int(disk, "sizeGb"), doc.Int(config, "diskSizeGb")))
	doc.Set(config, "diskType", cmp.Or(doc.String(disk, "diskType"), doc.String(config, "diskType")))
	return nil
}

func updateUpgradeSettings(_ *cluster, pool object, value any) error {
	strategy := doc.Get(pool, "upgradeSettings.strategy")
	doc.Set(pool, "upgradeSettings", value)
	doc.Default(pool, object{"upgradeSettings.strategy": strategy})
	normaliseUpgradeSettings(doc.Child(pool, "upgradeSettings"))
	return nil
}

func updatePoolNetwork(_ *cluster, pool object, value any) error {
	network, desired := doc.Ensure(pool, "networkConfig"), doc.Clone(asObject(value))
	types().OmitZeros("NodeNetworkConfig", desired)
	changeable := []string{"datapathProvider", "enablePrivateNodes", "networkPerformanceConfig"}
	for _, key := range slices.Sorted(maps.Keys(desired)) {
		if !slices.Contains(changeable, key) && !doc.Equal(desired[key], network[key]) {
			return gapi.Invalid("nodeNetworkConfig.%s cannot be changed after creation.", key)
		}
	}
	maps.Copy(network, desired)
	return nil
}

// setPoolSize reads an absent count as zero, since the protocol cannot tell them apart.
func setPoolSize(r *request, _ *cluster) (plan, error) {
	return poolPlan("SET_NODE_POOL_SIZE", r.pool, func(c *cluster, pool object) error {
		doc.Set(pool, "initialNodeCount", doc.Int(r.body, "nodeCount"))
		c.resetSize(r.pool)
		return nil
	}), nil
}

func setPoolAutoscaling(r *request, _ *cluster) (plan, error) {
	return poolPlan("UPDATE_CLUSTER", r.pool, func(_ *cluster, pool object) error {
		doc.Set(pool, "autoscaling", r.body["autoscaling"])
		normalisePoolAutoscaling(pool)
		return nil
	}), required(r.body, "autoscaling")
}

func setPoolManagement(r *request, _ *cluster) (plan, error) {
	return poolPlan("SET_NODE_POOL_MANAGEMENT", r.pool, func(c *cluster, pool object) error {
		return store("management")(c, pool, r.body["management"])
	}), required(r.body, "management")
}
