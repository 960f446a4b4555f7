package gce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// NodeGroup is a group of sole-tenant nodes.
var NodeGroup = &provider.Kind{
	Module: "gcp_compute_node_group", Noun: "node group", Provider: Provider, Role: provider.RoleNodeGroup, Timeout: 30 * time.Minute,
	Address:    provider.Address{Name: "name", Project: "project", Location: "zone"},
	ResultKeys: []string{"size", "nodeTemplate"},
	Fields:     sync.OnceValue(specOfNodeGroup.Build),
	NewSpec:    func() provider.Spec { return &groupSpec{} },
	NewQuery:   func() provider.Query { return &groupQuery{} },
}

type groupSpec struct {
	Name   string      `option:"name" required:"true" format:"trimmed" validate:"max=63,resource_name"`
	Zone   string      `option:"zone" required:"true" format:"link_name" profile:"zone,location"`
	Cloud  gcp.Options `option:",squash"`
	groups collection
}

func (o *groupSpec) Validate(r *provider.Request) (err error) {
	if o.groups, err = newCollection(r.Decoded, o.Cloud, "zone", o.Zone, "nodeGroups"); r.Absent() {
		return err
	}
	return errors.Join(err, r.ValidateFields(o.validateFields), r.ValidateRange("autoscalingPolicy.minNodes", "autoscalingPolicy.maxNodes"))
}

func (o *groupSpec) Bind(r *provider.Request) provider.Binding {
	return r.Single(&group{member: member{o.groups, o.Name}, projects: map[string]*google.Project{}})
}

const (
	maxNodes = 100
	modePath = "autoscalingPolicy.mode"
)

var windowStarts = []string{"00:00", "04:00", "08:00", "12:00", "16:00", "20:00"}

type group struct {
	member
	projects map[string]*google.Project // cached answers of Resource Manager
}

func (o *groupSpec) validateFields(desired jsondoc.Object) error {
	errs := []error{checkTemplate(desired, google.RegionOf(o.Zone)), checkShares(desired)}
	for _, path := range []string{"size", "initialSize", "autoscalingPolicy.minNodes", "autoscalingPolicy.maxNodes"} {
		if jsondoc.Number(jsondoc.Get(desired, path)) > maxNodes {
			errs = append(errs, schema.OptionErrorf(NodeGroup.Fields().Find(path).OptionPath(), "must be at most %d", maxNodes))
		}
	}
	if start := jsondoc.GetAs[string](desired, "maintenanceWindow.startTime"); start != "" && !slices.Contains(windowStarts, start) {
		errs = append(errs, schema.OptionErrorf("maintenance_window.start_time", "needs one of %s in UTC, not %s", strings.Join(windowStarts, ", "), start))
	}
	return errors.Join(errs...)
}

func (g *group) String() string { return "node group " + g.name + " " + g.Where() }

func (g *group) Observe(ctx context.Context) (reconcile.Observation, error) {
	observed, err := g.read(ctx)
	observed.Derived = jsondoc.Object{"shareSettings": sharesAsList(observed.Object)}
	return observed, err
}

func autoscaled(desired, observed jsondoc.Object) bool {
	mode := jsondoc.Effective(desired, observed, modePath)
	return mode == "ON" || mode == "ONLY_SCALE_OUT"
}

func (g *group) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	if autoscaled(desired, observed.Object) && desired["size"] != nil {
		g.Warn("size is not enforced while the autoscaler is on; initial_size sets the size at creation")
		delete(desired, "size")
	}
	if err := g.resolveShares(ctx, desired, observed.Object); err != nil {
		return nil, err
	}
	return nil, g.resolveTemplate(ctx, desired, observed)
}

func (g *group) PlanCreate(_ context.Context, desired, body jsondoc.Object) ([]reconcile.Step, error) {
	count := cmp.Or(desired["initialSize"], desired["size"])
	if count == nil && desired["autoscalingPolicy"] != nil {
		count = cmp.Or(jsondoc.Get(desired, "autoscalingPolicy.minNodes"), any("0"))
	}
	err := NodeGroup.Fields().CheckCreatable(body, "is required to create a group, as a name or through a reference that resolves")
	if count == nil {
		err = errors.Join(schema.OptionErrorf("size", "is required to create a group, unless initial_size or autoscaling_policy is given"), err)
	}
	if err != nil {
		return nil, err
	}
	body["name"] = g.name
	sharesAsMap(body)
	return []reconcile.Step{{
		ID: "create", Name: "create", Preview: body, NeedsFollowUp: desired["size"] != nil && desired["size"] != count && !autoscaled(desired, nil),
		Start: g.write(http.MethodPost, g.path(), url.Values{"initialNodeCount": {jsondoc.Text(count)}}, body),
	}}, nil
}

func (g *group) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	steps := make([]reconcile.Step, len(calls))
	policy := observed.Object["maintenancePolicy"]
	for i, call := range calls {
		steps[i] = reconcile.StepFor(call, nil)
		switch call.Via {
		case "setNodeTemplate":
			steps[i].Start = g.write(http.MethodPost, g.path(g.name, call.Via), nil, call.Body)
		case "patch":
			policy = cmp.Or(call.Body["maintenancePolicy"], policy)
			if fingerprint := observed.Object["fingerprint"]; fingerprint != nil {
				call.Body["fingerprint"] = fingerprint
			}
			sharesAsMap(call.Body)
			steps[i].Start = g.write(http.MethodPatch, g.path(g.name), nil, call.Body)
		default:
			if err := g.planResize(ctx, &steps[i], observed.Object, int(jsondoc.Number(call.Body["size"])), policy); err != nil {
				return nil, err
			}
		}
	}
	return steps, nil
}

func (g *group) PlanDelete(ctx context.Context, _ reconcile.Observation) ([]reconcile.Step, error) {
	nodes, err := g.nodes(ctx, g.name)
	if err != nil && cloud.KindOf(err) != cloud.NotFound {
		return nil, err
	}
	if busy := describeVMs(nodes); busy != "" {
		return nil, fmt.Errorf("VMs still run on it: %s; stop or move them first", busy)
	}
	return []reconcile.Step{{ID: "delete", Name: "delete", Start: g.write(http.MethodDelete, g.path(g.name), nil, nil)}}, nil
}

// Export with children puts the group's template first, as the group cannot be made without it.
func (g *group) Export(ctx context.Context, observed reconcile.Observation, children bool) ([]provider.ExportedTask, error) {
	desired := NodeGroup.Fields().Export(observed.Comparable(), nil)
	name := path.Base(jsondoc.Text(desired["nodeTemplate"]))
	desired["nodeTemplate"], desired["size"] = name, cmp.Or(observed.Object["size"], any(0))
	if autoscaled(nil, observed.Object) {
		desired["initialSize"] = desired["size"]
		delete(desired, "size")
	}
	tasks := []provider.ExportedTask{NodeGroup.Export(g.Ref(g.name, ""), desired)}
	if !children {
		return tasks, nil
	}
	used := &template{member: member{g.templates(), name}}
	observed, err := used.read(ctx)
	if err != nil || observed.Phase == reconcile.Absent {
		return tasks, err
	}
	first, err := used.Export(ctx, observed, false)
	return append(first, tasks...), err
}

type groupQuery struct {
	Zone         string `option:"zone" required:"true" format:"link_name" profile:"zone,location"`
	IncludeNodes bool   `option:"include_nodes" default:"false"`
	query        `option:",squash"`
}

func (q *groupQuery) Validate(d options.Decoded) error {
	return q.validate(d, "zone", q.Zone, "nodeGroups")
}

func (q *groupQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	found, err := q.query.List(ctx)
	if !q.IncludeNodes {
		return found, err
	}
	for _, group := range found {
		nodes, err := q.nodes(ctx, jsondoc.Text(group.Object["name"]))
		if err != nil && cloud.KindOf(err) != cloud.NotFound {
			return nil, err
		}
		group.Object["nodes"] = append([]jsondoc.Object{}, nodes...)
	}
	return found, err
}
