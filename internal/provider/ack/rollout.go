package ack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// rollout is ACK's record of the last change to an add-on. A change of config has no task, so only this tells how it ended.
type rollout struct {
	read       bool
	sent       bool           // this task has sent a config, so the record is read once more when that shows
	before     jsondoc.Object // as it was before this task wrote
	unreadable string         // the reason, if it cannot be read
}

func (a *addon) readRollout(ctx context.Context) (jsondoc.Object, error) {
	reply, err := a.Get(ctx, alibaba.DescribeRollouts.Request(jsondoc.Object{"componentIds": []string{a.addonName}}, a.id))
	return jsondoc.GetAs[jsondoc.Object](reply[a.addonName], "tasks"), err
}

// rolloutFailure returns nil for a rollout that has not failed.
func rolloutFailure(record jsondoc.Object) error {
	status := strings.ToLower(jsondoc.Text(record["status"]))
	if status != "failed" && status != "canceled" {
		return nil
	}
	cause := cmp.Or(jsondoc.GetAs[string](record, "error.message"), jsondoc.GetAs[string](record, "message"))
	return &cloud.Error{Kind: cloud.Invalid, Code: jsondoc.GetAs[string](record, "error.code"), Message: strings.TrimSuffix("its state is "+status+": "+cause, ": ")}
}

// checkLastRollout warns of a config that the add-on shows although its rollout failed.
// A config that differs is read again and returned, because the first read after a rollout can show the old one.
func (a *addon) checkLastRollout(ctx context.Context, config jsondoc.Object, observed reconcile.Observation) (derived jsondoc.Object, err error) {
	first, last := !a.rollout.read && !a.written, a.rollout.sent && jsondoc.IsSubset(config, configOf(observed.Object))
	if len(config) == 0 || !first && !last {
		return nil, nil
	}
	record, readErr := a.readRollout(ctx)
	if readErr != nil {
		if err := a.doWithout(ctx, readErr); err != nil {
			return nil, fmt.Errorf("read its last change: %w", err)
		}
	}
	instance := observed.Object
	if record["created_at"] != nil && !jsondoc.IsSubset(config, configOf(instance)) {
		if instance, err = a.addonInstance(ctx, a.addonName); err != nil {
			return nil, fmt.Errorf("read: %w", err)
		}
	}
	if a.rollout = (rollout{read: true, before: record}); readErr != nil {
		a.rollout.unreadable = readErr.Error()
	}
	if failure := rolloutFailure(record); failure != nil && jsondoc.IsSubset(config, configOf(instance)) {
		a.warn(fmt.Sprintf("%s shows the task's config, but may not run with it, because its last change failed: %v. Any change of its config tries again", a.addonName, failure))
	}
	return jsondoc.Object{"config": configOf(instance)}, nil
}

// followRollout gives a change of config the operation that ACK does not.
func (a *addon) followRollout(start reconcile.StartFunc) reconcile.StartFunc {
	// For this many polls, a failure that was on record before the write is taken as stale.
	const stalePolls = 15
	what := "the rollout of the config of " + a.addonName
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		if operation, err := start(ctx, requestID); err != nil || operation != nil {
			return operation, err
		}
		if a.rollout.unreadable != "" {
			a.warn(fmt.Sprintf("%s could not be checked: %s", what, a.rollout.unreadable))
			return nil, nil
		}
		a.rollout.sent = true
		polls := 0
		return &cloud.Operation{ID: a.addonName + "/config", Poll: func(ctx context.Context) (cloud.Progress, error) {
			record, err := a.readRollout(ctx)
			if err != nil {
				err = a.skipCheck(ctx, what, err)
				return cloud.Progress{Done: err == nil}, err
			}
			if polls++; rolloutFailure(record) != nil && jsondoc.Equal(record, a.rollout.before) {
				return cloud.Progress{Done: polls >= stalePolls, Detail: "not started yet"}, nil
			}
			status := strings.ToLower(jsondoc.Text(record["status"]))
			return cloud.Progress{Done: !slices.Contains([]string{"running", "upgrading", "pause"}, status), Failure: rolloutFailure(record), Detail: status}, nil
		}}, nil
	}
}
