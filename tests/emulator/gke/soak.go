package gke

import (
	"cmp"
	"fmt"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const (
	firstTwoStepMinor = 33
	shortestSoak      = 6 * time.Hour
	longestSoak       = 7 * 24 * time.Hour
)

// twoStepFields are the members of ClusterUpdate that start a two-step upgrade.
var twoStepFields = []string{"desiredMasterVersion", "desiredRollbackSafeUpgrade"}

// soak is the time between the two steps of an upgrade, when the new binary acts as the old minor version.
type soak struct {
	// previous is the only version that a rollback may name.
	previous string
	end      time.Time
}

func (c *cluster) emulatedVersion() string { return doc.String(c.doc, "currentEmulatedVersion") }

func minorName(version string) string { return fmt.Sprintf("1.%d", minorOf(version)) }

// nodeCeiling is the version that nodes get by default, and whose minor they cannot pass.
func (c *cluster) nodeCeiling() string {
	if emulated := c.emulatedVersion(); emulated != "" {
		return cmp.Or(c.soak.previous, olderPatch(minorOf(emulated)))
	}
	return c.masterVersion()
}

func refuseSoak(*cluster, any) error {
	return gapi.Invalid("A rollback-safe upgrade must be a minor upgrade of the control plane to 1.%d or later.", firstTwoStepMinor)
}

func upgradeInTwoSteps(c *cluster, alias string, settings object) error {
	length, _ := time.ParseDuration(doc.String(settings, "controlPlaneSoakDuration"))
	if length < shortestSoak || length > longestSoak {
		return gapi.Invalid("control_plane_soak_duration must be between 6 hours and 7 days.")
	}
	doc.Set(c.doc, "rollbackSafeUpgrade", settings)
	return c.startSoak(alias, length)
}

func (c *cluster) startSoak(alias string, length time.Duration) error {
	previous := c.masterVersion()
	if err := c.moveMaster(alias); err != nil {
		return err
	}
	if minor := minorOf(c.masterVersion()); minor <= minorOf(previous) || minor < firstTwoStepMinor {
		return refuseSoak(c, nil)
	}
	c.doc["currentEmulatedVersion"], c.soak = minorName(previous), soak{previous, c.now.Add(length)}
	return nil
}

// endSoak is the second step, or the end of a rollback.
func (c *cluster) endSoak() error {
	if c.emulatedVersion() != "" {
		delete(c.doc, "currentEmulatedVersion")
		delete(c.doc, "rollbackSafeUpgrade")
		c.upgradeAutopilotNodes()
	}
	c.soak = soak{}
	return nil
}

func (s *Service) endSoaks() {
	for id, c := range s.clusters {
		if !c.soak.end.IsZero() && !s.now.Before(c.soak.end) {
			_ = s.commit(id, (*cluster).endSoak) // It cannot fail.
		}
	}
}

func updateEmulatedVersion(c *cluster, value any) error {
	if binary := minorName(c.masterVersion()); value != binary {
		return gapi.Invalid("desired_emulated_version must be the control plane's minor version, %s.", binary)
	}
	return c.endSoak()
}

func completeControlPlaneUpgrade(*request, *cluster) (plan, error) {
	return plan{kind: "UPGRADE_MASTER", change: (*cluster).endSoak}, nil
}

// StartTwoStepUpgrade takes the first step of an upgrade at once, as GKE does by itself.
func (s *Service) StartTwoStepUpgrade(id ID, version string, length time.Duration) error {
	if err := s.requireCluster(id); err != nil {
		return err
	}
	before := s.clusters[id]
	if err := s.commit(id, func(c *cluster) error { return c.startSoak(version, length) }); err != nil {
		return err
	}
	u := masterUpgrade(before, s.clusters[id])
	u.automatic = true
	s.track(u, &operation{cluster: id, start: s.now, end: s.now, done: true})
	return nil
}
