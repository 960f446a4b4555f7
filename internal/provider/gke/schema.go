// Package gke describes Google Kubernetes Engine's clusters and node pools.
package gke

import "sync"

var (
	clusterSchema = sync.OnceValue(specOfCluster.Build)
	poolSchema    = sync.OnceValue(specOfNodePool.Build)
)
