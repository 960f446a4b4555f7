// Package catalog lists the collection's modules.
package catalog

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/resource/ack"
	"cloudkube/clusters/internal/resource/gke"
)

// Modules is every module that ships.
var Modules = []ansible.Module{
	gke.Cluster, gke.ClusterInfo, gke.NodePool, gke.NodePoolInfo,
	ack.Addons, ack.AddonsInfo, ack.Cluster, ack.ClusterInfo, ack.NodePool, ack.NodePoolInfo,
}
