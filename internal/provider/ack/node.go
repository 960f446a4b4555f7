package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
)

// nodeSet is the nodes that one task names.
type nodeSet struct {
	*clusterScope
	options            *nodeSpec
	removing, mayWrite bool
	// seen holds the instance id behind each id or name that has been a node during this task. It is nil before the first read.
	seen map[string]string
	// underWay tells that ACK has accepted a write whose end this task has not seen.
	underWay bool

	// From the latest read: the cluster's pools, the task's pool or nil, the named nodes in any pool, and the count of all nodes.
	pools []jsondoc.Object
	pool  jsondoc.Object
	found []jsondoc.Object
	total int
}

var nodePhases = map[string]reconcile.Phase{
	"initial": reconcile.Creating, "pending": reconcile.Creating, "starting": reconcile.Creating,
	"running":  reconcile.Ready,
	"stopping": reconcile.Degraded, "stopped": reconcile.Degraded,
	"failed":   reconcile.Failed,
	"removing": reconcile.Deleting,
}

func nodeObservation(node jsondoc.Object, err error) (reconcile.Observation, error) {
	status := jsondoc.Text(node["node_status"])
	unready := lo.Ternary(status == "" || status == "Ready", "", "its status in Kubernetes is "+status)
	observed, err := reconcile.NewObservation(node, err, "state", nodePhases, jsondoc.Text(node["error_message"]), unready)
	if observed.Phase == reconcile.Ready && unready != "" {
		observed.Phase = reconcile.Degraded
	}
	return observed, err
}

func inPhase(nodes []jsondoc.Object, phase reconcile.Phase) []jsondoc.Object {
	return lo.Filter(nodes, func(node jsondoc.Object, _ int) bool {
		observed, _ := nodeObservation(node, nil)
		return observed.Phase == phase
	})
}

func describeNodes(nodes []jsondoc.Object) string {
	return strings.Join(lo.Map(nodes, func(node jsondoc.Object, _ int) string {
		observed, _ := nodeObservation(node, nil)
		return fmt.Sprintf("%s has the %s", node["instance_id"], observed.Reason)
	}), "; ")
}

func instanceIDs(nodes []jsondoc.Object) []string { return jsondoc.Pluck(nodes, "instance_id") }

func (n *nodeSet) String() string {
	listed, holder := n.options.listed(), n.clusterScope.String()
	if n.options.Pool.given() {
		holder = fmt.Sprintf("%s of %s", &n.options.Pool, holder)
	}
	return fmt.Sprintf("%s %s of %s", lo.Ternary(len(listed) == 1, "node", "nodes"), cmp.Or(strings.Join(listed, ", "), "(none)"), holder)
}

// readNodes finds the pool and the named nodes. The pools are read first, so that nodes are never older than a pool that was seen idle.
func (n *nodeSet) readNodes(ctx context.Context) (err error) {
	var pools, all []jsondoc.Object
	if _, err = n.readCached(ctx); err == nil && !n.missing() && !n.unborn() {
		if pools, err = n.poolsNamed(ctx, ""); err == nil {
			all, err = n.Nodes(ctx, n.id, nil)
		}
	}
	if err != nil {
		return fmt.Errorf("read: %w", err)
	}
	n.pools, n.total, n.found = pools, len(all), n.pick(all)
	if n.pool, err = n.options.Pool.find(pools); n.pool == nil {
		n.pool = n.predictedPool(ctx)
	}
	return err
}

// pick returns the named nodes. Names are looked up in the first read only, because a new node can get the address, and so the name, of a removed one.
func (n *nodeSet) pick(all []jsondoc.Object) []jsondoc.Object {
	first := n.seen == nil
	if first {
		n.seen = map[string]string{}
	}
	picked := lo.Filter(all, func(node jsondoc.Object, _ int) bool {
		id, name := jsondoc.Text(node["instance_id"]), strings.ToLower(jsondoc.Text(node["node_name"]))
		byID, byName := slices.Contains(n.options.instanceIDs, id), slices.Contains(n.options.NodeNames, name) && (first || n.seen[name] == id)
		if byID {
			n.seen[id] = id
		}
		if byName {
			n.seen[name] = id
		}
		return byID || byName
	})
	slices.SortFunc(picked, func(a, b jsondoc.Object) int {
		return strings.Compare(jsondoc.Text(a["instance_id"]), jsondoc.Text(b["instance_id"]))
	})
	return picked
}

// inPool tells whether a node is in the task's pool.
func (n *nodeSet) inPool(node jsondoc.Object, _ int) bool {
	return n.pool != nil && node["nodepool_id"] == jsondoc.Get(n.pool, poolIDPath)
}

// poolOf returns nil for a node that is in no pool.
func (n *nodeSet) poolOf(node jsondoc.Object) jsondoc.Object {
	return jsondoc.Find(n.pools, poolIDPath, node["nodepool_id"])
}

// checkPool refuses the named nodes that are not in the named pool.
func (n *nodeSet) checkPool(consequence string) error {
	return errors.Join(lo.Map(lo.Reject(n.found, n.inPool), func(node jsondoc.Object, _ int) error {
		name := cmp.Or(poolNameOf(n.poolOf(node)), jsondoc.Text(node["nodepool_id"]))
		return fmt.Errorf("%s is in %s, and not in the %s; %s", node["instance_id"], lo.Ternary(name == "", "no pool", "the pool "+name), &n.options.Pool, consequence)
	})...)
}

// Observe gives the phase of the node that most needs attention. A list to attach always exists, so that each attachment is a change to it:
// that counts as disruptive, and after a failure shows which instances went in.
func (n *nodeSet) Observe(ctx context.Context) (reconcile.Observation, error) {
	if err := n.readNodes(ctx); err != nil {
		return reconcile.Observation{}, err
	}
	nodes := lo.Ternary(n.removing, n.found, lo.Filter(n.found, n.inPool))
	if n.removing && len(nodes) == 0 || n.missing() && n.forecast != nil {
		return reconcile.Observation{Phase: reconcile.Absent}, nil
	}
	observed := reconcile.Observation{
		Phase: reconcile.Ready, UID: strings.Join(instanceIDs(nodes), ","),
		Object: jsondoc.Object{instancesPath: lo.ToAnySlice(instanceIDs(nodes)), "nodes": lo.ToAnySlice(nodes)},
	}
	if n.underWay { // if the task fails now, those that are still joining are not among its changes
		observed.Derived = jsondoc.Object{instancesPath: lo.ToAnySlice(lo.Without(instanceIDs(nodes), instanceIDs(inPhase(nodes, reconcile.Creating))...))}
	}
	if failed := instanceIDs(inPhase(nodes, reconcile.Failed)); len(failed) > 0 {
		observed.Remedy = fmt.Sprintf("first remove only %s, in a task with state: absent", strings.Join(failed, ", "))
		if !n.mayWrite { // to a task that only compares, they are missing
			observed.Derived = jsondoc.Object{instancesPath: lo.ToAnySlice(lo.Without(instanceIDs(nodes), failed...))}
		}
	}
	for _, phase := range []reconcile.Phase{reconcile.Deleting, reconcile.Creating, reconcile.Failed, reconcile.Unknown, reconcile.Degraded} {
		if some := inPhase(nodes, phase); len(some) > 0 {
			observed.Phase, observed.Reason = phase, describeNodes(some)
			if phase.Changing() && (!n.removing || phase != reconcile.Deleting || len(some) < len(nodes)) {
				observed.Phase = reconcile.Busy
			}
			break
		}
	}
	observed.Stalled = n.stalled(ctx, observed)
	return observed, nil
}

// whenPoolIdle is whenIdle for a write on a pool, which can be busy while its cluster is not.
func (n *nodeSet) whenPoolIdle(live jsondoc.Object, start reconcile.StartFunc) reconcile.StartFunc {
	if observed, _ := poolObservation(live, nil); observed.Phase.Changing() {
		start = reconcile.Blocked(fmt.Sprintf("the pool %s is %s (%s)", poolNameOf(live), observed.Phase, observed.Reason))
	}
	return n.whenIdle(start)
}

// startStrictly is start for a task that fails if any of its parts does. The failure holds what ACK says of the failed nodes.
func (n *nodeSet) startStrictly(request alibaba.Request) reconcile.StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		var failedParts error
		_, operation, err := n.Start(ctx, request, func(text string) { failedParts = errors.New(text) })
		if n.underWay = operation != nil; !n.underWay {
			return nil, err
		}
		return &cloud.Operation{ID: operation.ID, Poll: func(ctx context.Context) (cloud.Progress, error) {
			progress, err := operation.Poll(ctx)
			n.underWay = !progress.Done
			if progress.Failure = cmp.Or(progress.Failure, failedParts); progress.Failure != nil && n.readNodes(ctx) == nil {
				if failed := inPhase(n.found, reconcile.Failed); len(failed) > 0 {
					progress.Failure = fmt.Errorf("%w; %s", progress.Failure, describeNodes(failed))
				}
			}
			return progress, err
		}}, err
	}
}

// ConnectionDetails gives a name for each node, so that the Secret still belongs to a list that has grown.
func (n *nodeSet) ConnectionDetails(reconcile.Observation) kube.ConnectionDetails {
	suffixes := lo.Map(n.options.listed(), func(node string, _ int) string { return "/nodes/" + node })
	return kube.ConnectionDetails{
		Names: n.names(suffixes...),
		Data:  map[string]string{"cluster": n.id, "region": n.Region, "instances": strings.Join(n.options.listed(), ",")},
	}
}
