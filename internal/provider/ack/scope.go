package ack

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// readLag is how long ACK's reads are given to show a write. No creation has an idempotency token,
// so one whose reply was lost is looked for this long before it is sent again.
const readLag = time.Minute

// clusterScope is the cluster that a task is about, found by its id or its exact name.
type clusterScope struct {
	*alibaba.Client
	id, name string
	byName   bool
	env      cloud.Env
	warn     func(string)
	// last is the latest read. It is reused until the task has written something.
	last      reconcile.Observation
	written   bool
	newPoolID string // from the reply to the last write
	// regionalDenied tells that the caller may not read the region's own list of clusters.
	regionalDenied bool
	// sideFailures counts the passing failures of reads that the task can do without.
	sideFailures int
	// busyReads counts the reads that found work under way, and paused is what the last look at the tasks found.
	busyReads int
	paused    error
	// forecast is set while last comes from a stack's plan, and tornDown once that has the cluster deleted.
	forecast *reconcile.Prediction[*cluster]
	tornDown bool
	// inStack tells that a stack deletes the cluster, and slowedDown that the read of its attached instances was throttled.
	inStack, slowedDown bool
	// prechecked holds the ids of the pre-checks that have passed. upgradedLately is nil until the tasks are read.
	prechecked     []string
	upgradedLately *bool
	endedTasks     map[string]alibaba.Task
	// olderNodes holds, by a pool's id, the nodes that Kubernetes shows below the version which ACK reports for it.
	olderNodes map[string][]string
	// kubeContext is for reading the nodes from Kubernetes, until that has failed.
	kubeContext    kube.Context
	kubeUnreadable bool
}

func (s *clusterScope) String() string {
	if s.byName {
		return fmt.Sprintf("cluster %s in %s", s.name, s.Region)
	}
	return fmt.Sprintf("cluster %s in %s", s.id, s.Region)
}

var clusterPhases = map[string]reconcile.Phase{
	"initial": reconcile.Creating,
	"running": reconcile.Ready,

	"updating": reconcile.Busy, "upgrading": reconcile.Busy, "scaling": reconcile.Busy,
	"draining": reconcile.Busy, "removing": reconcile.Busy, "migrating": reconcile.Busy,

	"inactive": reconcile.Degraded, "unavailable": reconcile.Degraded, "waiting": reconcile.Degraded, "disconnected": reconcile.Degraded,
	"updating_failed": reconcile.Degraded, "stopped": reconcile.Degraded,

	"failed": reconcile.Failed, "create_timeout": reconcile.Failed, "delete_failed": reconcile.Failed,
	"deleting": reconcile.Deleting,
	"deleted":  reconcile.Absent,
}

func clusterObservation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	observed, err := reconcile.NewObservation(object, err, "state", clusterPhases)
	observed.UID = jsondoc.Text(object["cluster_id"])
	return observed, err
}

func (s *clusterScope) read(ctx context.Context) (reconcile.Observation, error) {
	if s.adoptForecast(ctx) {
		return s.last, nil
	}
	if s.id == "" {
		matches, err := s.named(ctx, s.name)
		if err != nil {
			return reconcile.Observation{}, fmt.Errorf("look for the cluster: %w", err)
		}
		if s.id, err = uniqueID(matches, "cluster_id", "cluster_id"); s.id == "" {
			s.last = reconcile.Observation{Phase: reconcile.Absent}
			return s.last, err
		}
	}
	detail, err := s.Get(ctx, alibaba.DescribeCluster.Request(nil, s.id))
	observed, err := clusterObservation(detail, err)
	observed.Stalled = s.stalled(ctx, observed)
	if region := jsondoc.GetAs[string](observed.Object, "region_id"); err == nil && region != "" && region != s.Region {
		return observed, schema.OptionErrorf("alicloud_region", "is %s, but the cluster is in %s", s.Region, region)
	}
	if observed.Phase == reconcile.Absent && !s.byName && s.last.Phase == "" {
		s.warn(fmt.Sprintf("the %s was not found; an id is looked for in that region only, so check alicloud_region", s))
	}
	if s.last = observed; observed.Phase == reconcile.Absent && s.byName {
		s.id = ""
	}
	return observed, err
}

// stalled tells whether a paused task is what keeps the cluster, or a part of it, busy. It asks only now and then.
func (s *clusterScope) stalled(ctx context.Context, observed reconcile.Observation) error {
	const every = 10
	if !observed.Phase.Changing() {
		return nil
	}
	if s.busyReads++; s.busyReads%every == 1 {
		var err error
		// The look only spares a wait, so it may fail, as long as a request to slow down is obeyed.
		if s.paused, err = s.PausedTask(ctx, s.id); cloud.KindOf(err) == cloud.Throttled {
			return err
		}
	}
	return s.paused
}

// readCached spares a read of the cluster for each of a task's pools or add-ons.
func (s *clusterScope) readCached(ctx context.Context) (reconcile.Observation, error) {
	if s.last.Phase == reconcile.Ready && !s.written && s.forecast == nil {
		return s.last, nil
	}
	return s.read(ctx)
}

func (s *clusterScope) missing() bool { return s.last.Phase == reconcile.Absent }

func (s *clusterScope) errMissing() error {
	return fmt.Errorf("the %s %w", s, reconcile.ErrDependencyMissing)
}

// start returns the StartFunc of a write. If the reply names a new resource, its id is kept for the reads that follow.
func (s *clusterScope) start(request alibaba.Request) reconcile.StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		s.written = true
		reply, operation, err := s.Start(ctx, request, s.warn)
		s.id, s.newPoolID = cmp.Or(s.id, jsondoc.Text(reply["cluster_id"])), jsondoc.Text(reply["nodepool_id"])
		return operation, err
	}
}

// startWhenIdle first checks that the cluster is idle, because ACK does not promise to refuse a write on a busy one.
func (s *clusterScope) startWhenIdle(request alibaba.Request) reconcile.StartFunc {
	return s.whenIdle(s.start(request))
}

func (s *clusterScope) whenIdle(start reconcile.StartFunc) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		s.written = true
		switch observed, err := s.read(ctx); {
		case err != nil:
			return nil, cloud.BeforeSend("check the cluster", err)
		case observed.Stalled != nil:
			return nil, observed.Stalled
		case observed.Phase.Changing():
			return nil, &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("the cluster is %s (%s)", observed.Phase, observed.Reason)}
		case observed.Phase == reconcile.Absent:
			return nil, &cloud.Error{Kind: cloud.NotFound, Message: "the cluster is gone"}
		}
		return start(ctx, requestID)
	}
}

// addonInstance reads one installed add-on.
func (s *clusterScope) addonInstance(ctx context.Context, name string) (jsondoc.Object, error) {
	instance, err := s.Get(ctx, alibaba.GetAddonInstance.Request(nil, s.id, name))
	if alibaba.IsAddonAbsent(err) {
		err = &cloud.Error{Kind: cloud.NotFound, Code: alibaba.AddonNotFound, Message: "it is not installed"}
	}
	return instance, err
}

// doWithout takes the error of a read that only serves a warning or an early check, and returns nil if the task can go on without it.
// A passing failure is retried a few times. A denial counts if the cluster cannot be read either, since it is then not of one action.
func (s *clusterScope) doWithout(ctx context.Context, err error) error {
	const tries = 3
	switch kind := cloud.KindOf(err); {
	case ctx.Err() != nil || kind == cloud.Throttled:
		return err
	case kind == cloud.Transient || kind == cloud.Unreachable:
		if s.sideFailures++; s.sideFailures < tries {
			return err
		}
	case kind == cloud.Denied && s.id != "":
		if _, err := s.Get(ctx, alibaba.DescribeCluster.Request(nil, s.id)); cloud.KindOf(err) == cloud.Denied {
			return err
		}
	}
	return nil
}

// skipCheck is doWithout, and warns of what was not checked.
func (s *clusterScope) skipCheck(ctx context.Context, what string, err error) error {
	if err := s.doWithout(ctx, err); err != nil {
		return fmt.Errorf("check %s: %w", what, err)
	}
	s.warn(fmt.Sprintf("%s could not be checked: %v", what, err))
	return nil
}

// catalogue lists the add-ons that the cluster can have.
func (s *clusterScope) catalogue(ctx context.Context) ([]jsondoc.Object, error) {
	target, err := s.catalogueTarget(ctx)
	if err != nil {
		return nil, err
	}
	return s.List(ctx, alibaba.ListAddons.Request(target), "addons")
}

// endpoints reads master_url, which is JSON inside a string.
func endpoints(cluster jsondoc.Object) (public, private string) {
	urls := jsondoc.ParseOrNil([]byte(jsondoc.GetAs[string](cluster, "master_url")))
	return jsondoc.GetAs[string](urls, "api_server_endpoint"), jsondoc.GetAs[string](urls, "intranet_api_server_endpoint")
}

func (s *clusterScope) existsOrWarn(ctx context.Context) (bool, error) {
	_, err := s.readCached(ctx)
	if err == nil && s.missing() && s.byName {
		s.warn(fmt.Sprintf("the %s was not found", s))
	}
	return err == nil && !s.missing(), err
}
