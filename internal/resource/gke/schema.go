// Package gke describes Google Kubernetes Engine's clusters and node pools.
package gke

import (
	_ "embed"
	"sync"

	"cloudkube/clusters/internal/field"
)

var (
	//go:embed shapes.gen.json
	shapes []byte
	//go:embed types.overlay.yml
	typesOverlay []byte
	//go:embed cluster.overlay.yml
	clusterOverlay []byte
	//go:embed pool.overlay.yml
	poolOverlay []byte

	clusterSchema = sync.OnceValue(func() *field.Field { return field.MustLoad(shapes, "Cluster", typesOverlay, clusterOverlay) })
	poolSchema    = sync.OnceValue(func() *field.Field { return field.MustLoad(shapes, "NodePool", typesOverlay, poolOverlay) })
)
