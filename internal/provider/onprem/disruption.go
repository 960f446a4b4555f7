package onprem

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const maintenancePath = "maintenanceConfig.maintenanceAddressCidrBlocks"

// machineLists are the paths at which a pool, or a cluster, lists its own machines.
var machineLists = []string{
	"nodePoolConfig.nodeConfigs", "controlPlane.controlPlaneNodePoolConfig.nodePoolConfig.nodeConfigs",
	"loadBalancer.metalLbConfig.loadBalancerNodePoolConfig.nodePoolConfig.nodeConfigs",
	"loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig.nodePoolConfig.nodeConfigs",
}

// machinesAt returns the addresses in one of the machineLists, each in its shortest spelling.
func machinesAt(document jsondoc.Object, list string) []string {
	return lo.Map(jsondoc.Pluck(jsondoc.Objects(jsondoc.Get(document, list)), "nodeIp"), func(text string, _ int) string {
		address, err := netip.ParseAddr(text)
		return lo.Ternary(err == nil, address.String(), text)
	})
}

func machinesOf(document jsondoc.Object, _ int) []string {
	return lo.FlatMap(machineLists, func(list string, _ int) []string { return machinesAt(document, list) })
}

func removedAt(desired, live jsondoc.Object, list string) []string {
	if jsondoc.Get(desired, list) == nil {
		return nil
	}
	return lo.Without(machinesAt(live, list), machinesAt(desired, list)...)
}

func removedMachines(desired, live jsondoc.Object) []string {
	return lo.FlatMap(machineLists, func(list string, _ int) []string { return removedAt(desired, live, list) })
}

// some names the first few of many machines.
func some(machines []string) string {
	const most = 10
	if len(machines) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(machines[:most], ", "), len(machines)-most)
	}
	return strings.Join(machines, ", ")
}

// AssessDisruption says which machines a change hits.
func (r *record) AssessDisruption(ctx context.Context, changes []schema.Change, desired jsondoc.Object, observed reconcile.Observation) (err error) {
	live := observed.Object
	for i := range changes {
		change := &changes[i]
		path := change.Field.Path()
		if path == "annotations" {
			dropLiftedAnnotations(change.After)
			change.Disruptive = !r.isPool() && len(switchedFeatures(*change)) > 0
		}
		if change.Disruptive = change.Disruptive && !neverInstalled(live); !change.Disruptive {
			continue
		}
		switch {
		case path == maintenancePath:
			change.Effect, err = r.describeDrain(ctx, desired, live)
			change.Disruptive = change.Effect != ""
		case path == versionField:
			change.Effect = "drains each machine of the cluster" + lo.Ternary(r.isAdmin(), "", " and of its pools") + " in turn"
		case path == "annotations":
			change.Effect = "switches " + strings.Join(switchedFeatures(*change), ", ") + ", which may restart any machine"
		case change.Field.Name == "nodeConfigs":
			change.Effect = "drains and removes " + some(removedAt(desired, live, path))
		case change.Field.Name == "taints":
			change.Effect = "evicts the pods that do not tolerate it from " + some(machinesAt(live, change.Field.Parent.Path()+".nodeConfigs"))
		default:
			change.Effect = "reaches " + reach(change.Field, live) + ", and Google does not say that their workloads keep running"
		}
	}
	return err
}

// reach names the machines that a setting applies to.
func reach(f *schema.Field, live jsondoc.Object) string {
	if config, _, inPool := strings.Cut(f.Path(), "nodePoolConfig."); inPool {
		return some(machinesAt(live, config+"nodePoolConfig.nodeConfigs"))
	}
	switch block, _, _ := strings.Cut(f.Path(), "."); block {
	case "controlPlane":
		return "the machines of the control plane"
	case "loadBalancer":
		return "the machines of the load balancer"
	default:
		return "all machines"
	}
}

// describeDrain names the machines that new maintenance ranges cover. It returns "" if there are none.
func (r *record) describeDrain(ctx context.Context, desired, live jsondoc.Object) (string, error) {
	old := networksAt(live, maintenancePath)
	added := slices.DeleteFunc(networksAt(desired, maintenancePath), func(network netip.Prefix) bool { return within(network, old) })
	if len(added) == 0 {
		return "", nil
	}
	nodePools, err := r.pools(ctx)
	if cloud.KindOf(err) == cloud.Denied {
		return "may drain machines of pools that the caller may not list", nil
	}
	machines := lo.Uniq(lo.FlatMap(append(nodePools, live), machinesOf))
	drained := lo.Filter(machines, func(machine string, _ int) bool {
		address, _ := netip.ParseAddr(machine) // no range holds a bad address
		host := netip.PrefixFrom(address, address.BitLen())
		return within(host, added) && !within(host, old)
	})
	running := lo.SumBy(jsondoc.Objects(jsondoc.Get(live, "status.versions.versions")), func(entry jsondoc.Object) int { return int(jsondoc.Number(entry["count"])) })
	switch {
	case len(drained) > 0:
		return "drains " + some(drained), err
	case running > len(machines):
		return fmt.Sprintf("may drain machines of pools that are not enrolled: %d run, and the API lists %d", running, len(machines)), err
	}
	return "", err
}
