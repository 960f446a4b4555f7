package onprem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// NodePool is the module gcp_gkeonprem_bare_metal_node_pool.
var NodePool = ansible.Resource[poolOptions]{
	Name: "gcp_gkeonprem_bare_metal_node_pool", Timeout: time.Hour, Body: poolSchema, Bind: bindPool,
}.Module()

const parentOption = "bare_metal_cluster"

type poolOptions struct {
	Cluster string        `option:"bare_metal_cluster" aliases:"cluster" format:"link_path"`
	Record  recordOptions `option:",squash"`
}

func bindPool(t *ansible.Task, o *poolOptions, want jsondoc.Object) (ansible.Binding, error) {
	const longestPoolID = 63
	who, badName := parseIdentity("name", o.Record.Name, clusters, pools)
	problems, source := []error{badName}, "name"
	if o.Cluster != "" {
		parent, err := parseIdentity(parentOption, o.Cluster, clusters)
		differ := func(a, b string) bool { return a != "" && b != "" && a != b }
		if differ(parent.ids[0], who.ids[0]) || differ(parent.location, who.location) || differ(parent.project, who.project) {
			err = schema.OptionErrorf(parentOption, "is not the cluster that name has in it")
		}
		if who.location == "" {
			source = parentOption
		}
		who.project, who.location, who.ids[0] = cmp.Or(who.project, parent.project), cmp.Or(who.location, parent.location), parent.ids[0]
		problems = append(problems, err)
	} else if who.ids[0] == "" {
		problems = append(problems, schema.OptionErrorf(parentOption, "is required, unless name has the cluster in it"))
	}
	r, err := o.Record.Place.bind(t, source, who)
	r.segments = []string{clusters, who.ids[0], pools, who.ids[1]}
	problems = append(problems, checkID(parentOption, who.ids[0], longestClusterID), checkID("name", r.id(), longestPoolID), err, checkAnnotations(want))
	return o.Record.binding(&pool{record: r, options: o.Record}, r), errors.Join(problems...)
}

type pool struct {
	record
	options recordOptions
}

func (p *pool) String() string {
	return fmt.Sprintf("node pool %s of bare metal cluster %s in %s of project %s", p.id(), p.segments[1], p.location, p.Project)
}

func (p *pool) Observe(ctx context.Context) (reconcile.Observation, error) { return p.read(ctx) }

func (p *pool) PlanCreate(ctx context.Context, _, body jsondoc.Object) ([]reconcile.Step, error) {
	step := p.enroll(jsondoc.Object{"bareMetalNodePoolId": p.id()})
	if !p.options.Enroll {
		if err := required(poolSchema(), body, "nodePoolConfig.nodeConfigs"); err != nil {
			return nil, err
		}
		step = p.create(body, url.Values{"bareMetalNodePoolId": {p.id()}})
	}
	parent, err := p.cluster().read(ctx)
	if err == nil && parent.Phase == reconcile.Absent {
		err = fmt.Errorf("the cluster %s %w", p.cluster().id(), reconcile.ErrDependencyMissing)
	}
	return []reconcile.Step{step}, err
}

func (p *pool) PlanUpdate(_ context.Context, have reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	return []reconcile.Step{p.patch(calls[0], have.Object)}, nil
}

func (p *pool) PlanDelete(_ context.Context, have reconcile.Observation) ([]reconcile.Step, error) {
	return p.remove(p.options, have.Object, url.Values{}), nil
}

func (p *pool) ConnectionDetails(reconcile.Observation) kube.ConnectionDetails {
	return kube.ConnectionDetails{Names: []string{"gkeonprem:" + p.path()}, Data: map[string]string{
		"id": p.path(), "name": p.id(), "cluster": p.segments[1], "location": p.location, "project": p.Project,
	}}
}
