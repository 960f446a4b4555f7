package onprem

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// neverInstalled recognises the record that allow_preflight_failure keeps.
func neverInstalled(live jsondoc.Object) bool {
	failed, _ := google.Checks(live["validationCheck"])
	return live["state"] == "ERROR" && len(failed) > 0 && jsondoc.Get(live, "validationCheck.scenario") != "UPDATE" &&
		jsondoc.IsZero(jsondoc.Get(live, "status.version"))
}

const missingAtCreation = "is required at creation"

func (c *cluster) PlanCreate(ctx context.Context, desired, body jsondoc.Object) ([]reconcile.Step, error) {
	if c.options.Common.Enroll {
		request := lo.OmitByValues(jsondoc.Object{
			"bareMetalClusterId": c.id(), "adminClusterMembership": body["adminClusterMembership"],
			"localName": c.options.LocalName, "localNamespace": c.options.LocalNamespace,
		}, []any{""})
		if jsondoc.IsZero(body["adminClusterMembership"]) {
			return nil, schema.OptionErrorf("admin_cluster_membership", missingAtCreation)
		}
		return []reconcile.Step{c.enroll(request)}, nil
	}
	dropEmptyBlocks(body)
	protection.Mark(body, desired[gcp.ProtectionField])
	err := errors.Join(Cluster.Fields().CheckCreatable(body, missingAtCreation), checkCluster(body))
	if balancerOf(body) == "" {
		err = errors.Join(err, schema.OptionErrorf("load_balancer", "needs one of metal_lb_config, bgp_lb_config and manual_lb_config at creation"))
	}
	if err == nil {
		err = c.resolveCreationVersion(ctx, body, body)
	}
	query := url.Values{"bareMetalClusterId": {c.id()}}
	if !c.options.AllowPreflightFailure {
		return []reconcile.Step{c.create(body, query)}, err
	}
	query.Set("allowPreflightFailure", "true")
	return []reconcile.Step{c.adviseRetry(c.create(body, query))}, err
}

// adviseRetry says how to go on from preflight checks that failed and left a record.
func (c *cluster) adviseRetry(step reconcile.Step) reconcile.Step {
	step.Start = watch(step.Start, func(news string) {
		if strings.Contains(news, google.ChecksFailed) {
			c.Warn(c.id() + " failed its preflight checks. Its record is kept: mend the machines or the task, and run the task again")
		}
	})
	return step
}

func (c *cluster) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	live := observed.Object
	upgrade, _ := lo.Find(calls, func(call schema.Call) bool { return call.Via == "upgrade" })
	settings, _ := lo.Find(calls, func(call schema.Call) bool { return call.Via == "patch" })
	if wanted := settings.Body[gcp.ProtectionField]; wanted != nil {
		// The patch replaces all annotations.
		if settings.Body["annotations"] == nil {
			settings.Body["annotations"] = jsondoc.Clone(annotationsOf(live))
		}
		protection.Mark(settings.Body, wanted)
	}
	if err := checkUpdate(settings.Body, live); err != nil {
		return nil, err
	}
	if neverInstalled(live) {
		return c.planRetry(ctx, upgrade, settings, live)
	}
	if err := checkPoolsKept(settings.Body, live); err != nil {
		return nil, err
	}
	var steps []reconcile.Step
	if upgrade.Body != nil {
		step, err := c.planUpgrade(ctx, upgrade, live)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	if settings.Body == nil {
		return steps, nil
	}
	fixed := oftenFixed(settings, live)
	if len(fixed) == 0 {
		return append(steps, c.patch(settings, live, "")), nil
	}
	// These go first, so that a refusal comes before an upgrade has drained the machines.
	hint := fmt.Sprintf("Most releases fix %s at creation", strings.Join(fixed, ", "))
	c.Warn(hint + ", so the server may refuse the change; validate_only: true asks it without changing anything")
	return append([]reconcile.Step{c.patch(settings, live, hint)}, steps...), nil
}

// planRetry sends the version and the settings in one patch, because each patch is a whole new try.
func (c *cluster) planRetry(ctx context.Context, upgrade, settings schema.Call, live jsondoc.Object) ([]reconcile.Step, error) {
	body := lo.Assign(settings.Body, upgrade.Body)
	if semver.AtLeast(jsondoc.Text(live[versionField]), jsondoc.Text(body[versionField])) {
		body[versionField] = live[versionField]
	}
	if err := c.resolveCreationVersion(ctx, body, live); err != nil {
		return nil, err
	}
	changes := slices.Concat(schema.WithAfter(upgrade.Changes, body[versionField]), settings.Changes)
	return []reconcile.Step{c.adviseRetry(c.patch(schema.Call{ID: "retry", Name: "try the creation again", Body: body, Changes: changes}, live, ""))}, nil
}

func (c *cluster) PlanDelete(ctx context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	if annotationsOf(observed.Object)[preventDeletion] == "true" && !c.options.Common.unenrolls() {
		return nil, fmt.Errorf(`its annotation %s forbids deletion; lift that first, in a task with purge_labels: false and annotations: {%[1]s: ""}`, preventDeletion)
	}
	if err := protection.CheckDeletion(c.task, observed); err != nil {
		return nil, err
	}
	if c.options.Force {
		return c.remove(c.options.Common, observed.Object, url.Values{"force": {"true"}}), nil
	}
	nodePools, err := c.Pools(ctx)
	if err != nil {
		return nil, fmt.Errorf("list its node pools: %w", err)
	}
	staying := lo.FilterMap(nodePools, func(pool provider.ListedPool, _ int) (string, bool) { return pool.Name, !c.leaves(ctx, pool.Name) })
	if len(staying) > 0 {
		return nil, fmt.Errorf("it has the node pools %s; give force: true for them to go with it", strings.Join(staying, ", "))
	}
	// A dry run leaves the pools that a real one would have deleted by now, so force stands in for that.
	return c.remove(c.options.Common, observed.Object, lo.Ternary(len(nodePools) > 0 && c.options.Common.ValidateOnly, url.Values{"force": {"true"}}, url.Values{})), nil
}
