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
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// neverBuilt recognises a record whose creation failed, for any reason.
func neverBuilt(live jsondoc.Object) bool {
	return live["state"] == "ERROR" && jsondoc.IsZero(jsondoc.Get(live, "status.version"))
}

// neverInstalled recognises the record that allow_preflight_failure keeps.
func neverInstalled(live jsondoc.Object) bool {
	failed, _ := google.Checks(live["validationCheck"])
	return neverBuilt(live) && len(failed) > 0 && jsondoc.Get(live, "validationCheck.scenario") != "UPDATE"
}

const missingAtCreation = "is required at creation"

// completeBody turns the desired fields into a creation's body, and checks that.
func (c *clusterBase) completeBody(desired, body jsondoc.Object) error {
	dropEmptyBlocks(body)
	protection.Mark(body, desired[gcp.ProtectionField])
	return errors.Join(c.fields.CheckCreatable(body, missingAtCreation), checkCluster(body))
}

func (c *clusterBase) planCreation(ctx context.Context, idParameter string, body jsondoc.Object) (reconcile.Step, error) {
	err := c.resolveCreationVersion(ctx, body, body)
	query := url.Values{idParameter: {c.id()}}
	if !c.keepsFailed {
		return c.create(body, query), err
	}
	query.Set("allowPreflightFailure", "true")
	return c.adviseRetry(c.create(body, query)), err
}

// adviseRetry says how to go on from preflight checks that failed and left a record.
func (c *clusterBase) adviseRetry(step reconcile.Step) reconcile.Step {
	step.Start = watch(step.Start, func(news string) {
		if strings.Contains(news, google.ChecksFailed) {
			c.Warn(c.id() + " failed its preflight checks. Its record is kept: mend the machines or the task, and run the task again")
		}
	})
	return step
}

func (c *clusterBase) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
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
	if err := checkUpdate(c.fields, settings.Body, live); err != nil {
		return nil, err
	}
	if neverInstalled(live) {
		return c.planRetry(ctx, upgrade, settings, live)
	}
	if neverBuilt(live) && upgrade.Body != nil {
		return nil, observed.Unusable() // no version runs, so there is none to upgrade
	}
	if err := checkPoolsKept(settings.Body, live); err != nil {
		return nil, err
	}
	var steps []reconcile.Step
	if upgrade.Body != nil {
		var err error
		if steps, err = c.planUpgrades(ctx, upgrade, live); err != nil {
			return nil, err
		}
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
func (c *clusterBase) planRetry(ctx context.Context, upgrade, settings schema.Call, live jsondoc.Object) ([]reconcile.Step, error) {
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
