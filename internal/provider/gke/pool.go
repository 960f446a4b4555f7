package gke

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

type pool struct {
	*locationScope
	cluster string
	id      string
}

func (p *pool) String() string {
	return fmt.Sprintf("node pool %s of cluster %s %s", p.id, p.cluster, p.Where())
}

func (p *pool) segments() []string { return []string{"clusters", p.cluster, "nodePools", p.id} }

func (p *pool) NameFacts() jsondoc.Object {
	return jsondoc.Object{"name": p.id, "selfLink": p.selfLink(p.segments()...)}
}

func (p *pool) Observe(ctx context.Context) (reconcile.Observation, error) {
	return p.observe(ctx, p.Path(p.segments()...))
}

func (p *pool) masterVersion(ctx context.Context) (string, error) {
	parent, err := p.observe(ctx, p.Path("clusters", p.cluster))
	switch {
	case err != nil:
		return "", fmt.Errorf("its cluster: %w", err)
	case parent.Phase == reconcile.Absent:
		return "", fmt.Errorf("the cluster %s %w", p.cluster, reconcile.ErrDependencyMissing)
	}
	return jsondoc.GetAs[string](parent.Object, "currentMasterVersion"), nil
}

func (p *pool) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	if jsondoc.Effective(desired, observed.Object, "autoscaling.enabled") == true && desired["nodeCount"] != nil {
		p.Warn("node_count is not enforced while autoscaling is on; initial_node_count sets the size at creation")
		delete(desired, "nodeCount")
	}
	if limits := jsondoc.GetAs[jsondoc.Object](desired, "autoscaling"); len(limits) > 0 && limits["enabled"] == nil && !jsondoc.GetAs[bool](observed.Object, "autoscaling.enabled") {
		p.Warn("autoscaling has no effect without enabled: true")
	}
	if observed.Phase == reconcile.Absent {
		return nil, nil
	}
	// One call must not carry a disk setting in both of its forms.
	if disk := jsondoc.GetAs[jsondoc.Object](desired, "config.bootDisk"); len(disk) > 0 {
		for _, alias := range bootDiskAliases {
			if flat := jsondoc.Get(desired, "config."+alias[0]); !jsondoc.IsZero(flat) {
				disk[alias[1]] = jsondoc.Text(flat)
				jsondoc.Remove(desired, "config."+alias[0])
			}
		}
	}
	if semver.IsAlias(desired["version"]) {
		master, err := p.masterVersion(ctx)
		if err != nil {
			return nil, err
		}
		desired["version"] = master
	}
	if desired["nodeCount"] == nil {
		return nil, nil
	}
	if observed.Phase == reconcile.Creating {
		return jsondoc.Object{"nodeCount": observed.Object["initialNodeCount"]}, nil
	}
	sizes, err := p.sizes(ctx, observed.Object)
	if err == nil && len(sizes) == 0 {
		err = errors.New("node_count cannot be checked, because Compute Engine has none of the pool's instance groups")
	}
	// The pool differs if any one of its zones does.
	if i := slices.IndexFunc(sizes, func(size json.Number) bool { return jsondoc.Number(size) != jsondoc.Number(desired["nodeCount"]) }); i >= 0 {
		return jsondoc.Object{"nodeCount": sizes[i]}, err
	}
	return jsondoc.Object{"nodeCount": desired["nodeCount"]}, err
}

// sizes returns the real size in each zone. The pool's own initialNodeCount follows neither the autoscaler nor Compute.
func (p *pool) sizes(ctx context.Context, live jsondoc.Object) ([]json.Number, error) {
	var sizes []json.Number
	for _, link := range jsondoc.GetAs[[]any](live, "instanceGroupUrls") {
		parts := schema.LinkParts(jsondoc.Text(link))
		group, err := p.Get(ctx, google.Compute,
			cloud.Path("projects", parts["projects"], "zones", parts["zones"], "instanceGroupManagers", parts["instanceGroupManagers"]))
		if cloud.KindOf(err) == cloud.NotFound {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("read its size from Compute Engine: %w", err)
		}
		sizes = append(sizes, cmp.Or(jsondoc.GetAs[json.Number](group, "targetSize"), "0"))
	}
	return sizes, nil
}

func (p *pool) PlanCreate(ctx context.Context, desired, body jsondoc.Object) ([]reconcile.Step, error) {
	body["name"] = p.id
	step := reconcile.Step{
		ID: "create", Name: "create", Preview: body,
		Start: p.write(http.MethodPost, p.Path("clusters", p.cluster, "nodePools"), jsondoc.Object{"nodePool": body}),
	}
	if count := desired["nodeCount"]; count != nil && (body["initialNodeCount"] == nil || !jsondoc.GetAs[bool](body, "autoscaling.enabled")) {
		body["initialNodeCount"] = count
	}
	// Both switches are on if management is omitted, but one that is omitted from it would be off.
	if management := jsondoc.GetAs[jsondoc.Object](body, "management"); management != nil {
		body["management"] = jsondoc.Overlay(management, jsondoc.Object{"autoRepair": true, "autoUpgrade": true})
	}
	master, err := p.masterVersion(ctx)
	switch minimum := jsondoc.GetAs[string](body, "version"); {
	case err != nil, minimum == "":
	case semver.IsAlias(minimum):
		body["version"] = master
	default:
		body["version"], err = p.nodeVersion(ctx, minimum, master)
	}
	return []reconcile.Step{step}, err
}

func (p *pool) PlanUpdate(ctx context.Context, _ reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	steps := make([]reconcile.Step, len(calls))
	var precondition error
	for i, call := range calls {
		step := reconcile.StepFor(call, p.write(http.MethodPut, p.Path(p.segments()...), call.Body))
		switch call.Via {
		case "update":
		case "upgrade":
			master, err := p.masterVersion(ctx)
			if err != nil {
				return nil, err
			}
			version, err := p.nodeVersion(ctx, jsondoc.Text(call.Body["nodeVersion"]), master)
			if version == "" {
				return nil, err
			}
			call.Body["nodeVersion"], step.ID, step.Name, precondition = version, "upgrade/"+version, "upgrade the nodes to "+version, err
		case "setSize":
			step.Start = func(ctx context.Context, _ string) (*cloud.Operation, error) {
				return p.SetNodePoolSize(ctx, p.Path(), p.cluster, p.id, int64(jsondoc.Number(call.Body["nodeCount"])))
			}
		case "updateCluster":
			call.Body["desiredNodePoolId"] = p.id
			step.Start = p.updateCluster(p.cluster, call.Body)
		default:
			step.Start = p.write(http.MethodPost, p.Path(p.segments()...)+":"+call.Via, call.Body)
		}
		steps[i] = step
	}
	return steps, precondition
}

func (p *pool) PlanDelete(context.Context, reconcile.Observation) ([]reconcile.Step, error) {
	return []reconcile.Step{{ID: "delete", Name: "delete", Start: p.deleteNodePool(p.cluster, p.id)}}, nil
}

func (p *pool) ConnectionDetails(reconcile.Observation) kube.ConnectionDetails {
	name := p.name(p.segments()...)
	return kube.ConnectionDetails{Names: []string{"gke:" + name}, Data: map[string]string{
		"id": name, "name": p.id, "cluster": p.cluster, "location": p.Location, "project": p.Project,
	}}
}
