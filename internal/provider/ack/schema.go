// Package ack describes the clusters, node pools and add-ons of Alibaba Cloud's Container Service for Kubernetes.
package ack

import (
	"sync"

	"cloudkube/clusters/internal/schema"
)

var (
	clusterSchema  = sync.OnceValue(specOfCluster.Build)
	poolSchema     = sync.OnceValue(specOfNodePool.Build)
	addonSetSchema = sync.OnceValue(specOfAddonSet.Build)
)

// addonSchema is the schema of one add-on, whose changes show as addons.<name>.
func addonSchema(name string) *schema.Field {
	root := specOfAddonWish.Build()
	root.Option = "addons." + name
	return root
}
