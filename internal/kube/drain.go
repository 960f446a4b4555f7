package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// DrainOptions are those of kubectl drain, for a whole pool.
type DrainOptions struct {
	Timeout            int    `option:"timeout" unit:"seconds" default:"0" validate:"min=0"`
	MaxParallel        *int   `option:"max_parallel" default:"1" validate:"omitnil,min=1"`
	DeleteEmptyDirData bool   `option:"delete_emptydir_data" default:"false"`
	Force              bool   `option:"force" default:"false"`
	Endpoint           string `option:"endpoint" enum:"public,private,dns"`
}

// Limit is Timeout, or zero for none.
func (o DrainOptions) Limit() time.Duration { return time.Duration(o.Timeout) * time.Second }

const (
	// controllerLag is how long a controller gets to replace a pod that is gone.
	controllerLag = 10 * time.Second
	// scheduleLimit bounds the time that a successor is down for want of a node, unless there is a timeout. An autoscaler needs minutes.
	scheduleLimit = 10 * time.Minute
)

// Drainer empties the nodes of one pool through the Eviction API.
type Drainer struct {
	*Session
	Options DrainOptions
	Pool    PoolLabels

	daemonSets map[ObjectRef]bool // those known to exist
	started    map[string]*nodeDrain
	// repeated tells that the nodes which pods came back to have had their second turn.
	repeated bool
}

// nodeDrain is the work on one node.
type nodeDrain struct {
	since, emptySince time.Time
	// pods holds the uids of those that were there at the start. As with kubectl, later ones are not chased.
	pods   []string
	before []workload
	// resumed tells that an earlier run has evicted all of the pods.
	resumed, done bool
}

// NewDrainer returns a Drainer whose Pool is yet to be set.
func NewDrainer(session *Session, options DrainOptions) *Drainer {
	return &Drainer{Session: session, Options: options, daemonSets: map[ObjectRef]bool{}, started: map[string]*nodeDrain{}}
}

// blockedError ends a drain for good, whereas an error of a request may pass.
type blockedError struct{ error }

// Advance takes the drain as far as it can go without waiting.
func (d *Drainer) Advance(ctx context.Context) (cloud.Progress, error) {
	state, err := d.advance(ctx)
	if blocked, isBlocked := errors.AsType[blockedError](err); isBlocked {
		return cloud.Progress{Done: true, Failure: blocked.error}, nil
	}
	return cloud.Progress{Done: state == "" && err == nil, Detail: state}, err
}

// advance returns what the drain waits for, or "" at its end.
func (d *Drainer) advance(ctx context.Context) (string, error) {
	nodes, err := d.Nodes(ctx, d.Pool)
	if err != nil {
		return "", err
	}
	if len(nodes.Schedulable()) > 0 { // the cloud has added or repaired a node
		return "cordoning " + some(nodes.Schedulable().names(), 5, ", "), d.Cordon(ctx, nodes)
	}
	dead := lo.Reject(nodes, func(node Node, _ int) bool { return node.Status.Conditions.ready() }).names()
	var states []string
	// Nodes that this run or an earlier one has begun with come first.
	for i, node := range lo.UniqBy(slices.Concat(nodes.noted(runningNote), nodes), func(node Node) string { return node.Metadata.UID }) {
		if len(states) == lo.FromPtrOr(d.Options.MaxParallel, 1) {
			break
		}
		state, err := d.advanceNode(ctx, node, dead)
		if err != nil {
			return "", err
		}
		if state != "" {
			states = append(states, fmt.Sprintf("node %s (%d of %d): %s", node.Metadata.Name, i+1, len(nodes), state))
		}
	}
	if states != nil {
		return strings.Join(states, "; "), nil
	}
	return d.checkEmpty(ctx, nodes)
}

func (d *Drainer) advanceNode(ctx context.Context, node Node, dead []string) (state string, err error) {
	work := d.started[node.Metadata.UID]
	if work != nil && work.done {
		return "", nil
	}
	pods, refusals, err := d.podsToEvict(ctx, node)
	if err == nil && work == nil {
		work, err = d.begin(ctx, node, pods, refusals, dead)
	}
	if err != nil {
		return "", err
	}
	// No kubelet confirms the end of a pod on a dead node.
	left := lo.Filter(pods, func(p pod, _ int) bool {
		return slices.Contains(work.pods, p.Metadata.UID) && (!p.terminating() || !slices.Contains(dead, node.Metadata.Name))
	})
	if len(left) > 0 {
		state, err = d.evict(ctx, left)
	} else if state, err = d.missingSuccessor(ctx, work, dead); state != "" && work.resumed {
		state += fmt.Sprintf(" (an earlier run evicted its predecessor; to go on without it, remove the node's annotation %s)", runningNote)
	}
	work.done = state == "" && err == nil
	if limit := d.Options.Limit(); state != "" && limit > 0 && d.Env.Now().Sub(work.since) >= limit {
		return "", blockedError{fmt.Errorf("drain.timeout of %d s ran out on the node %s: %s", d.Options.Timeout, node.Metadata.Name, state)}
	}
	return state, err
}

// begin notes on the node what its pods' controllers have running, so that a later run still waits for their successors.
func (d *Drainer) begin(ctx context.Context, node Node, pods []pod, refusals, dead []string) (*nodeDrain, error) {
	if err := refuse(refusals); err != nil {
		return nil, blockedError{err}
	}
	work := &nodeDrain{since: d.Env.Now(), pods: lo.Map(pods, func(p pod, _ int) string { return p.Metadata.UID })}
	work.resumed = len(pods) == 0
	_ = json.Unmarshal([]byte(node.Metadata.Annotations[runningNote]), &work.before) // Without a note, the count starts now.
	for _, p := range pods {
		if w := workloadOf(p); p.moves() && !slices.ContainsFunc(work.before, func(known workload) bool { return known.UID == w.UID }) {
			now, err := d.readWorkload(ctx, w, dead)
			if err != nil {
				return nil, err
			}
			work.before = append(work.before, now.workload)
		}
	}
	if err := d.patchNodes(ctx, Nodes{node}, jsondoc.Object{runningNote: jsondoc.Format(append([]workload{}, work.before...))}, nil); err != nil {
		return nil, err
	}
	d.started[node.Metadata.UID] = work
	return work, nil
}

// evict asks for the eviction of each pod, and says which are left and what holds the first of them.
func (d *Drainer) evict(ctx context.Context, pods []pod) (string, error) {
	held := ""
	for _, p := range lo.Reject(pods, func(p pod, _ int) bool { return p.terminating() }) {
		err := d.post(ctx, podRef(p.Metadata.Namespace, p.Metadata.Name), "eviction", jsondoc.Object{
			"apiVersion": "policy/v1", "kind": "Eviction", "metadata": jsondoc.Object{"namespace": p.Metadata.Namespace, "name": p.Metadata.Name},
			// A StatefulSet's successor has the same name.
			"deleteOptions": jsondoc.Object{"preconditions": jsondoc.Object{"uid": p.Metadata.UID}},
		}, nil)
		switch failure, answered := errors.AsType[*cloud.Error](err); {
		case err == nil, answered && (failure.Kind == cloud.NotFound || failure.Kind == cloud.Stale):
		case !answered || failure.Status == 0 || failure.Kind == cloud.Throttled && !errors.Is(err, errBudget):
			return "", fmt.Errorf("evict %s: %w", p, err)
		case errors.Is(err, errBudget), errors.Is(err, errNamespaceTerminating), failure.Status >= http.StatusInternalServerError:
			held = cmp.Or(held, fmt.Sprintf("; %s is held: %s", p, failure.Message))
		default:
			return "", blockedError{fmt.Errorf("the eviction of %s was refused: %w", p, err)}
		}
	}
	if stuck, found := lo.Find(pods, pod.terminating); found {
		held = cmp.Or(held, fmt.Sprintf("; %s is terminating", stuck))
	}
	return fmt.Sprintf("%d %s left (%s)%s", len(pods), lo.Ternary(len(pods) == 1, "pod", "pods"), namePods(pods), held), nil
}

func (d *Drainer) missingSuccessor(ctx context.Context, work *nodeDrain, dead []string) (string, error) {
	work.emptySince = cmp.Or(work.emptySince, d.Env.Now())
	for _, before := range work.before {
		now, err := d.readWorkload(ctx, before, dead)
		if err != nil {
			return "", err
		}
		waited := d.Env.Now().Sub(work.emptySince)
		switch missing := now.shortOf(before, waited >= controllerLag); {
		case missing == "":
		case d.Options.Limit() == 0 && waited >= scheduleLimit && slices.ContainsFunc(now.starting, pod.unschedulable):
			return "", blockedError{fmt.Errorf("no node had room after %.0f s of %s", scheduleLimit.Seconds(), missing)}
		default:
			return missing, nil
		}
	}
	return "", nil
}

// checkEmpty looks for pods that have come to the nodes in spite of the cordon, and that would die with them.
func (d *Drainer) checkEmpty(ctx context.Context, nodes Nodes) (string, error) {
	pods, refusals, err := d.podsToEvict(ctx, nodes...)
	if pods = lo.Filter(pods, func(p pod, _ int) bool { return p.active() }); err != nil || len(pods) == 0 {
		return "", err
	}
	if !d.repeated {
		for _, node := range nodes {
			if slices.ContainsFunc(pods, func(p pod) bool { return p.Spec.NodeName == node.Metadata.Name }) {
				delete(d.started, node.Metadata.UID)
			}
		}
		d.repeated = true
		return "pods came back: " + namePods(pods), nil
	}
	budgets, err := d.budgets(ctx)
	if err != nil {
		return "", err
	}
	for _, b := range budgets {
		if covered := b.covered(pods); len(covered) > b.Status.DisruptionsAllowed {
			refusals = append(refusals, fmt.Sprintf("pods keep coming back to the cordoned nodes, and %s does not allow their loss: %s", b, namePods(covered)))
		}
	}
	if bound := lo.Reject(pods, func(p pod, _ int) bool { return p.tolerates(cordonTaint) }); len(bound) > 0 {
		refusals = append(refusals, "pods keep coming back to the cordoned nodes, as with a fixed nodeName: "+namePods(bound))
	}
	if err := refuse(refusals); err != nil {
		return "", blockedError{err}
	}
	d.Env.Warn("these pods tolerate a cordon and came back to the old nodes, so they are restarted when those are deleted: " + namePods(pods))
	return "", nil
}
