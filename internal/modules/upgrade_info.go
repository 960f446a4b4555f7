package modules

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

var upgradeInfoDecoder = newDecoder(defaultReadTimeout, func() (*upgradeInfoSpec, []any) { return &upgradeInfoSpec{}, nil })

func upgradeInfoModule() ansible.Module {
	return upgradeInfoDecoder.module(ansible.Module{Name: "cluster_upgrade_info", ReadOnly: true})
}

type upgradeInfoSpec struct {
	Cluster        any          `option:"cluster" aliases:"name,cluster_id,cluster_name"`
	Provider       providerName `option:"provider"`
	Location       string       `option:"location" aliases:"zone" format:"lower"`
	TargetVersion  string       `option:"target_version" format:"version"`
	ReleaseChannel string       `option:"release_channel" format:"trimmed"`
	Admin          string       `option:"admin_cluster_membership" format:"link_path"`
}

func (s *upgradeInfoSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	// These describe a new cluster, in the options of its own module.
	fields := jsondoc.Object{}
	if s.ReleaseChannel != "" {
		fields["release_channel"] = jsondoc.Object{"channel": s.ReleaseChannel}
	}
	if s.Admin != "" {
		fields["admin_cluster_membership"] = s.Admin
	}
	switch {
	case s.Cluster != nil && len(fields) > 0:
		return nil, schema.OptionErrorf(slices.Min(lo.Keys(fields)), "describes a new cluster, so it cannot be given together with cluster")
	case s.Cluster == nil && s.TargetVersion != "":
		return nil, schema.OptionErrorf("target_version", "needs cluster")
	}
	ref, err := t.clusterRef(cmp.Or(s.Cluster, any("new")), s.Provider, s.Location, false)
	if err != nil {
		return nil, err
	}
	binding, err := registry.Kinds.Find(ref.Provider, provider.RoleCluster).BindRef(ref, fields, t.shared, t.Env())
	if err != nil {
		return nil, err
	}
	if s.Cluster == nil {
		cluster, _ := binding.Resource.(provider.Upgradable)
		offered, err := reconcile.Retry(ctx, t.options, cluster.Offered)
		return ansible.Result{"available": oldestFirst(append([]string{}, offered...))}, err
	}
	observed, err := t.observe(ctx, binding.Resource)
	if err != nil {
		return nil, err
	}
	info, err := t.upgradeInfo(ctx, binding.Resource, observed, s.TargetVersion)
	if err != nil {
		return nil, err
	}
	return reportUpgradeInfo(info, s.TargetVersion != ""), nil
}

func (t *crossCloudTask) upgradeInfo(ctx context.Context, resource provider.Managed, observed reconcile.Observation, target string) (provider.UpgradeInfo, error) {
	cluster, _ := resource.(provider.Upgradable)
	info, err := reconcile.Retry(ctx, t.options, func(ctx context.Context) (provider.UpgradeInfo, error) {
		return cluster.UpgradeInfo(ctx, observed, target, t.options.Clock.Now())
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", resource, err)
	}
	return info, err
}

// oldestFirst keeps nil, which stands for unknown.
func oldestFirst(versions []string) []string {
	slices.SortFunc(versions, semver.Compare)
	return versions
}

func poolList(pools []provider.PoolVersion) []any {
	return lo.Map(pools, func(p provider.PoolVersion, _ int) any {
		return jsondoc.Object{"name": p.Name, "version": lo.EmptyableToPtr(p.Version), "status": lo.EmptyableToPtr(p.Status)}
	})
}

func reportUpgradeInfo(info provider.UpgradeInfo, targeted bool) ansible.Result {
	known := lo.EmptyableToPtr[string]
	result := ansible.Result{
		"version": known(info.Version), "end_of_support": known(info.EndOfSupport), "available": oldestFirst(info.Available), "in_progress": nil,
		"node_pools": poolList(info.NodePools),
		"blockers":   lo.Map(info.Blockers, func(b provider.Blocker, _ int) any { return jsondoc.Object{"kind": b.Kind, "msg": b.Message} }),
	}
	if info.InProgress != nil {
		result["in_progress"] = lo.Map(info.InProgress, func(u provider.Upgrade, _ int) any {
			return jsondoc.Object{"node_pool": known(u.NodePool), "phase": u.Phase, "target_version": known(u.TargetVersion), "operation": known(u.Operation)}
		})
	}
	if targeted {
		result["path"] = info.Path
	}
	return result
}
