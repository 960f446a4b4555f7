package ack

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	managedType = "ManagedKubernetes"
	basicSpec   = "ack.standard"
	firstPro    = "ack.pro.small"

	autoModePath = "auto_mode.enable"
	publicPath   = "endpoint_public_access"
	addressPath  = "api_server_eip_id"
)

type cluster struct {
	*clusterScope
	options  *clusterSpec
	retained []any // what the planned deletion leaves behind
	// creating tells that this task has planned the creation.
	creating bool
	upgrade  clusterUpgrade
	receipts receipts
	account  string // as the control plane's logs name it
	// firstPools is the option nodepools.
	firstPools []jsondoc.Object
	// Each of these checks costs requests, and is made once.
	addonsChecked, poolsChecked, creationChecked bool
	nameRefusal                                  nameRefusal
}

func (c *cluster) NameFacts() jsondoc.Object {
	return lo.OmitByValues(jsondoc.Object{"name": c.name, "cluster_id": c.id, "region_id": c.Region}, []any{""})
}

func (c *cluster) Observe(ctx context.Context) (reconcile.Observation, error) {
	observed, err := c.read(ctx)
	if observed.Object != nil {
		observed.Derived = liveOptions(observed.Object)
	}
	return observed, err
}

func (c *cluster) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	if observed.Phase == reconcile.Absent {
		return nil, c.resolveEncryption(desired, nil)
	}
	if err := c.resolveAlias(ctx, desired, observed.Object); err != nil || observed.Phase == reconcile.Creating {
		return nil, err
	}
	live := jsondoc.Clone(observed.Comparable())
	c.skipUnreported(desired, live)
	if jsondoc.Effective(desired, live, publicPath) != true {
		c.ignore(desired, "is ignored while "+publicPath+" is off", addressPath)
	}
	c.receipts.resolve(Cluster.Fields(), desired, live, tagsOf(live))
	logs, err := c.resolveLogs(ctx, desired)
	if err := cmp.Or(err, c.resolveEncryption(desired, live)); err != nil {
		return nil, err
	}
	if live[poolVersionsPath], err = c.resolvePoolVersions(ctx, desired, observed.Object); err != nil {
		return nil, err
	}
	if err := c.warnOfAddons(ctx, jsondoc.GetAs[[]any](desired, "addons")); err != nil {
		return nil, err
	}
	return lo.Assign(live, logs), c.warnOfNestedPools(ctx, jsondoc.Objects(desired["nodepools"]), observed)
}

// AssessDisruption implements reconcile.DisruptionAssessor.
func (c *cluster) AssessDisruption(_ context.Context, changes []schema.Change, _ jsondoc.Object, observed reconcile.Observation) error {
	private := func(balancers any) any {
		return jsondoc.Find(jsondoc.Objects(balancers), "endpoint_type", "private")["load_balancer_id"]
	}
	for i, change := range changes {
		switch {
		case change.Path == versionPath || change.Path == poolVersionsPath:
			c.assessUpgrade(&changes[i], observed.Object)
		case change.Field.Disrupts != schema.ByNodes || !mayHaveNodes(observed.Object):
		case change.Field.Kind != schema.List || private(change.Before) != private(change.After):
			changes[i].Disruptive, changes[i].Effect = true, "changes the address at which every node reaches the API server"
		}
	}
	return nil
}

func mayHaveNodes(cluster jsondoc.Object) bool {
	return cluster["size"] == nil || jsondoc.Number(cluster["size"]) > 0
}

func (c *cluster) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	var steps []reconcile.Step
	for _, call := range calls {
		planned, err := c.planCall(ctx, call, observed.Comparable())
		if err := cmp.Or(checkClusterValues(call.Body, observed.Object), err); err != nil {
			return nil, err
		}
		steps = append(steps, planned...)
	}
	return c.receipts.settle(steps, func(tags []any) reconcile.StartFunc { return c.start(c.tag(tags...)) })
}

func (c *cluster) planCall(ctx context.Context, call schema.Call, live jsondoc.Object) ([]reconcile.Step, error) {
	switch call.Via {
	case "tags":
		return c.planTags(call, live), checkTagUpdate(jsondoc.Objects(call.Body["tags"]), live)
	case "upgrade":
		return c.planUpgrade(ctx, call, live)
	case "resize":
		return c.planResize(call, live)
	case "audit":
		return []reconcile.Step{c.planAudit(call)}, nil
	case "logs":
		return []reconcile.Step{c.planControlPlaneLogs(call)}, checkClusterValues(jsondoc.Object{logDaysPath: call.Body["log_ttl"]}, nil)
	case "encryption":
		return []reconcile.Step{c.planEncryption(call)}, nil
	case "names":
		jsondoc.Put(call.Body, "api_server_custom_cert_sans.action", "overwrite")
		c.warn("the API server restarts briefly for the change of extra_sans")
	case "restart":
		paths := strings.Join(schema.Paths(call.Changes), ", ")
		call.Name = "update " + paths
		c.warn("the control plane restarts briefly for the change of " + paths)
	}
	return []reconcile.Step{c.modify(call)}, checkNewName("name", jsondoc.GetAs[string](call.Body, "cluster_name"))
}

func (c *cluster) modify(call schema.Call) reconcile.Step {
	return reconcile.StepFor(call, func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		return c.start(alibaba.ModifyCluster.Request(call.Body, c.id).WithToken(requestID))(ctx, requestID)
	})
}

// planResize first migrates a Basic cluster, which makes it the smallest Pro one.
func (c *cluster) planResize(call schema.Call, live jsondoc.Object) ([]reconcile.Step, error) {
	requested := jsondoc.Text(call.Body["cluster_spec"])
	migrate := c.step("migrate", "migrate to Pro", call, alibaba.MigrateCluster.Request(jsondoc.Object{}, c.id))
	switch {
	case requested == basicSpec:
		return nil, schema.OptionErrorf("cluster_spec", "a Pro cluster cannot become a Basic one (have %s, want %s)", live["cluster_spec"], requested)
	case live["cluster_spec"] != basicSpec:
		return []reconcile.Step{c.modify(call)}, nil
	case requested == firstPro:
		return []reconcile.Step{migrate}, nil
	}
	migrate.Changes = schema.WithAfter(call.Changes, firstPro)
	return []reconcile.Step{migrate, c.modify(call)}, nil
}

func (c *cluster) step(id, name string, call schema.Call, request alibaba.Request) reconcile.Step {
	return reconcile.Step{ID: id, Name: name, Changes: call.Changes, Start: c.start(request)}
}
