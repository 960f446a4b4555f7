package gce

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const (
	migrate           = "MIGRATE_WITHIN_NODE_GROUP"
	minimalServers    = "RESTART_NODE_ON_MINIMAL_SERVERS"
	minNodesToMigrate = 2
	maxSharedProjects = 100
)

// checkSettings applies Compute's rules between a group's settings. pinned tells that its template binds nodes to their servers.
func checkSettings(group jsondoc.Object, pinned bool) error {
	var errs []error
	refuse := func(applies bool, option, format string, args ...any) {
		if applies {
			errs = append(errs, schema.OptionErrorf(option, format, args...))
		}
	}
	on, migrates, bounded := autoscaled(group, nil), group["maintenancePolicy"] == migrate, jsondoc.Get(group, maxPath) != nil
	refuse(on && !bounded, "autoscaling_policy.max_nodes", "is required while the autoscaler is on")
	refuse(on && bounded && number(group, minPath) > number(group, maxPath), "autoscaling_policy.min_nodes",
		"would be %d, which is above max_nodes, %d; give both", number(group, minPath), number(group, maxPath))
	refuse(scalesIn(group) && (migrates || pinned), "autoscaling_policy.mode", "cannot be ON with %s; use ONLY_SCALE_OUT",
		lo.Ternary(migrates, "the maintenance policy "+migrate, "a template whose server binding is "+minimalServers))
	refuse(migrates && jsondoc.Get(group, "maintenanceWindow.startTime") != nil, "maintenance_policy", "cannot be %s for a group with a maintenance_window", migrate)
	refuse(migrates && number(group, "size") < minNodesToMigrate && (!on || number(group, minPath) < minNodesToMigrate), "maintenance_policy",
		"%s needs a size of at least %d", migrate, minNodesToMigrate)
	shared := len(sharedWith(group))
	refuse(jsondoc.Get(group, shareTypePath) == "SPECIFIC_PROJECTS" && (shared == 0 || shared > maxSharedProjects), "share_settings.project_map",
		"needs 1 to %d projects for SPECIFIC_PROJECTS; share_type: LOCAL shares with none", maxSharedProjects)
	return errors.Join(errs...)
}

// pinsServers tells whether the template that a group will have binds nodes to their servers.
// It asks only where that matters.
func (g *group) pinsServers(ctx context.Context, after, before jsondoc.Object) (bool, error) {
	parts := schema.LinkParts(jsondoc.Text(after["nodeTemplate"]))
	if !scalesIn(after) && !scalesIn(before) || parts["nodeTemplates"] == "" || google.ProjectsDiffer(parts["projects"], g.Project) {
		return false, nil
	}
	found, err := g.readTemplate(ctx, parts["nodeTemplates"])
	return jsondoc.Get(found.Object, "serverBinding.type") == minimalServers, err
}

// inAcceptedOrder moves the patch where the overlay's order would pass through settings that Compute refuses.
func inAcceptedOrder(calls []schema.Call, live, after jsondoc.Object, pinned bool) []schema.Call {
	patch, others := lo.FilterReject(calls, func(call schema.Call, _ int) bool { return call.Via == "patch" })
	switch {
	case pinned && scalesIn(live):
		return slices.Concat(patch, others)
	case after["maintenancePolicy"] == migrate && number(live, "size") < minNodesToMigrate && !autoscaled(live, nil):
		return slices.Concat(others, patch)
	}
	return calls
}
