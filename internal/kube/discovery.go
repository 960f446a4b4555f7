package kube

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// apiResource is where objects of one kind are served.
type apiResource struct {
	groupVersion, name, kind string
	namespaced               bool
}

// findResource returns nil while the kind does not exist. Without an apiVersion, it prefers the core group,
// then the other groups of Kubernetes, then custom ones.
func (c *Client) findResource(ctx context.Context, apiVersion, kind string) (*apiResource, error) {
	key := [2]string{apiVersion, kind}
	if known, ok := c.resources.Load(key); ok {
		return known.(*apiResource), nil
	}
	found, err := c.resourcesIn(ctx, []string{cmp.Or(apiVersion, "v1")}, kind)
	if err == nil && len(found) == 0 && apiVersion == "" {
		var builtIn, custom []string
		if builtIn, custom, err = c.groups(ctx); err == nil {
			found, err = c.resourcesIn(ctx, builtIn, kind)
		}
		if err == nil && len(found) == 0 {
			found, err = c.resourcesIn(ctx, custom, kind)
		}
	}
	switch {
	case err != nil || len(found) == 0:
		return nil, err
	case len(found) > 1:
		return nil, fmt.Errorf("the kind %s is in both %s and %s; give api_version", kind, found[0].groupVersion, found[1].groupVersion)
	}
	c.resources.Store(key, &found[0])
	return &found[0], nil
}

// discover reads a discovery document. client-go's own discovery package is too large to ship.
func (c *Client) discover(ctx context.Context, path ...string) (jsondoc.Object, error) {
	return c.document(c.rest.Get().AbsPath(path...).DoRaw(ctx))
}

func (c *Client) groups(ctx context.Context) (builtIn, custom []string, err error) {
	list, err := c.discover(ctx, "apis")
	for _, group := range jsondoc.Objects(list["groups"]) {
		name, groupVersion := jsondoc.Text(group["name"]), jsondoc.GetAs[string](group, "preferredVersion.groupVersion")
		if !strings.Contains(name, ".") || strings.HasSuffix(name, ".k8s.io") {
			builtIn = append(builtIn, groupVersion)
		} else {
			custom = append(custom, groupVersion)
		}
	}
	return builtIn, custom, err
}

// kinds lists the kinds that are served in one apiVersion, or for "" in all.
func (c *Client) kinds(ctx context.Context, apiVersion string) ([]string, error) {
	groupVersions := []string{cmp.Or(apiVersion, "v1")}
	if apiVersion == "" {
		builtIn, custom, err := c.groups(ctx)
		if err != nil {
			return nil, err
		}
		groupVersions = slices.Concat(groupVersions, builtIn, custom)
	}
	served, err := c.served(ctx, groupVersions)
	return lo.Map(served, func(r apiResource, _ int) string { return r.kind }), err
}

// resourcesIn returns the first resource of that kind in each of the groups.
func (c *Client) resourcesIn(ctx context.Context, groupVersions []string, kind string) ([]apiResource, error) {
	served, err := c.served(ctx, groupVersions)
	served = slices.DeleteFunc(served, func(r apiResource) bool { return !strings.EqualFold(r.kind, kind) })
	return lo.UniqBy(served, func(r apiResource) string { return r.groupVersion }), err
}

func (c *Client) served(ctx context.Context, groupVersions []string) ([]apiResource, error) {
	var found []apiResource
	for _, groupVersion := range groupVersions {
		root := "apis"
		if groupVersion == "v1" {
			root = "api"
		}
		list, err := c.discover(ctx, root, groupVersion)
		// One aggregated API that is down, such as metrics, must not hide the others.
		if err != nil && (len(groupVersions) == 1 || cloud.KindOf(err) != cloud.Transient) {
			return nil, err
		}
		for _, resource := range jsondoc.Objects(list["resources"]) {
			if name := jsondoc.Text(resource["name"]); !strings.Contains(name, "/") {
				found = append(found, apiResource{groupVersion, name, jsondoc.Text(resource["kind"]), resource["namespaced"] == true})
			}
		}
	}
	return found, nil
}
