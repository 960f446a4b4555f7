package gke

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

type phase int

const (
	updateStarted phase = iota
	creatingGreen
	cordoningBlue
	drainingBlue
	soaking
	deletingBlue
)

var phaseNames = []string{
	"UPDATE_STARTED", "CREATING_GREEN_POOL", "CORDONING_BLUE_POOL", "DRAINING_BLUE_POOL", "NODE_POOL_SOAKING", "DELETING_BLUE_POOL",
}

// timedPhases are all but the soak. They share the time of one operation equally.
const timedPhases = 5

// blueGreen is the timetable of an upgrade that builds new nodes beside the old ones.
type blueGreen struct {
	step time.Duration
	// The soak lies between these two times.
	drained, deletion time.Time
	autoscaled        bool
	// replaced is set once the green instance groups are the pool's own.
	replaced bool
}

// newBlueGreen soaks only for a time that the settings name, where GKE's default is an hour.
func (s *Service) newBlueGreen(settings object) *blueGreen {
	b := &blueGreen{step: s.operationTime / timedPhases, autoscaled: doc.Has(settings, "autoscaledRolloutPolicy")}
	length, _ := time.ParseDuration(doc.String(settings, "nodePoolSoakDuration"))
	if b.autoscaled {
		length = 0
	}
	b.drained = s.now.Add(s.operationTime - b.step)
	b.deletion = b.drained.Add(max(0, min(length, longestSoak)))
	return b
}

// resumed is the same timetable, later by the length of the pause.
func (b blueGreen) resumed(pause time.Duration) *blueGreen {
	b.drained, b.deletion = b.drained.Add(pause), b.deletion.Add(pause)
	return &b
}

// troubled upgrades never get past the drain, so they can still be cancelled or rolled back.
func (u *upgrade) troubled() bool {
	return u.op.fault.Kind == core.FaultOperationStuck || u.op.fault.Kind == core.FaultOperationError
}

// phase returns where a blue-green upgrade is, or where it stopped.
func (u *upgrade) phase(now time.Time) phase {
	if u.op.done {
		now = u.op.end
	}
	b := u.blueGreen
	switch {
	case now.Before(b.drained):
		current := drainingBlue
		for start := b.drained.Add(-b.step); current > updateStarted && now.Before(start); start = start.Add(-b.step) {
			current--
		}
		return current
	case u.troubled():
		return drainingBlue
	case now.Before(b.deletion):
		return soaking
	default:
		return deletingBlue
	}
}

// resumeAt is the point of the timetable that a stopped upgrade has reached.
func (u *upgrade) resumeAt() time.Time {
	if u.troubled() && u.op.end.After(u.blueGreen.drained) {
		return u.blueGreen.drained
	}
	return u.op.end
}

// runBlueGreen fits the operation to the timetable, and has its success hand the pool to the green groups.
func (s *Service) runBlueGreen(u *upgrade) {
	op, carryOut := u.op, u.op.succeed
	if !u.troubled() {
		op.end = u.blueGreen.deletion.Add(u.blueGreen.step)
	}
	op.succeed = func() error {
		if err := carryOut(); err != nil {
			return err
		}
		u.blueGreen.replaced = true
		return s.commit(op.cluster, func(c *cluster) error {
			c.placeGroups(findPool(c.doc, u.pool))
			return nil
		})
	}
}

// generation counts how often a pool's instance groups were replaced.
func (c *cluster) generation(pool string) int {
	return len(slices.DeleteFunc(c.upgradesOf(pool), func(u *upgrade) bool { return u.blueGreen == nil || !u.blueGreen.replaced }))
}

// showBlueGreen adds a running or paused upgrade to a copy of a pool.
func (c *cluster) showBlueGreen(pool object, now time.Time) {
	u := c.openUpgrade(doc.String(pool, "name"))
	if u == nil || u.blueGreen == nil {
		return
	}
	current, blue := u.phase(now), doc.List[string](pool, "instanceGroupUrls")
	info := object{"phase": phaseNames[current], "greenPoolVersion": u.to, "blueInstanceGroupUrls": blue}
	if current >= creatingGreen {
		green := c.groupURLs(pool, c.generation(u.pool)+1)
		info["greenInstanceGroupUrls"] = green
		doc.Set(pool, "instanceGroupUrls", slices.Concat(blue, green))
	}
	if current >= soaking {
		info["bluePoolDeletionStartTime"] = timestamp(u.blueGreen.deletion)
	}
	if u.rollback != nil && !u.rollback.done {
		info["phase"] = "ROLLBACK_STARTED"
	}
	doc.Set(pool, "updateInfo.blueGreenInfo", info)
}

// StartBlueGreenUpgrade puts a pool into the soak of an upgrade that GKE started by itself.
func (s *Service) StartBlueGreenUpgrade(id ID, pool, version string, length time.Duration) error {
	if err := s.requirePool(id, pool); err != nil {
		return err
	}
	c := s.clusters[id]
	if length <= 0 {
		return errors.New("the soak must be longer than zero")
	}
	if s.blocker(id, pool) != nil || c.openUpgrade(pool) != nil {
		return fmt.Errorf("node pool %s is busy or has an unfinished upgrade", pool)
	}
	p := poolPlan("UPGRADE_NODES", pool, func(c *cluster, pool object) error { return upgradePool(c, pool, version) })
	p.members = []string{"nodeVersion"}
	after := c.draft(s.now)
	if err := p.apply(after); err != nil {
		return err
	}
	u := &upgrade{pool: pool, from: c.poolVersion(pool), to: after.poolVersion(pool), automatic: true}
	if u.from == u.to {
		return fmt.Errorf("node pool %s has version %s already", pool, u.to)
	}
	u.blueGreen = &blueGreen{step: s.operationTime / timedPhases, drained: s.now, deletion: s.now.Add(length)}
	op := &operation{kind: p.kind, cluster: id, pool: pool, nodes: c.nodeCount(findPool(c.doc, pool))}
	op.succeed = func() error { return s.carryOut(id, p) }
	s.start(op, s.now, length)
	s.track(u, op)
	return s.EditPool(id, pool, func(pool object) { doc.Set(pool, "upgradeSettings.strategy", "BLUE_GREEN") })
}
