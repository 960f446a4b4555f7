package gce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// NodeGroup is the module gcp_compute_node_group.
var NodeGroup = ansible.Resource[groupOptions]{
	Name: "gcp_compute_node_group", Timeout: 30 * time.Minute, Body: groupSchema,
	Bind: func(t *ansible.Task, o *groupOptions, want jsondoc.Object) (ansible.Binding, error) {
		groups, err := newCollection(t, o.Google, "zones", o.Zone, "nodeGroups")
		g := &group{member: member{groups, o.Name}, projects: map[string]*google.Project{}}
		if !t.Absent {
			err = errors.Join(err, g.checkWish(want))
		}
		return ansible.Binding{Resource: g}, err
	},
}.Module()

type groupOptions struct {
	Name   string         `option:"name" required:"true" format:"trimmed" validate:"max=63,resource_name"`
	Zone   string         `option:"zone" required:"true" format:"link_name" profile:"zone,location"`
	Google google.Options `option:",squash" profile:"*"`
}

const (
	mostNodes = 100
	modePath  = "autoscalingPolicy.mode"
)

var windowStarts = []string{"00:00", "04:00", "08:00", "12:00", "16:00", "20:00"}

type group struct {
	member
	projects map[string]*google.Project // what Resource Manager has said
}

func (g *group) checkWish(want jsondoc.Object) error {
	problems := []error{g.checkReferences(want)}
	for _, path := range []string{"size", "initialSize", "autoscalingPolicy.minNodes", "autoscalingPolicy.maxNodes"} {
		if jsondoc.Number(jsondoc.Get(want, path)) > mostNodes {
			problems = append(problems, schema.OptionErrorf(groupSchema().Find(path).OptionPath(), "must be at most %d", mostNodes))
		}
	}
	if most := jsondoc.Get(want, "autoscalingPolicy.maxNodes"); most != nil && jsondoc.Number(jsondoc.Get(want, "autoscalingPolicy.minNodes")) > jsondoc.Number(most) {
		problems = append(problems, schema.OptionErrorf("autoscaling_policy.min_nodes", "is above max_nodes"))
	}
	if start := jsondoc.GetAs[string](want, "maintenanceWindow.startTime"); start != "" && !slices.Contains(windowStarts, start) {
		problems = append(problems, schema.OptionErrorf("maintenance_window.start_time", "needs one of %s in UTC, not %s", strings.Join(windowStarts, ", "), start))
	}
	return errors.Join(problems...)
}

func (g *group) String() string { return g.describe("node group") }

func (g *group) Observe(ctx context.Context) (reconcile.Observation, error) {
	have, err := g.read(ctx)
	have.Derived = jsondoc.Object{"shareSettings": sharesAsList(have.Object)}
	return have, err
}

func autoscaled(want, have jsondoc.Object) bool {
	mode := jsondoc.Effective(want, have, modePath)
	return mode == "ON" || mode == "ONLY_SCALE_OUT"
}

func (g *group) Resolve(ctx context.Context, want jsondoc.Object, have reconcile.Observation) (jsondoc.Object, error) {
	if autoscaled(want, have.Object) && want["size"] != nil {
		g.warn("size is not enforced while the autoscaler is on; initial_size sets the size at creation")
		delete(want, "size")
	}
	if err := g.resolveShares(ctx, want, have.Object); err != nil {
		return nil, err
	}
	return nil, g.resolveTemplate(ctx, want, have)
}

func (g *group) PlanCreate(_ context.Context, want, body jsondoc.Object) ([]reconcile.Step, error) {
	count := cmp.Or(want["initialSize"], want["size"])
	if count == nil && want["autoscalingPolicy"] != nil {
		count = cmp.Or(jsondoc.Get(want, "autoscalingPolicy.minNodes"), any("0"))
	}
	var problems []error
	if count == nil {
		problems = append(problems, schema.OptionErrorf("size", "is required to create a group, unless initial_size or autoscaling_policy is given"))
	}
	if jsondoc.IsZero(body["nodeTemplate"]) {
		problems = append(problems, schema.OptionErrorf("node_template", "is required to create a group, as a name or through a reference that resolves"))
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	body["name"] = g.name
	sharesAsMap(body)
	return []reconcile.Step{{
		Name: "create", Preview: g.preview(body), Unfinished: want["size"] != nil && want["size"] != count && !autoscaled(want, nil),
		Start: g.write(http.MethodPost, g.path(), url.Values{"initialNodeCount": {jsondoc.Text(count)}}, body),
	}}, nil
}

func (g *group) PlanUpdate(ctx context.Context, have reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	steps := make([]reconcile.Step, len(calls))
	policy := have.Object["maintenancePolicy"]
	for i, call := range calls {
		steps[i] = reconcile.Step{Name: call.Name, Changes: call.Changes}
		switch call.Via {
		case "setNodeTemplate":
			steps[i].Start = g.write(http.MethodPost, g.path(g.name, call.Via), nil, call.Body)
		case "patch":
			policy = cmp.Or(call.Body["maintenancePolicy"], policy)
			if fingerprint := have.Object["fingerprint"]; fingerprint != nil {
				call.Body["fingerprint"] = fingerprint
			}
			sharesAsMap(call.Body)
			steps[i].Start = g.write(http.MethodPatch, g.path(g.name), nil, call.Body)
		default:
			if err := g.planResize(ctx, &steps[i], have.Object, int(jsondoc.Number(call.Body["size"])), policy); err != nil {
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
	if busy := occupants(nodes); busy != "" {
		return nil, fmt.Errorf("VMs still run on it: %s; stop or move them first", busy)
	}
	return []reconcile.Step{{Name: "delete", Start: g.write(http.MethodDelete, g.path(g.name), nil, nil)}}, nil
}
