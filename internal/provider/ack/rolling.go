package ack

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// rollingPolicy says how ACK works through the nodes of a pool.
type rollingPolicy struct {
	MaxParallelism *int   `option:"max_parallelism" validate:"omitnil,min=1,max=10"`
	MaxFailedNodes *int   `option:"max_failed_nodes" validate:"omitnil,min=0"`
	BatchInterval  *int   `option:"batch_interval" validate:"omitnil,min=0,max=120"`
	PausePolicy    string `option:"pause_policy" enum:"NotPause,FirstBatch,EveryBatch"`
}

func (r *rollingPolicy) validate() error {
	switch minutes := lo.FromPtr(lo.FromPtr(r).BatchInterval); {
	case minutes > 0 && minutes < 5:
		return schema.OptionErrorf("rolling_policy.batch_interval", "must be 0, or from 5 to 120 minutes")
	case minutes > 0 && r.PausePolicy != "" && r.PausePolicy != "NotPause":
		return schema.OptionErrorf("rolling_policy.batch_interval", "has no effect with the pause_policy %s; give one of the two", r.PausePolicy)
	}
	return nil
}

// checkForNodeConfig refuses the settings that ACK's call for node_config lacks.
func (r *rollingPolicy) checkForNodeConfig() error {
	const refusal = "cannot be kept, because ACK changes node_config without a stop between its batches; take it out, or change node_config in a task of its own"
	switch given := lo.FromPtr(r); {
	case given.PausePolicy != "" && given.PausePolicy != "NotPause":
		return schema.OptionErrorf("rolling_policy.pause_policy", refusal)
	case lo.FromPtr(given.BatchInterval) > 0:
		return schema.OptionErrorf("rolling_policy.batch_interval", refusal)
	}
	return nil
}

// body is the policy in a request about a pool of that many nodes. ACK's own default takes ten at once, which is all of a small pool.
func (r *rollingPolicy) body(nodes int) jsondoc.Object {
	const most, share = 10, 10
	given := lo.FromPtr(r)
	body := jsondoc.Object{"max_parallelism": lo.FromPtrOr(given.MaxParallelism, min(max(nodes/share, 1), most))}
	if given.MaxFailedNodes != nil {
		body["max_failed_nodes"] = *given.MaxFailedNodes
	}
	if given.BatchInterval != nil {
		body["batch_interval"] = *given.BatchInterval
	}
	if given.PausePolicy != "" {
		body["pause_policy"] = given.PausePolicy
	}
	return body
}

// poolUpgrade is one call that brings a version, an image or a runtime to the nodes of a pool.
type poolUpgrade struct {
	reconcile.Step
	pool           jsondoc.Object
	body           jsondoc.Object
	policy         *rollingPolicy
	ignoreWarnings bool
	done           func()
}

// upgradeSteps returns the call, after the pre-check if the pool has nodes.
func (s *clusterScope) upgradeSteps(u poolUpgrade) []reconcile.Step {
	id, nodes := jsondoc.GetAs[string](u.pool, poolIDPath), nodeCount(u.pool)
	body := lo.Assign(u.body, jsondoc.Object{"rolling_policy": u.policy.body(nodes)})
	if u.ignoreWarnings {
		body["ignore_warning_check"] = true
	}
	start := s.throughNodes(id, s.startWhenIdle(alibaba.UpgradeNodePool.Request(body, s.id, id)), failedOnly)
	u.ReadLag, u.Start = readLag, start.Then(func() {
		s.upgradedLately = new(true)
		u.done()
	})
	if nodes == 0 {
		return []reconcile.Step{u.Step}
	}
	return s.afterPrecheck(u.Step, "the pool "+poolNameOf(u.pool), id, u.ignoreWarnings)
}

// afterPrecheck puts ACK's pre-check of a pool, or without a poolID of the cluster, before an upgrade that has not passed it yet.
func (s *clusterScope) afterPrecheck(upgrade reconcile.Step, subject, poolID string, ignoreWarnings bool) []reconcile.Step {
	id := "precheck/" + upgrade.ID
	if lo.Contains(s.prechecked, id) {
		return []reconcile.Step{upgrade}
	}
	judge := func(found alibaba.Findings) error {
		list := func(items []string) string { return "\n- " + strings.Join(items, "\n- ") }
		switch {
		case len(found.Errors) > 0:
			return errors.New("ACK's pre-check found what must be mended first, so the upgrade was not started:" + list(found.Errors))
		case len(found.Warnings) > 0 && !ignoreWarnings:
			return errors.New("ACK's pre-check has warnings, so the upgrade was not started. Mend them, or give ignore_warning_check: true:" + list(found.Warnings))
		}
		for _, warning := range found.Warnings {
			s.warn(fmt.Sprintf("ACK's pre-check of %s warns: %s", subject, warning))
		}
		return nil
	}
	start := s.whenIdle(func(ctx context.Context, _ string) (*cloud.Operation, error) {
		operation, err := s.StartPrecheck(ctx, s.id, poolID, judge)
		if alibaba.IsForbidden(err) {
			return nil, s.skipCheck(ctx, "whether "+subject+" can be upgraded", err)
		}
		return operation, err
	})
	passed := func() { s.prechecked = append(s.prechecked, id) }
	return []reconcile.Step{{ID: id, Name: "run ACK's pre-check of " + subject, ReadOnly: true, Start: start.Then(passed)}, upgrade}
}
