// Package registry lists the kinds. Modules, export, drift, the inventory, action groups and docs are derived from the list.
package registry

import (
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/ack"
	"cloudkube/clusters/internal/provider/gce"
	"cloudkube/clusters/internal/provider/gke"
	"cloudkube/clusters/internal/provider/onprem"
)

// Kinds is every kind that ships.
var Kinds = provider.Registry{
	gke.Cluster,
	gke.NodePool,
	gce.NodeGroup,
	gce.NodeTemplate,
	onprem.Cluster,
	onprem.NodePool,
	onprem.AdminCluster,
	ack.Cluster,
	ack.NodePool,
	ack.Nodes,
	ack.Addons,
	ack.Permission,
}
