package modules

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

func upgradeModule() ansible.Module {
	return crossCloudModule(ansible.Module{Name: "cluster_upgrade", Timeout: 2 * time.Hour}, func() (crossCloudSpec, []any) { return &upgradeSpec{}, nil })
}

type upgradeSpec struct {
	Cluster    any                   `option:"cluster" aliases:"name,cluster_id,cluster_name"`
	Provider   providerName          `option:"provider"`
	Location   string                `option:"location" aliases:"zone" format:"lower"`
	NodePool   string                `option:"node_pool" format:"link_name" refers_to:"nodePools"`
	State      provider.UpgradeState `option:"state" enum:"completed,rolled_back,paused,resumed,cancelled" required:"true"`
	RespectPDB bool                  `option:"respect_pdb" default:"true"`
}

func (s *upgradeSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	if t.decoded.Empty["node_pool"] {
		return nil, schema.OptionErrorf("node_pool", "is empty; give a pool's name, or omit the option to steer the control plane")
	}
	ref, err := t.clusterRef(s.Cluster, s.Provider, s.Location, false)
	if err != nil {
		return nil, err
	}
	cluster, err := t.open(registry.Kinds.Find(ref.Provider, provider.RoleCluster), ref)
	if err != nil {
		return nil, err
	}
	steerable, ok := cluster.(provider.Steerable)
	if !ok {
		return nil, schema.OptionErrorf("state", "%s is not possible for %s, whose upgrades this module cannot steer", s.State, ref.Provider.Name)
	}
	if states := steerable.UpgradeStates(); !slices.Contains(states, s.State) {
		names := lo.Map(states, func(state provider.UpgradeState, _ int) string { return string(state) })
		return nil, schema.OptionErrorf("state", "%s is not possible for %s, which has %s", s.State, ref.Provider.Name, strings.Join(names, ", "))
	}
	steering := provider.Steering{NodePool: s.NodePool, State: s.State, RespectPDB: s.RespectPDB, Waits: !t.CheckMode}
	return t.reconcile(ctx, reconcile.StatePresent, steerable.Steer(steering))
}
