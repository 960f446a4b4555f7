// Command gcp_container_node_pool_info is that module alone.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider/gke"
)

func main() { ansible.Main(gke.NodePoolInfo) }
