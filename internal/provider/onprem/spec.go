package onprem

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

type scopeOptions struct {
	Location string      `option:"location" aliases:"region" format:"lower" profile:"location,region"`
	Cloud    gcp.Options `option:",squash"`
}

// commonSpec holds what all resource modules share.
type commonSpec struct {
	ValidateOnly   bool         `option:"validate_only" default:"false"`
	Enroll         bool         `option:"enroll" default:"false"`
	IgnoreErrors   bool         `option:"ignore_errors" default:"false"`
	DeletionPolicy string       `option:"deletion_policy" enum:"delete,unenroll,orphan" default:"delete"`
	Scope          scopeOptions `option:",squash"`
	ref            resourceRef
}

// managed is a cluster or a pool.
type managed interface {
	provider.Managed
	warnOfNamesakes(ctx context.Context)
}

func (o commonSpec) unenrolls() bool { return o.DeletionPolicy == "unenroll" }

func (o commonSpec) bind(r *provider.Request, resource managed) provider.Binding {
	b := r.Single(resource)
	if r.Absent() {
		b.Checks = append(b.Checks, func(ctx context.Context) error { resource.warnOfNamesakes(ctx); return nil })
	}
	b.Targets[0].KeepsNodes, b.ServerDryRun = o.unenrolls(), o.ValidateOnly
	b.AddFacts = func(facts jsondoc.Object, _ reconcile.Result) {
		facts["id"], facts["project"], facts["location"] = facts["name"], o.ref.Project, o.ref.Location
	}
	return b
}

// parseName reads a full resource name, or the last parts of PROJECT/LOCATION/CLUSTER/POOL. A cluster's has no POOL.
func parseName(option, reference string, collections ...string) (provider.Ref, error) {
	parts := strings.Split(reference, "/")
	keys := append([]string{"projects", "locations"}, collections...)
	if named := schema.LinkParts(reference); len(parts) == 2*len(keys) && len(named) == len(keys) {
		parts = lo.Map(keys, func(key string, _ int) string { return named[key] })
	}
	// The end of another resource's path can have as many parts as a short form.
	otherPath := len(parts) > 1 && slices.Contains([]string{"projects", "locations", "regions", "zones", "clusters"}, parts[0])
	if missing := len(keys) - len(parts); missing >= 0 && !slices.Contains(parts, "") && !otherPath {
		parts = append(make([]string, missing), parts...)
		ref := provider.Ref{Project: parts[0], Location: parts[1], Name: parts[len(parts)-1]}
		if len(collections) > 1 {
			ref.ClusterName = parts[2]
		}
		return ref, nil
	}
	return provider.Ref{}, schema.OptionErrorf(option, "needs a short id, a full resource name, or the id after LOCATION/ or PROJECT/LOCATION/")
}

// locate addresses segments in the project and location that the task names, by its options or in option's value, ref.
func (o scopeOptions) locate(d options.Decoded, option string, ref provider.Ref, segments ...string) (resourceRef, error) {
	scope, err := o.Cloud.NewScopeOf(d, o.Location, option, ref)
	// Only the list of clusters can span all locations.
	switch everywhere := scope.Location == "-" && len(segments) == 1; {
	case scope.Location == "":
		err = errors.Join(schema.OptionErrorf("location", "is required: the region that holds the cloud's record"), err)
	case !everywhere:
		err = errors.Join(options.CheckName("location", "gcp_location", scope.Location), err)
	}
	return resourceRef{scope, segments}, err
}

func checkID(option, id string, maxLength int) error {
	if len(id) > maxLength {
		return schema.OptionErrorf(option, "must be at most %d characters long", maxLength)
	}
	return options.CheckName(option, "resource_name", id)
}
