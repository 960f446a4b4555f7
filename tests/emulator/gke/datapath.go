package gke

import (
	"cmp"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const (
	datapathProvider = "networkConfig.datapathProvider"
	legacyDatapath   = "LEGACY_DATAPATH"
	migratingTo      = "MIGRATE_TO_"
)

// datapath is the provider that the cluster has or is moving to.
func (c *cluster) datapath() string {
	return strings.TrimPrefix(cmp.Or(doc.String(c.doc, datapathProvider), legacyDatapath), migratingTo)
}

// updateDatapath starts a migration, which lasts until every pool has new nodes.
func updateDatapath(c *cluster, value any) error {
	desired, _ := value.(string)
	desired = strings.TrimPrefix(desired, migratingTo)
	switch {
	case desired == c.datapath():
		return nil
	case c.autopilot():
		return gapi.Invalid("The datapath provider of an Autopilot cluster cannot be changed.")
	}
	doc.Set(c.doc, datapathProvider, migratingTo+desired)
	c.migrating, c.outdated = true, c.poolNames()
	return nil
}

func (c *cluster) settleDatapath() {
	if c.migrating && len(c.outdated) == 0 {
		c.migrating = false
		doc.Set(c.doc, datapathProvider, c.datapath())
	}
}
