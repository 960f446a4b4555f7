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
	last      reconcile.Observation
	written   bool
	newPoolID string // from the reply to the last write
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
	ids := jsondoc.Pluck(matches, idPath)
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
	detail, err := s.Get(ctx, alibaba.DescribeCluster.Request(nil, s.id))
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

// start returns the StartFunc of a write. If the reply names a new resource, its id is kept for the reads that follow.
func (s *clusterScope) start(request alibaba.Request) reconcile.StartFunc {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		s.written = true
		reply, operation, err := s.Start(ctx, request)
		s.id, s.newPoolID = cmp.Or(s.id, jsondoc.Text(reply["cluster_id"])), jsondoc.Text(reply["nodepool_id"])
		return operation, err
	}
}

// startWhenIdle first checks that the cluster is idle, because ACK's answer to a write on a busy one is not documented.
func (s *clusterScope) startWhenIdle(request alibaba.Request) reconcile.StartFunc {
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		s.written = true
		switch observed, err := s.read(ctx); {
		case err != nil:
			return nil, cloud.BeforeSend("check the cluster", err)
		case observed.Phase.Changing():
			return nil, &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("the cluster is %s (%s)", observed.Phase, observed.Reason)}
		case observed.Phase == reconcile.Absent:
			return nil, &cloud.Error{Kind: cloud.NotFound, Message: "the cluster is gone"}
		}
		return s.start(request)(ctx, requestID)
	}
}

// tag adds or changes the cluster's tags, each a key and a value, and keeps all others.
func (s *clusterScope) tag(tags ...any) alibaba.Request {
	return alibaba.TagResources.Request(jsondoc.Object{"region_id": s.Region, "resource_type": "CLUSTER", "resource_ids": []string{s.id}, "tags": tags})
}

func (s *clusterScope) untag(keys ...string) alibaba.Request {
	return alibaba.UntagResources.Request(jsondoc.Object{"region_id": s.Region, "resource_type": "CLUSTER", "resource_ids": []string{s.id}, "tag_keys": keys})
}

// addonInstance reads one installed add-on.
func (s *clusterScope) addonInstance(ctx context.Context, name string) (jsondoc.Object, error) {
	return s.Get(ctx, alibaba.GetAddonInstance.Request(nil, s.id, name))
}

// catalogue lists the add-ons that the cluster can have.
func (s *clusterScope) catalogue(ctx context.Context) ([]jsondoc.Object, error) {
	return s.List(ctx, alibaba.ListAddons.Request(jsondoc.Object{"cluster_id": s.id}), "addons")
}

// endpoints reads master_url, which is JSON inside a string.
func endpoints(cluster jsondoc.Object) (public, private string) {
	urls := jsondoc.ParseOrNil([]byte(jsondoc.GetAs[string](cluster, "master_url")))
	return jsondoc.GetAs[string](urls, "api_server_endpoint"), jsondoc.GetAs[string](urls, "intranet_api_server_endpoint")
}

func (s *clusterScope) existsOrWarn(ctx context.Context) (bool, error) {
	_, err := s.readCached(ctx)
	if err == nil && s.missing() {
		s.warn(fmt.Sprintf("the %s was not found", s))
	}
	return err == nil && !s.missing(), err
}
