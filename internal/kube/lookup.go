package kube

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Reference names one object. APIVersion can be empty.
type Reference struct{ APIVersion, Kind, Namespace, Name string }

// kind is where objects of one kind are served.
type kind struct {
	groupVersion, resource string
	namespaced             bool
}

func groupPath(groupVersion string) string {
	if groupVersion == "v1" {
		return "/api/v1"
	}
	return "/apis/" + cloud.Path(strings.Split(groupVersion, "/")...)
}

// Lookup returns an object, or nil while it or its kind does not exist. secret tells that it is a Secret.
func (c *Client) Lookup(ctx context.Context, ref Reference) (found map[string]any, secret bool, err error) {
	key := [2]string{ref.APIVersion, ref.Kind}
	k, known := c.kinds[key]
	if !known {
		if k, err = c.discover(ctx, ref); err != nil || k.resource == "" {
			return nil, false, err
		}
		c.kinds[key] = k
	}
	path := groupPath(k.groupVersion)
	if k.namespaced {
		path += "/" + cloud.Path("namespaces", cmp.Or(ref.Namespace, "default"))
	}
	found, err = c.Get(ctx, path+"/"+cloud.Path(k.resource, ref.Name))
	return found, k.groupVersion == "v1" && k.resource == "secrets", err
}

// discover prefers the core group, then Kubernetes' other groups, then custom ones.
func (c *Client) discover(ctx context.Context, ref Reference) (kind, error) {
	found, err := c.kindsIn(ctx, []string{cmp.Or(ref.APIVersion, "v1")}, ref.Kind)
	if err == nil && len(found) == 0 && ref.APIVersion == "" {
		var builtIn, custom []string
		if builtIn, custom, err = c.groups(ctx); err == nil {
			found, err = c.kindsIn(ctx, builtIn, ref.Kind)
		}
		if err == nil && len(found) == 0 {
			found, err = c.kindsIn(ctx, custom, ref.Kind)
		}
	}
	switch {
	case err != nil || len(found) == 0:
		return kind{}, err
	case len(found) > 1:
		return kind{}, fmt.Errorf("the kind %s is in both %s and %s; give api_version", ref.Kind, found[0].groupVersion, found[1].groupVersion)
	}
	return found[0], nil
}

func (c *Client) groups(ctx context.Context) (builtIn, custom []string, err error) {
	list, err := c.Get(ctx, "/apis")
	for _, group := range members(list, "groups") {
		name, _ := group["name"].(string)
		preferred, _ := group["preferredVersion"].(object)
		groupVersion, _ := preferred["groupVersion"].(string)
		if !strings.Contains(name, ".") || strings.HasSuffix(name, ".k8s.io") {
			builtIn = append(builtIn, groupVersion)
		} else {
			custom = append(custom, groupVersion)
		}
	}
	return builtIn, custom, err
}

func (c *Client) kindsIn(ctx context.Context, groupVersions []string, name string) ([]kind, error) {
	var found []kind
	for _, groupVersion := range groupVersions {
		list, err := c.Get(ctx, groupPath(groupVersion))
		// One aggregated API that is down, such as metrics, must not hide the others.
		if err != nil && (len(groupVersions) == 1 || cloud.KindOf(err) != cloud.Transient) {
			return nil, err
		}
		resources := members(list, "resources")
		i := slices.IndexFunc(resources, func(r object) bool {
			return strings.EqualFold(fmt.Sprint(r["kind"]), name) && !strings.Contains(fmt.Sprint(r["name"]), "/")
		})
		if i >= 0 {
			found = append(found, kind{groupVersion, fmt.Sprint(resources[i]["name"]), resources[i]["namespaced"] == true})
		}
	}
	return found, nil
}

func members(document object, key string) []object { return jsondoc.Objects(document[key]) }
