// Package catalog lists the collection's modules.
package catalog

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/fleet"
	"cloudkube/clusters/internal/provider/ack"
	"cloudkube/clusters/internal/provider/gce"
	"cloudkube/clusters/internal/provider/gke"
	"cloudkube/clusters/internal/provider/onprem"
)

// Modules is every module that ships.
var Modules = []ansible.Module{
	gke.Cluster, gke.ClusterInfo, gke.NodePool, gke.NodePoolInfo,
	gce.NodeGroup, gce.NodeGroupInfo, gce.NodeTemplate, gce.NodeTemplateInfo,
	onprem.Cluster, onprem.ClusterInfo, onprem.NodePool, onprem.NodePoolInfo,
	ack.Addons, ack.AddonsInfo, ack.Cluster, ack.ClusterInfo, ack.NodePool, ack.NodePoolInfo,
	fleet.Drift, fleet.Export, fleet.Kubeconfig,
}

// EntryPoints is all that the executable can run: the modules, and what plugins call.
var EntryPoints = append([]ansible.Module{fleet.Inventory}, Modules...)
