package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
)

// parentOptions names the cluster that holds a pool or an add-on.
type parentOptions struct {
	ClusterID   any          `option:"cluster_id"`
	ClusterName string       `option:"cluster_name" format:"trimmed"`
	Cloud       cloudOptions `option:",squash"`
	scope       *clusterScope
}

func (o *parentOptions) validate(env cloud.Env) error {
	s, err := newClusterScope(env, o.Cloud, o.ClusterID, o.ClusterName)
	if o.scope = s; s.byName {
		s.name = cmp.Or(s.name, registeredName(o.ClusterID))
	}
	switch {
	case s.byName && s.name == "" && jsondoc.AsObject(o.ClusterID) != nil:
		err = errors.Join(schema.OptionErrorf("cluster_id", "is required, and this result names no ACK cluster; of an info module's, give one entry of resources"), err)
	case s.byName && s.name == "":
		err = errors.Join(schema.OptionErrorf("cluster_id", "is required, unless cluster_name is given"), err)
	case !s.byName && o.ClusterName != "":
		err = errors.Join(schema.OptionErrorf("cluster_name", "cannot be given together with cluster_id"), err)
	}
	return err
}

func newClusterScope(env cloud.Env, o cloudOptions, reference any, name string) (*clusterScope, error) {
	client, clientErr := alibaba.New(o.Alibaba, env)
	id, idErr := readID("cluster_id", reference)
	// A result without an id is looked up by its name, which another region can have too.
	if region := jsondoc.GetAs[string](reference, "region_id"); clientErr == nil && name == "" && region != "" && region != client.Region {
		idErr = schema.OptionErrorf("alicloud_region", "is %s, but the cluster is in %s", client.Region, region)
	}
	return &clusterScope{Client: client, id: id, name: name, byName: id == "", env: env, warn: env.Warn}, errors.Join(idErr, clientErr)
}

// readID takes an id, or a registered result that holds one.
func readID(option string, reference any) (string, error) {
	if result, registered := reference.(jsondoc.Object); registered {
		reference = cmp.Or(result[option], jsondoc.Get(result, "nodepool_info."+option))
	}
	id := strings.TrimSpace(jsondoc.Text(reference))
	if id == "" {
		return "", nil
	}
	return id, options.CheckName(option, "resource_name", id)
}

// registeredName returns the name of the cluster in an ACK module's result. One that is deleted, or only predicted, has no id.
func registeredName(reference any) string {
	if jsondoc.Get(reference, "region_id") == nil {
		return "" // another cloud's result has a name too
	}
	return cmp.Or(jsondoc.GetAs[string](reference, "name"), jsondoc.GetAs[string](reference, "cluster_name"))
}

// uniqueID returns the id of the one match, or "" if there is none.
func uniqueID(matches []jsondoc.Object, idPath, option string) (string, error) {
	ids := jsondoc.Pluck(matches, idPath)
	if len(ids) > 1 {
		return "", fmt.Errorf("the name is not unique; give one of these as %s: %s", option, strings.Join(ids, ", "))
	}
	return strings.Join(ids, ""), nil
}

// named lists the region's clusters that have exactly that name, or all of them for "".
func (s *clusterScope) named(ctx context.Context, name string) (listed []jsondoc.Object, err error) {
	if !s.regionalDenied {
		listed, err = s.RegionalClusters(ctx, name)
		s.regionalDenied = alibaba.IsForbidden(err)
	}
	if s.regionalDenied {
		if listed, err = s.Clusters(ctx, name); err == nil {
			s.warn("clusters are looked for in a list that can miss some, because the caller lacks the RAM action cs:DescribeClustersForRegion; allow it")
		}
	}
	return slices.DeleteFunc(listed, func(c jsondoc.Object) bool {
		elsewhere := c["region_id"] != nil && c["region_id"] != s.Region
		return name != "" && c["name"] != name || elsewhere || c["state"] == "deleted"
	}), err
}

// described is named, with the fields that the region's own list lacks, such as the endpoints.
func (s *clusterScope) described(ctx context.Context, name string) ([]jsondoc.Object, error) {
	listed, err := s.named(ctx, name)
	if err != nil || s.regionalDenied || len(listed) == 0 {
		return listed, err
	}
	indexed, err := s.Clusters(ctx, name)
	if err != nil && !alibaba.IsForbidden(err) {
		return nil, err
	}
	byID := lo.KeyBy(indexed, func(c jsondoc.Object) string { return jsondoc.Text(c["cluster_id"]) })
	var clusters []jsondoc.Object
	for _, current := range listed {
		id := jsondoc.Text(current["cluster_id"])
		full := byID[id]
		if full == nil || full["state"] != current["state"] { // the index lags
			if full, err = s.Get(ctx, alibaba.DescribeCluster.Request(nil, id)); cloud.KindOf(err) == cloud.NotFound {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		clusters = append(clusters, lo.Assign(full, current))
	}
	return clusters, nil
}

// checkName accepts every name that an existing resource may have.
func checkName(name, id, idOption string) error {
	if name == "" && id == "" {
		return schema.OptionErrorf("name", "is required, unless %s is given", idOption)
	}
	return checkNewName("name", strings.NewReplacer("_", "0", ".", "0").Replace(name))
}

// checkNewName is for a name that a write is to carry.
func checkNewName(option, name string) error {
	const maxLength = 63
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }
	if len([]rune(name)) > maxLength || strings.HasPrefix(name, "-") || strings.ContainsFunc(name, odd) {
		return schema.OptionErrorf(option, "must have at most %d letters, digits or hyphens, and not start with a hyphen", maxLength)
	}
	return nil
}
