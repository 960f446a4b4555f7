// Package ack describes the clusters, node pools and add-ons of Alibaba Cloud's Container Service for Kubernetes.
package ack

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
	//go:embed addon.overlay.yml
	addonOverlay []byte

	clusterSchema  = sync.OnceValue(func() *field.Field { return field.MustLoad(shapes, "Cluster", typesOverlay, clusterOverlay) })
	poolSchema     = sync.OnceValue(func() *field.Field { return field.MustLoad(shapes, "NodePool", typesOverlay, poolOverlay) })
	addonSetSchema = sync.OnceValue(func() *field.Field {
		return field.MustLoad(shapes, "AddonSet", typesOverlay, []byte("addons: {via: addon, keys: [name]}"))
	})
)

// addonSchema is the schema of one add-on, whose changes show as addons.<name>.
func addonSchema(name string) *field.Field {
	schema := field.MustLoad(shapes, "AddonWish", typesOverlay, addonOverlay)
	schema.Option = "addons." + name
	return schema
}
