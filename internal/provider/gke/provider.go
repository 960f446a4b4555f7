// Package gke holds the kinds of Google Kubernetes Engine: clusters and node pools.
package gke

import (
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
)

// Provider is GKE.
var Provider = &provider.Provider{Name: "gke", Cloud: gcp.Cloud, ParseRef: parseRef, NewClusterLister: gcp.ClusterLister(listClusters)}

func parseRef(given any) (provider.Ref, bool) {
	_, parts := gcp.ParseLink(given)
	ref, ok := gcp.RefOf(parts, "clusters")
	if pool := parts["nodePools"]; pool != "" {
		ref.Name, ref.ClusterName = pool, ref.Name
	}
	return ref, ok
}
