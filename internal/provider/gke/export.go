package gke

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/semver"
)

//go:embed server_defaults.yml
var usualValues []byte

// repeated are the fields that say again what others do. An export keeps the newer form.
var repeated = []string{
	"clusterIpv4Cidr", "ipAllocationPolicy.clusterIpv4Cidr", "ipAllocationPolicy.servicesIpv4Cidr", "loggingService", "monitoringService",
	"masterAuthorizedNetworksConfig", "privateClusterConfig.enablePrivateEndpoint", "privateClusterConfig.enablePrivateNodes",
	"privateClusterConfig.masterGlobalAccessConfig", "privateClusterConfig.privateEndpointSubnetwork", "removeDefaultNodePool",
}

// autopilotsOwn are the fields that GKE sets on an Autopilot cluster, and refuses from a user.
var autopilotsOwn = []string{
	"addonsConfig.dnsCacheConfig", "addonsConfig.statefulHaConfig", "autoscaling.enableNodeAutoprovisioning", "autoscaling.resourceLimits",
	"defaultMaxPodsConstraint", "locations", "networkPolicy", "shieldedNodes", "workloadIdentityConfig",
}

func minorOf(version any) string {
	major, minor := semver.MajorMinor(jsondoc.Text(version))
	return fmt.Sprintf("%d.%d", major, minor)
}

func (c *cluster) Export(ctx context.Context, have reconcile.Observation, children bool) ([]ansible.Exported, error) {
	live, usual := have.Compared(), jsondoc.MustParseYAML(usualValues)
	autopilot := jsondoc.GetAs[bool](live, "autopilot.enabled")
	standard := jsondoc.GetAs[jsondoc.Object](usual, "Cluster")
	if standard["locations"] = []any{c.location}; autopilot {
		standard = jsondoc.GetAs[jsondoc.Object](jsondoc.Overlay(usual["Autopilot"], standard), "")
	}
	wish := clusterSchema().Export(live, standard)
	jsondoc.RemoveAll(wish, repeated...)
	if autopilot {
		jsondoc.RemoveAll(wish, autopilotsOwn...)
	}
	c.dropGenerated(wish)
	// A version is a minimum, and without a channel beside it GKE would pick one by that version.
	wish["masterVersion"] = minorOf(live["currentMasterVersion"])
	jsondoc.Put(wish, channelPath, jsondoc.Effective(live, jsondoc.Object{"releaseChannel": jsondoc.Object{"channel": "UNSPECIFIED"}}, channelPath))

	var pools []ansible.Exported
	for _, entry := range jsondoc.Objects(live["nodePools"]) {
		if autopilot || jsondoc.GetAs[bool](entry, "autoscaling.autoprovisioned") || !children && entry["name"] != defaultPool {
			continue
		}
		task, err := (&pool{site: c.site, cluster: c.id, id: jsondoc.Text(entry["name"])}).export(ctx, entry, live)
		if err != nil {
			return nil, err
		}
		pools = append(pools, task)
	}
	slices.SortFunc(pools, func(a, b ansible.Exported) int { return strings.Compare(a.Title, b.Title) })
	options := clusterSchema().Options(wish)
	if i := slices.IndexFunc(pools, func(p ansible.Exported) bool { return p.Identity["name"] == defaultPool }); i >= 0 {
		options["node_pools"] = []any{firstPool(pools[i].Fields)}
	} else if !autopilot {
		options["remove_default_node_pool"] = true
	}
	task := ansible.Exported{
		Title: "Keep the cluster " + c.id, Module: "gcp_container_cluster", Fields: options,
		Identity: jsondoc.Object{"name": c.id, "project": c.Project, "location": c.location},
	}
	if !children {
		pools = nil
	}
	return append([]ansible.Exported{task}, pools...), nil
}

// dropGenerated takes out the names that GKE made up. A range is given by a user's name for it, or else by its addresses.
func (c *cluster) dropGenerated(wish jsondoc.Object) {
	generated := func(path string) bool {
		name := jsondoc.GetAs[string](wish, path)
		return strings.HasPrefix(name[strings.LastIndex(name, "/")+1:], "gke-"+c.id[:min(len(c.id), 8)])
	}
	for _, kind := range []string{"cluster", "services"} {
		name := "ipAllocationPolicy." + kind + "SecondaryRangeName"
		if generated(name) {
			jsondoc.Remove(wish, name)
		} else if jsondoc.Get(wish, name) != nil {
			jsondoc.Remove(wish, "ipAllocationPolicy."+kind+"Ipv4CidrBlock")
		}
	}
	if subnet := "controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpointSubnetwork"; generated(subnet) {
		jsondoc.Remove(wish, subnet)
	}
}

// firstPool is the entry of node_pools that makes a new cluster's default pool as its task wants it.
func firstPool(options jsondoc.Object) jsondoc.Object {
	entry := jsondoc.Clone(options)
	entry["name"] = defaultPool
	if count := entry["node_count"]; count != nil {
		entry["initial_node_count"] = count
	}
	delete(entry, "node_count")
	return entry
}

func (p *pool) Export(ctx context.Context, have reconcile.Observation, _ bool) ([]ansible.Exported, error) {
	parent, err := p.observe(ctx, p.path("clusters", p.cluster))
	if err != nil {
		return nil, err
	}
	task, err := p.export(ctx, have.Object, parent.Object)
	return []ansible.Exported{task}, err
}

func (p *pool) export(ctx context.Context, live, parent jsondoc.Object) (ansible.Exported, error) {
	usual := jsondoc.GetAs[jsondoc.Object](jsondoc.MustParseYAML(usualValues), "NodePool")
	for path, inherited := range map[string]string{
		"locations": "locations", "maxPodsConstraint": "defaultMaxPodsConstraint",
		"networkConfig.network": "networkConfig.network", "networkConfig.subnetwork": "networkConfig.subnetwork",
		"networkConfig.enablePrivateNodes": "networkConfig.defaultEnablePrivateNodes",
		"networkConfig.podRange":           "ipAllocationPolicy.clusterSecondaryRangeName",
		"networkConfig.podIpv4CidrBlock":   "ipAllocationPolicy.clusterIpv4CidrBlock",
		"config.confidentialNodes":         "confidentialNodes",
	} {
		jsondoc.Put(usual, path, jsondoc.Get(parent, inherited))
	}
	if jsondoc.GetAs[bool](live, "autoscaling.enabled") {
		jsondoc.Put(usual, "autoscaling.locationPolicy", "BALANCED")
	}
	wish := poolSchema().Export(live, usual)
	jsondoc.RemoveAll(wish, "config.bootDisk.sizeGb", "config.bootDisk.diskType", "version")
	if jsondoc.Get(wish, "config.nodeImageConfig.imageProject") == "gke-node-images" {
		jsondoc.Remove(wish, "config.nodeImageConfig") // it follows from the version
	}
	if minorOf(live["version"]) != minorOf(parent["currentMasterVersion"]) {
		wish["version"] = minorOf(live["version"])
	}
	if jsondoc.GetAs[bool](live, "autoscaling.enabled") {
		if wish["initialNodeCount"] = live["initialNodeCount"]; wish["initialNodeCount"] == nil {
			delete(wish, "initialNodeCount")
		}
	} else {
		sizes, err := p.sizes(ctx, live)
		if err != nil {
			return ansible.Exported{}, err
		}
		// node_count would resize a pool whose zones differ.
		if sizes = slices.Compact(sizes); len(sizes) == 1 {
			wish["nodeCount"] = sizes[0]
		} else if live["initialNodeCount"] != nil {
			wish["initialNodeCount"] = live["initialNodeCount"]
		}
	}
	return ansible.Exported{
		Title: "Keep the node pool " + p.id, Module: "gcp_container_node_pool", Fields: poolSchema().Options(wish),
		Identity: jsondoc.Object{"name": p.id, "cluster": p.cluster, "project": p.Project, "location": p.location},
	}, nil
}
