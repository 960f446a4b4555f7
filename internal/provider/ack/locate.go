package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// lag is how long ACK's reads are given to show a write. No creation has an idempotency token,
// so one whose reply was lost is looked for this long before it is sent again.
const lag = time.Minute

// home is the cluster that a task is about, found by its id or its exact name.
type home struct {
	*alibaba.Client
	id, name string
	byName   bool
	warn     func(string)
	// last is the latest read. It serves again until the task has written something.
	last    reconcile.Observation
	written bool
}

// parentOptions names the cluster that holds a pool or an add-on.
type parentOptions struct {
	ClusterID   any             `option:"cluster_id"`
	ClusterName string          `option:"cluster_name" format:"trimmed"`
	Alibaba     alibaba.Options `option:",squash" profile:"*"`
}

func (o parentOptions) bind(t *ansible.Task) (*home, error) {
	h, err := newHome(t, o.Alibaba, o.ClusterID, o.ClusterName)
	if result, registered := o.ClusterID.(jsondoc.Object); registered && h.byName {
		// Check mode's preview of a new cluster has a name, but no id yet.
		h.name = cmp.Or(h.name, jsondoc.GetAs[string](result, "name"))
	}
	switch {
	case h.byName && h.name == "":
		err = errors.Join(schema.OptionErrorf("cluster_id", "is required, unless cluster_name is given"), err)
	case !h.byName && o.ClusterName != "":
		err = errors.Join(schema.OptionErrorf("cluster_name", "cannot be given together with cluster_id"), err)
	}
	return h, err
}

func newHome(t *ansible.Task, options alibaba.Options, reference any, name string) (*home, error) {
	client, badOptions := alibaba.New(options, t.Host())
	id, badID := readID("cluster_id", reference)
	return &home{Client: client, id: id, name: name, byName: id == "", warn: t.Warn}, errors.Join(badID, badOptions)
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
	return id, ansible.CheckName(option, "resource_name", id)
}

func (h *home) String() string {
	if h.byName {
		return fmt.Sprintf("cluster %s in %s", h.name, h.Region)
	}
	return fmt.Sprintf("cluster %s in %s", h.id, h.Region)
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

// only returns the id of the one match, or "" if there is none.
func only(matches []jsondoc.Object, idPath, option string) (string, error) {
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
func (h *home) named(ctx context.Context, name string) ([]jsondoc.Object, error) {
	listed, err := h.Clusters(ctx, name)
	return slices.DeleteFunc(listed, func(c jsondoc.Object) bool {
		return name != "" && c["name"] != name || c["region_id"] != h.Region || c["state"] == "deleted"
	}), err
}

func (h *home) read(ctx context.Context) (reconcile.Observation, error) {
	if h.id == "" {
		matches, err := h.named(ctx, h.name)
		if err != nil {
			return reconcile.Observation{}, fmt.Errorf("look for the cluster: %w", err)
		}
		if h.id, err = only(matches, "cluster_id", "cluster_id"); h.id == "" {
			h.last = reconcile.Observation{Phase: reconcile.Absent}
			return h.last, err
		}
	}
	detail, err := h.Cluster(ctx, h.id)
	seen, err := reconcile.Observed(detail, err, "state", clusterPhases)
	if region := jsondoc.GetAs[string](seen.Object, "region_id"); err == nil && region != "" && region != h.Region {
		return seen, schema.OptionErrorf("alicloud_region", "is %s, but the cluster is in %s", h.Region, region)
	}
	if h.last = seen; seen.Phase == reconcile.Absent && h.byName {
		h.id = ""
	}
	return seen, err
}

// recent is read for a pool or an add-on, several of which share one cluster.
func (h *home) recent(ctx context.Context) (reconcile.Observation, error) {
	if h.last.Phase == reconcile.Ready && !h.written {
		return h.last, nil
	}
	return h.read(ctx)
}

func (h *home) missing() bool { return h.last.Phase == reconcile.Absent }

func (h *home) errMissing() error { return fmt.Errorf("the %s %w", h, reconcile.ErrDependencyMissing) }

type write func(ctx context.Context) (alibaba.Started, error)

// start sends a write, and follows the task that it starts.
func (h *home) start(send write) reconcile.Start {
	return func(ctx context.Context, _ string) (*cloud.Operation, error) {
		h.written = true
		started, err := send(ctx)
		if err != nil || started.TaskID == "" {
			return nil, err
		}
		poll := func(ctx context.Context) (cloud.Progress, error) { return h.Task(ctx, started.TaskID) }
		return &cloud.Operation{ID: started.TaskID, Poll: poll}, nil
	}
}

// atRest is start for a write that needs the cluster idle, because ACK's answer to a busy one is not documented.
func (h *home) atRest(send write) reconcile.Start {
	return h.start(func(ctx context.Context) (alibaba.Started, error) {
		seen, err := h.read(ctx)
		switch {
		case err != nil:
			return alibaba.Started{}, cloud.BeforeSend("check the cluster", err)
		case seen.Phase.Changing():
			return alibaba.Started{}, &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("the cluster is %s (%s)", seen.Phase, seen.Reason)}
		case seen.Phase == reconcile.Absent:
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
