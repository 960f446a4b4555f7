package modules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/schema"
)

// remove is state: absent. It needs neither credentials nor the cluster's whole address, but what the task gives must be usable.
func (s *kubeconfigSpec) remove(ctx context.Context, t *crossCloudTask, entry *kube.KubeconfigEntry, ref provider.Ref, clusterErr error) (ansible.Result, error) {
	onlyOmissions := options.Every(clusterErr, func(e *schema.OptionError) bool { return e.Omitted || e.Path == "location" && ref.Location == "" })
	switch {
	case s.Wanted.Path == "":
		return nil, schema.OptionErrorf("path", "is required with state: absent")
	case entry.Context == "":
		return nil, schema.OptionErrorf("context", "is required with state: absent, unless cluster has the cluster's name")
	case s.Cluster != nil && !onlyOmissions:
		return nil, clusterErr
	case s.Wanted.Context != "":
		entry.Cluster = nil
	case clusterErr != nil:
		entry.Matches = func(resource string) bool {
			matches := t.mayBe(ref, resource)
			if matches {
				t.Warn(fmt.Sprintf("the context %s is taken to be that of %s, because the task does not name the cluster in full", entry.Context, resource))
			}
			return matches
		}
	}
	if err := entry.Validate(); err != nil {
		return nil, err
	}
	return t.reconcile(ctx, s.Wanted.State, entry)
}

// mayBe tells whether a cluster's full name agrees with all that the task says of its provider and its place.
func (t *crossCloudTask) mayBe(ref provider.Ref, resource string) bool {
	stored, segments := registry.Kinds.ParseRef(resource), strings.Split(resource, "/")
	known := []string{ref.Location}
	if p := cmp.Or(ref.Provider, stored.Provider); p != nil {
		hasProjects := registry.Kinds.Find(p, provider.RoleCluster).Address.Project != ""
		if p != cmp.Or(stored.Provider, p) || hasProjects != (stored.Project != "") {
			return false
		}
		if hasProjects || ref.Location == "" {
			known = append(known, cmp.Or(ref.Project, t.clouds[p.Cloud].Scope()))
		}
	}
	return !slices.ContainsFunc(known, func(part string) bool { return part != "" && !slices.Contains(segments, part) })
}
