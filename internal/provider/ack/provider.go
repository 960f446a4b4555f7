// Package ack holds the kinds of Alibaba Cloud's Container Service for Kubernetes: clusters, node pools and add-ons.
package ack

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// Provider is ACK.
var Provider = &provider.Provider{Name: "ack", ParseRef: parseRef, NewClusterLister: newClusterLister, Cloud: &provider.Cloud{
	ActionGroup: "alicloud",
	NewOptions:  func() provider.CloudOptions { return &cloudOptions{} },
	NewFilter:   func() provider.InventoryFilter { return &inventoryFilter{} },
}}

// cloudOptions holds the options of every Alibaba module.
type cloudOptions struct {
	Alibaba alibaba.Options `option:",squash" profile:"*"`
}

func (o *cloudOptions) Scope() string { return o.Alibaba.Region }

type inventoryFilter struct {
	Regions []string `option:"alicloud_regions" format:"lower" validate:"dive,resource_name"`
}

func (f *inventoryFilter) Scopes() []string { return f.Regions }

func (*inventoryFilter) Covers(string) bool { return true }

func parseRef(given any) (provider.Ref, bool) {
	get := func(path string) string { return jsondoc.GetAs[string](given, path) }
	switch text := strings.TrimSpace(get("")); {
	case jsondoc.Get(given, "nodepool_info") != nil:
		return provider.Ref{
			Role: provider.RoleNodePool, Name: get(poolNamePath), ID: get(poolIDPath), Location: get("nodepool_info.region_id"),
		}, true
	case get("cluster_id") != "" || get("region_id") != "":
		return provider.Ref{Role: provider.RoleCluster, Name: get("name"), ID: get("cluster_id"), Location: get("region_id")}, true
	default:
		return provider.Ref{Role: lo.Ternary(strings.HasPrefix(text, "np"), provider.RoleNodePool, provider.RoleCluster), ID: text}, isID(text)
	}
}

// isID recognises a cluster's or a pool's id: c or np, and 32 hexadecimal digits.
func isID(text string) bool {
	prefix := max(0, len(text)-32)
	return slices.Contains([]string{"c", "np"}, text[:prefix]) && strings.Trim(text[prefix:], "0123456789abcdef") == ""
}

func newClusterLister(o provider.CloudOptions, region string, env cloud.Env) (provider.ClusterLister, error) {
	inRegion := *o.(*cloudOptions)
	inRegion.Alibaba.Region = region
	s, err := newClusterScope(env, inRegion, nil, "")
	return s.listClusters, err
}

func (s *clusterScope) listClusters(ctx context.Context) (provider.ClusterList, error) {
	const autoUpgrade = "operation_policy.cluster_auto_upgrade"
	listed, err := s.described(ctx, "")
	var list provider.ClusterList
	for _, object := range listed {
		get := func(key string) string { return jsondoc.GetAs[string](object, key) }
		list.Clusters = append(list.Clusters, provider.ClusterSummary{
			Name: get("name"), ID: get("cluster_id"), Location: s.Region, Version: get("current_version"),
			Endpoint: strings.TrimPrefix(cmp.Or(endpoints(object)), "https://"), Status: get("state"), Labels: tagsOf(object),
			Phase:   cmp.Or(clusterPhases[get("state")], reconcile.Unknown),
			Channel: lo.Ternary(jsondoc.GetAs[bool](object, autoUpgrade+".enabled"), get(autoUpgrade+".channel"), ""),
		})
	}
	return list, err
}
