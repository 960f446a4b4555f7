// Command gcp_gkeonprem_bare_metal_node_pool_info is that module alone.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider/onprem"
)

func main() { ansible.Main(onprem.NodePoolInfo) }
