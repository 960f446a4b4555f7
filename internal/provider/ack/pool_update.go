package ack

import (
	"context"
	"errors"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

func (p *pool) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) (steps []reconcile.Step, err error) {
	live := observed.Object
	if err := errors.Join(checkMaximumKnown(p.given, live), checkMachines(p.given, live), p.checkRollback(live), p.checkRename(ctx, observed)); err != nil {
		return nil, err
	}
	var carried []schema.Change
	var tooNew error
	for _, call := range calls {
		switch call.Via {
		case "upgrade":
			steps, tooNew = append(steps, p.planUpgrade(call, carried, live)...), p.checkControlPlane(jsondoc.Text(call.Body["version"]))
		case "configure":
			steps = append(steps, p.planPromise(call, live)...)
			steps, err = append(steps, p.planConfigure(call, live)), errors.Join(err, checkNodeConfig(call.Changes))
			if !p.creating { // a new pool's nodes run nothing yet
				err = errors.Join(err, p.options.RollingPolicy.checkForNodeConfig())
			}
		default:
			err = errors.Join(err, checkNewName("name", jsondoc.GetAs[string](call.Body, poolNamePath)), checkPool(call.Body, live))
			if carried = append(carried, p.leaveRuntimeToRoll(&call)...); len(call.Changes) > 0 {
				steps = append(steps, p.planModify(call, live))
			}
		}
	}
	steps, receiptsErr := p.receipts.settle(steps, func(tags []any) reconcile.StartFunc { return p.addTags(tags, live) })
	if err = errors.Join(err, receiptsErr); err != nil {
		return nil, err
	}
	return steps, tooNew
}

func (p *pool) planModify(call schema.Call, live jsondoc.Object) reconcile.Step {
	for i := range call.Changes {
		p.complete(call.Body, &call.Changes[i], live)
		p.warnOfReach(call.Changes[i], live)
	}
	return reconcile.StepFor(call, p.modify(call.Body, live))
}

func (p *pool) modify(body, live jsondoc.Object) reconcile.StartFunc {
	return p.whenIdle(p.ifUnchanged(live, alibaba.ModifyNodePool.Request(body, p.id, p.poolID)))
}

// addTags sends the pool's tags with some added or changed.
func (p *pool) addTags(tags []any, live jsondoc.Object) reconcile.StartFunc {
	all := lo.UniqBy(append(tags, jsondoc.GetAs[[]any](live, poolTagsPath)...), func(tag any) string { return jsondoc.GetAs[string](tag, "key") })
	return p.modify(jsondoc.Object{"scaling_group": jsondoc.Object{"tags": withoutReserved(all)}}, live)
}

// withoutReserved is for the tags of a pool. ACK keeps its reserved ones, and refuses a request that holds one.
func withoutReserved(tags []any) []any {
	return lo.Reject(tags, func(tag any, _ int) bool { return isReserved(jsondoc.GetAs[string](tag, "key")) })
}

// complete adds to a call's body what a change needs and the overlay cannot say.
func (p *pool) complete(body jsondoc.Object, change *schema.Change, live jsondoc.Object) {
	switch change.Path {
	case labelsPath, taintsPath:
		body["update_nodes"] = p.options.UpdateNodes
	case poolTagsPath:
		jsondoc.Put(body, poolTagsPath, withoutReserved(jsondoc.GetAs[[]any](body, poolTagsPath)))
	case disksPath:
		disks := mergeDisks(change.Field.Elem, jsondoc.Objects(jsondoc.Get(p.given, disksPath)), jsondoc.Objects(jsondoc.Get(live, disksPath)))
		p.warnOfPlainDisks(disks, live)
		jsondoc.Put(body, disksPath, disks)
		change.After = change.Field.AsOptions(disks)
	case autoscaledPath:
		if wanted := jsondoc.GetAs[string](p.given, scalingTypePath); wanted != "" && change.After == true && jsondoc.IsZero(jsondoc.Get(live, scalingTypePath)) {
			jsondoc.Put(body, scalingTypePath, wanted)
		}
	}
}

// ifUnchanged reads the pool again just before a write. ACK takes no etag, and the request holds lists and blocks from the earlier read.
func (p *pool) ifUnchanged(before jsondoc.Object, request alibaba.Request) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		now, err := p.Get(ctx, alibaba.DescribeNodePool.Request(nil, p.id, p.poolID))
		if cloud.KindOf(err) == cloud.NotFound {
			return nil, err
		} else if err != nil {
			return nil, cloud.BeforeSend("check the pool", err)
		}
		for _, path := range []string{"auto_scaling", "kubernetes_config", "management", "node_config", "scaling_group", "status.total_nodes"} {
			if !jsondoc.Equal(jsondoc.Get(before, path), jsondoc.Get(now, path)) {
				return nil, &cloud.Error{Kind: cloud.Stale, Message: "the pool changed after it was read"}
			}
		}
		return p.start(request)(ctx, requestID)
	}
}
