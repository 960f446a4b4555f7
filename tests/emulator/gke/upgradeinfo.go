package gke

import (
	"cmp"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

func (s *Service) fetchClusterUpgradeInfo(r *request) (any, error) {
	c, err := s.find(r)
	if err != nil {
		return nil, err
	}
	info := c.upgradeInfo("", c.masterVersion(), r.Now)
	if !c.soak.end.IsZero() {
		info["rollbackSafeUpgradeStatus"] = object{
			"mode": "KCP_MINOR_UPGRADE_ROLLBACK_SAFE_MODE", "previousVersion": c.soak.previous,
			"controlPlaneUpgradeRollbackEndTime": timestamp(c.soak.end),
		}
	}
	return info, nil
}

func (s *Service) fetchPoolUpgradeInfo(r *request) (any, error) {
	c, err := s.find(r)
	if err != nil {
		return nil, err
	}
	return c.upgradeInfo(r.pool, c.poolVersion(r.pool), r.Now), nil
}

// upgradeInfo is about a pool, or with no pool about the control plane.
func (c *cluster) upgradeInfo(pool, version string, now time.Time) object {
	var details []object
	for _, u := range c.upgradesOf(pool) {
		details = append(details, u.details())
	}
	info := listReply("upgradeDetails", details)
	// Despite their names, these hold a day without a time.
	info["endOfStandardSupportTimestamp"] = supportEnd(version, false).Format(time.DateOnly)
	info["endOfExtendedSupportTimestamp"] = supportEnd(version, true).Format(time.DateOnly)

	status := "ACTIVE"
	var reasons []string
	all, minor := c.excluded(pool, now)
	if minor {
		status, reasons = "MINOR_UPGRADE_PAUSED", append(reasons, "MAINTENANCE_EXCLUSION_NO_MINOR_UPGRADES")
	}
	if all {
		status, reasons = "UPGRADE_PAUSED", append(reasons, "MAINTENANCE_EXCLUSION_NO_UPGRADES")
	}
	info["autoUpgradeStatus"] = []string{status}
	doc.Set(info, "pausedReason", reasons)
	return info
}

// excluded reports whether exclusions now hold back all upgrades of a pool or the control plane, and whether minor ones alone.
func (c *cluster) excluded(pool string, now time.Time) (all, minor bool) {
	all = doc.Bool(findPool(c.doc, pool), "maintenancePolicy.exclusionUntilEndOfSupport.enabled")
	for _, value := range doc.Child(c.doc, exclusions) {
		exclusion := asObject(value)
		start, _ := time.Parse(time.RFC3339, doc.String(exclusion, "startTime"))
		end, _ := time.Parse(time.RFC3339, doc.String(exclusion, "endTime"))
		if now.Before(start) || !now.Before(end) {
			continue
		}
		scope := cmp.Or(doc.String(exclusion, "maintenanceExclusionOptions.scope"), "NO_UPGRADES")
		if scope == "NO_UPGRADES" || scope == "NO_MINOR_OR_NODE_UPGRADES" && pool != "" {
			all = true
		} else {
			minor = true
		}
	}
	return all, minor
}

func (u *upgrade) details() object {
	details := object{
		"initialVersion": u.from, "targetVersion": u.to, "startType": "MANUAL", "state": "RUNNING", "startTime": timestamp(u.op.start),
	}
	if u.automatic {
		details["startType"] = "AUTOMATIC"
	}
	if u.fromEmulated != "" {
		details["initialEmulatedVersion"] = u.fromEmulated
	}
	if u.toEmulated != "" {
		details["targetEmulatedVersion"] = u.toEmulated
	}
	if u.op.done {
		states := map[int]string{0: "SUCCEEDED", codeAborted: "CANCELED"}
		details["state"], details["endTime"] = cmp.Or(states[u.op.code], "FAILED"), timestamp(u.op.end)
	}
	return details
}
