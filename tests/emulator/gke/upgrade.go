package gke

import (
	"slices"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// upgrade is one attempt to change the version of a pool, or with no pool of the control plane.
type upgrade struct {
	pool, from, to           string
	fromEmulated, toEmulated string
	automatic                bool
	op                       *operation
	// blueGreen is nil for the other strategies.
	blueGreen *blueGreen
	// moved is how many nodes of a cancelled surge upgrade have the new version.
	moved      int
	rollback   *operation
	rolledBack bool
}

func (c *cluster) poolVersion(name string) string {
	return doc.String(findPool(c.doc, name), "version")
}

func (c *cluster) upgradesOf(pool string) []*upgrade {
	return slices.DeleteFunc(slices.Clone(c.upgrades), func(u *upgrade) bool { return u.pool != pool })
}

// openUpgrade returns the pool's upgrade that runs, or that stopped and can be resumed or rolled back.
func (c *cluster) openUpgrade(pool string) *upgrade {
	history := c.upgradesOf(pool)
	if pool == "" || len(history) == 0 {
		return nil
	}
	u := history[len(history)-1]
	if u.op.done && (u.op.code == 0 || u.rolledBack || u.from != c.poolVersion(pool)) {
		return nil
	}
	return u
}

// masterUpgrade returns nil if the control plane's version is the same on both sides.
func masterUpgrade(before, after *cluster) *upgrade {
	if before.masterVersion() == after.masterVersion() && before.emulatedVersion() == after.emulatedVersion() {
		return nil
	}
	return &upgrade{
		from: before.masterVersion(), to: after.masterVersion(),
		fromEmulated: before.emulatedVersion(), toEmulated: after.emulatedVersion(),
	}
}

// planUpgrade returns the upgrade that a valid write starts or resumes, or nil if it changes no version.
func (s *Service) planUpgrade(before, after *cluster, p plan) (*upgrade, error) {
	if p.pool == "" {
		return masterUpgrade(before, after), nil
	}
	if !slices.Contains(p.members, "nodeVersion") && !slices.Contains(p.members, "desiredNodeVersion") {
		return nil, nil
	}
	u := &upgrade{pool: p.pool, from: before.poolVersion(p.pool), to: after.poolVersion(p.pool)}
	settings := doc.Child(findPool(after.doc, p.pool), "upgradeSettings")
	switch stopped := before.openUpgrade(p.pool); {
	case stopped != nil && stopped.blueGreen != nil:
		if u.to != stopped.to {
			return nil, gapi.Precondition("Node pool %q has an unfinished blue-green upgrade to %s: resume it or roll it back.", p.pool, stopped.to)
		}
		u.blueGreen = stopped.blueGreen.resumed(s.now.Sub(stopped.resumeAt()))
	case u.from == u.to:
		return nil, nil
	case settings["strategy"] == "BLUE_GREEN":
		u.blueGreen = s.newBlueGreen(doc.Child(settings, "blueGreenSettings"))
	case stopped != nil:
		u.moved = stopped.moved
	}
	return u, nil
}

// track ties an upgrade to the operation that has just started for it.
func (s *Service) track(u *upgrade, op *operation) {
	c := s.clusters[op.cluster]
	u.op, op.upgrade, c.upgrades = op, u, append(c.upgrades, u)
	if u.blueGreen != nil {
		s.runBlueGreen(u)
	}
}

// cancelOperation pauses a node upgrade. The pool keeps its old version.
func (s *Service) cancelOperation(r *request) (any, error) {
	op, err := s.findOperation(r)
	if err != nil {
		return nil, err
	}
	if op.done || op.kind != "UPGRADE_NODES" {
		return nil, gapi.Precondition("Only a running node upgrade can be stopped.")
	}
	switch u := op.upgrade; {
	case u == nil:
	case u.blueGreen == nil:
		// The node in hand finishes its upgrade.
		u.moved = min(op.nodes, max(u.moved, op.stepsDone(r.Now, op.nodes)+1))
	case u.phase(r.Now) == deletingBlue:
		return object{}, nil // Past the point of no return, the call has no effect.
	}
	op.done, op.end, op.code, op.message = true, r.Now, codeAborted, "Operation was aborted: "+op.name+"."
	return object{}, nil
}

// rollbackPool undoes an upgrade that was cancelled or failed. After any other it runs and changes nothing.
func (s *Service) rollbackPool(r *request) (any, error) {
	c, err := s.findUsable(r, r.pool)
	if err != nil {
		return nil, err
	}
	op := &operation{kind: "UPGRADE_NODES", pool: r.pool, nodes: c.nodeCount(findPool(c.doc, r.pool))}
	u := c.openUpgrade(r.pool)
	if u == nil {
		return s.accept(r, op), nil
	}
	if u.blueGreen != nil && u.blueGreen.autoscaled {
		return nil, gapi.Precondition("An autoscaled blue-green upgrade cannot be rolled back.")
	}
	u.rollback = op
	op.succeed = func() error {
		u.rolledBack = true
		switch {
		case u.blueGreen == nil:
			s.Disruptions.Record(c.poolName(r.pool), core.Recreated, u.moved, "rollback")
		case u.phase(u.op.end) > updateStarted:
			s.Disruptions.Record(c.poolName(r.pool), core.Removed, u.op.nodes, "rollback")
		}
		return nil
	}
	return s.accept(r, op), nil
}

// completePoolUpgrade skips the rest of a blue-green upgrade's soak.
func (s *Service) completePoolUpgrade(r *request) (any, error) {
	if _, err := s.find(r); err != nil {
		return nil, err
	}
	op := s.blocker(r.id, r.pool)
	if op == nil || op.kind != "UPGRADE_NODES" || op.pool != r.pool {
		return nil, gapi.Precondition("Node pool %q is not being upgraded.", r.pool)
	}
	switch u := s.clusters[r.id].openUpgrade(r.pool); {
	case u == nil || u.blueGreen == nil:
		return nil, gapi.Precondition("Node pool %q is not in a blue-green upgrade.", r.pool)
	case u.op != op || u.phase(r.Now) != soaking:
		return nil, gapi.Precondition("The upgrade of node pool %q can be completed only while it soaks.", r.pool)
	default:
		u.blueGreen.deletion, op.end = r.Now, r.Now.Add(u.blueGreen.step)
	}
	return object{}, nil
}
