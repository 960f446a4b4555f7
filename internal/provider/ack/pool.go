package ack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	poolIDPath      = "nodepool_info.nodepool_id"
	poolNamePath    = "nodepool_info.name"
	sizePath        = "scaling_group.desired_size"
	passwordPath    = "scaling_group.login_password"
	disksPath       = "scaling_group.data_disks"
	poolTagsPath    = "scaling_group.tags"
	taintsPath      = "kubernetes_config.taints"
	labelsPath      = "kubernetes_config.labels"
	autoscaledPath  = "auto_scaling.enable"
	scalingTypePath = "auto_scaling.type"
	minimumPath     = "auto_scaling.min_instances"
	maximumPath     = "auto_scaling.max_instances"
)

type pool struct {
	*clusterScope
	options  *poolSpec
	poolID   string // from the task, or once it has been looked up
	creating bool
	// given holds the task's fields, before Resolve took any out.
	given jsondoc.Object
	// replaces is the pool that this one succeeds, and successor the one that succeeds it. Each can be nil.
	replaces  *provider.Replacement
	successor *pool
	receipts  receipts
	outdated  outdatedNodes
	// unconfigured holds the nodes that the last change of node_config left out.
	unconfigured poolNodes
	promise      sysctlPromise
	// rolledRuntime tells that this task has brought the runtime to the nodes, for when no read shows it.
	rolledRuntime bool
}

var poolPhases = map[string]reconcile.Phase{
	"initial": reconcile.Creating,
	"active":  reconcile.Ready,

	"scaling": reconcile.Busy, "removing": reconcile.Busy, "updating": reconcile.Busy, "upgrading": reconcile.Busy,
	"removing_nodes": reconcile.Busy, "repairing": reconcile.Busy,

	"failed":   reconcile.Failed,
	"deleting": reconcile.Deleting,
	"deleted":  reconcile.Absent,
}

func poolObservation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	failed := failedNodes(object)
	observed, err := reconcile.NewObservation(object, err, "status.state", poolPhases, failed)
	if observed.UID = jsondoc.GetAs[string](object, poolIDPath); observed.Phase == reconcile.Ready && failed != "" {
		observed.Phase = reconcile.Degraded
	}
	return observed, err
}

// failedNodes describes the nodes that did not join or are offline, which leave the pool's state active, or returns "".
func failedNodes(live jsondoc.Object) string {
	if failed := jsondoc.Number(jsondoc.Get(live, "status.failed_nodes")); failed > 0 {
		return fmt.Sprintf("%v of its %d nodes have failed", failed, nodeCount(live))
	}
	if offline := jsondoc.Number(jsondoc.Get(live, "status.offline_nodes")); offline > 0 {
		return fmt.Sprintf("%v of its %d nodes are offline", offline, nodeCount(live))
	}
	return ""
}

// nodeCount counts the pool's real nodes. Its desired size can be missing or out of date.
func nodeCount(live jsondoc.Object) int {
	return int(jsondoc.Number(cmp.Or(jsondoc.Get(live, "status.total_nodes"), jsondoc.Get(live, sizePath))))
}

func poolNameOf(live jsondoc.Object) string { return jsondoc.GetAs[string](live, poolNamePath) }

func number(n int) json.Number { return json.Number(strconv.Itoa(n)) }

// withSize returns a copy of a pool that has its count of nodes as its desired size, if it reports none.
func withSize(live jsondoc.Object) jsondoc.Object {
	if live = jsondoc.Clone(live); jsondoc.Get(live, sizePath) == nil {
		jsondoc.Put(live, sizePath, number(nodeCount(live)))
	}
	return live
}

func (p *pool) String() string {
	if p.options.id != "" && p.options.name != "" {
		return fmt.Sprintf("node pool %s (%s) of %s", p.options.name, p.options.id, p.clusterScope)
	}
	return fmt.Sprintf("node pool %s of %s", cmp.Or(p.options.id, p.options.name), p.clusterScope)
}

func (p *pool) NameFacts() jsondoc.Object {
	info := jsondoc.Object{"name": p.options.name, "nodepool_id": p.poolID, "region_id": p.Region}
	return jsondoc.Object{"nodepool_info": lo.OmitByValues(info, []any{""})}
}

// poolsNamed filters the list itself, because whether ACK's own filter is exact is not documented.
func (s *clusterScope) poolsNamed(ctx context.Context, name string) ([]jsondoc.Object, error) {
	listed, err := s.List(ctx, alibaba.ListNodePools.Request(nil, s.id), "nodepools")
	return slices.DeleteFunc(listed, func(p jsondoc.Object) bool { return name != "" && jsondoc.Get(p, poolNamePath) != name }), err
}

func (p *pool) Observe(ctx context.Context) (reconcile.Observation, error) {
	if parent, err := p.readCached(ctx); err != nil || p.missing() {
		return parent, err
	}
	if p.unborn() {
		return p.predictNested(), nil
	}
	if p.poolID, p.newPoolID = cmp.Or(p.poolID, p.newPoolID), ""; p.poolID == "" {
		matches, err := p.poolsNamed(ctx, p.options.name)
		if err != nil {
			return poolObservation(nil, err)
		}
		if p.poolID, err = uniqueID(matches, poolIDPath, "nodepool_id"); p.poolID == "" {
			return reconcile.Observation{Phase: reconcile.Absent, Stalled: p.last.Stalled}, err
		}
	}
	detail, err := p.Get(ctx, alibaba.DescribeNodePool.Request(nil, p.id, p.poolID))
	observed, err := poolObservation(detail, err)
	observed.Stalled = cmp.Or(p.stalled(ctx, observed), p.last.Stalled) // another pool's task blocks this one too
	if observed.Derived = (jsondoc.Object{"name": jsondoc.Get(detail, poolNamePath)}); observed.Phase == reconcile.Absent && p.options.id == "" {
		p.poolID = ""
	}
	return observed, err
}

func (p *pool) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	p.given, p.creating = jsondoc.Clone(desired), p.creating || observed.Predicted
	for _, note := range append(dropIneffective(desired, observed.Object), spotNotes(desired, observed.Object)...) {
		p.warn(note)
	}
	if observed.Object == nil {
		return nil, nil
	}
	if !p.creating && !jsondoc.IsZero(jsondoc.Get(desired, passwordPath)) {
		p.warn(passwordPath + " is not checked or applied on an existing pool; change it in the console, and give it under init_provider to end this warning")
	}
	live := withSize(observed.Object)
	size, nodes := jsondoc.Get(desired, sizePath), nodeCount(live)
	if size != nil && jsondoc.EqualNumbers(size, jsondoc.Get(live, sizePath)) && int(jsondoc.Number(size)) != nodes && !observed.Phase.Changing() {
		p.warn(fmt.Sprintf("%s is %v, as the task says, but the pool has %d nodes", sizePath, size, nodes))
	}
	p.receipts.resolve(NodePool.Fields(), desired, live, tagsOf(jsondoc.AsObject(live["scaling_group"])))
	err := p.resolveSysctl(ctx, desired, live)
	if err == nil {
		err = p.resolveUnconfigured(ctx, desired, live)
	}
	if err != nil {
		return nil, err
	}
	if live[versionPath], err = p.resolveVersion(ctx, desired, observed.Object); err == nil {
		live[rollPath], err = p.resolveRoll(ctx, desired, observed.Object)
	}
	return live, err
}

func (p *pool) PlanCreate(ctx context.Context, desired, body jsondoc.Object) ([]reconcile.Step, error) {
	if p.options.id != "" {
		return nil, errors.New("it does not exist, and ACK chooses ids itself; to create a pool, give name without nodepool_id")
	}
	if err := errors.Join(checkNewName("name", p.options.name), prepareNewPool(body)); err != nil {
		return nil, err
	}
	autoMode := jsondoc.Get(body, autoModePath) == true
	if autoMode && !p.missing() && jsondoc.Get(p.last.Object, autoModePath) != true {
		return nil, schema.OptionErrorf(autoModePath, "needs a cluster that was created in auto mode")
	}
	if !autoMode && jsondoc.Get(body, autoscaledPath) == true && jsondoc.Get(body, maximumPath) == nil {
		p.warn(fmt.Sprintf("the new pool %s can get no nodes; give %s", p.options.name, maximumPath))
	}
	p.creating = true
	jsondoc.Put(body, poolNamePath, p.options.name)
	steps := []reconcile.Step{{ID: "create", Name: "create", Preview: body, ReadLag: readLag, Start: p.startWhenIdle(alibaba.CreateNodePool.Request(body, p.id))}}
	if p.missing() {
		return steps, p.errMissing()
	}
	steps[0].NeedsFollowUp = jsondoc.Get(body, "management.auto_upgrade_policy") != nil // it may need a receipt
	if p.replaces != nil {
		if err := p.inheritSize(ctx, &steps[0], body); err != nil {
			return nil, err
		}
	}
	return steps, p.checkControlPlane(jsondoc.Text(desired[versionPath]))
}

func (p *pool) PlanDelete(ctx context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	if live := observed.Derived["name"]; p.options.name != "" && live != p.options.name {
		return nil, schema.OptionErrorf("name", "is %s, but that pool is named %s; nothing was deleted", p.options.name, live)
	}
	if p.successor != nil && p.poolID != "" && p.successor.poolID == p.poolID {
		return nil, schema.OptionErrorf("replaces", "names the pool itself, %s; give the new pool another name, without nodepool_id", p.poolID)
	}
	if nodes := jsondoc.Number(jsondoc.Get(observed.Object, "status.total_nodes")); nodes > 0 && !p.options.Force {
		return nil, fmt.Errorf("it has %v nodes; give force: true to delete them with it, or scale it to 0 first", nodes)
	}
	p.warnOfSubscription(observed.Object)
	if err := p.warnOfAttached(ctx, observed.Object); err != nil {
		return nil, err
	}
	request := alibaba.DeleteNodePool.Request(jsondoc.Object{"force": p.options.Force}, p.id, p.poolID)
	return []reconcile.Step{{ID: "delete", Name: "delete", Start: p.startWhenIdle(request)}}, nil
}
