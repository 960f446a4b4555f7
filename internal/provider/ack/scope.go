package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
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
	warn     func(string)
	// last is the latest read. It is reused until the task has written something.
	last    reconcile.Observation
	written bool
}

// parentOptions names the cluster that holds a pool or an add-on.
type parentOptions struct {
	ClusterID   any          `option:"cluster_id"`
	ClusterName string       `option:"cluster_name" format:"trimmed"`
	Cloud       cloudOptions `option:",squash"`
	scope       *clusterScope
}

func (o *parentOptions) validate(env cloud.Env) error {
	s, err := newClusterScope(env, o.Cloud, o.ClusterID, o.ClusterName)
	o.scope = s
	if result, registered := o.ClusterID.(jsondoc.Object); registered && s.byName {
		// Check mode's preview of a new cluster has a name, but no id yet.
		s.name = cmp.Or(s.name, jsondoc.GetAs[string](result, "name"))
	}
	switch {
	case s.byName && s.name == "":
		err = errors.Join(schema.OptionErrorf("cluster_id", "is required, unless cluster_name is given"), err)
	case !s.byName && o.ClusterName != "":
		err = errors.Join(schema.OptionErrorf("cluster_name", "cannot be given together with cluster_id"), err)
	}
	return err
}

func newClusterScope(env cloud.Env, o cloudOptions, reference any, name string) (*clusterScope, error) {
	client, clientErr := alibaba.New(o.Alibaba, env)
	id, idErr := readID("cluster_id", reference)
	return &clusterScope{Client: client, id: id, name: name, byName: id == "", warn: env.Warn}, errors.Join(idErr, clientErr)
}

// readID takes an id, or a registered result that holds one.
func readID(option string, reference any) (string, error) {
	if result, registered := reference.(jsondoc.Object); registered {
		reference = cmp.Or(result[option], jsondoc.Get(result, "nodepool_info."+option))
	}
	id := strings.TrimSpace(jsondoc.Text(reference))
	if id == "" {
		return "", nil
	}
	return id, options.CheckName(option, "resource_name", id)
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

	"failed": reconcile.Failed, "delete_failed": reconcile.Failed,
	"deleting": reconcile.Deleting,
	"deleted":  reconcile.Absent,
}

func clusterObservation(object jsondoc.Object, err error) (reconcile.Observation, error) {
	return reconcile.NewObservation(object, err, "state", clusterPhases)
}

// uniqueID returns the id of the one match, or "" if there is none.
func uniqueID(matches []jsondoc.Object, idPath, option string) (string, error) {
	ids := make([]string, len(matches))
	for i, match := range matches {
		ids[i] = jsondoc.GetAs[string](match, idPath)
	}
	if len(ids) > 1 {
		return "", fmt.Errorf("the name is not unique; give one of these as %s: %s", option, strings.Join(ids, ", "))
	}
	return strings.Join(ids, ""), nil
}

// named lists the region's clusters that have exactly that name, or all of them for "".
func (s *clusterScope) named(ctx context.Context, name string) ([]jsondoc.Object, error) {
	listed, err := s.Clusters(ctx, name)
	return slices.DeleteFunc(listed, func(c jsondoc.Object) bool {
		return name != "" && c["name"] != name || c["region_id"] != s.Region || c["state"] == "deleted"
	}), err
}

func (s *clusterScope) read(ctx context.Context) (reconcile.Observation, error) {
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
	detail, err := s.Cluster(ctx, s.id)
	observed, err := clusterObservation(detail, err)
	if region := jsondoc.GetAs[string](observed.Object, "region_id"); err == nil && region != "" && region != s.Region {
		return observed, schema.OptionErrorf("alicloud_region", "is %s, but the cluster is in %s", s.Region, region)
	}
	if s.last = observed; observed.Phase == reconcile.Absent && s.byName {
		s.id = ""
	}
	return observed, err
}

// readCached spares a read of the cluster for each of a task's pools or add-ons.
func (s *clusterScope) readCached(ctx context.Context) (reconcile.Observation, error) {
	if s.last.Phase == reconcile.Ready && !s.written {
		return s.last, nil
	}
	return s.read(ctx)
}

func (s *clusterScope) missing() bool { return s.last.Phase == reconcile.Absent }

func (s *clusterScope) errMissing() error {
	return fmt.Errorf("the %s %w", s, reconcile.ErrDependencyMissing)
}

type write func(ctx context.Context) (alibaba.Started, error)

// start sends a write, and returns the ACK task that it starts as an operation.
func (s *clusterScope) start(send write) reconcile.StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		s.written = true
		started, err := send(ctx)
		if err != nil || started.TaskID == "" {
			return nil, err
		}
		poll := func(ctx context.Context) (cloud.Progress, error) { return s.Task(ctx, started.TaskID) }
		return &cloud.Operation{ID: started.TaskID, Poll: poll}, nil
	}
}

// startWhenIdle first checks that the cluster is idle, because ACK's answer to a write on a busy one is not documented.
func (s *clusterScope) startWhenIdle(send write) reconcile.StartFunc {
	return s.start(func(ctx context.Context) (alibaba.Started, error) {
		observed, err := s.read(ctx)
		switch {
		case err != nil:
			return alibaba.Started{}, cloud.BeforeSend("check the cluster", err)
		case observed.Phase.Changing():
			return alibaba.Started{}, &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("the cluster is %s (%s)", observed.Phase, observed.Reason)}
		case observed.Phase == reconcile.Absent:
			return alibaba.Started{}, &cloud.Error{Kind: cloud.NotFound, Message: "the cluster is gone"}
		}
		return send(ctx)
	})
}

// endpoints reads master_url, which is JSON inside a string.
func endpoints(cluster jsondoc.Object) (public, private string) {
	urls := jsondoc.ParseOrNil([]byte(jsondoc.GetAs[string](cluster, "master_url")))
	return jsondoc.GetAs[string](urls, "api_server_endpoint"), jsondoc.GetAs[string](urls, "intranet_api_server_endpoint")
}
