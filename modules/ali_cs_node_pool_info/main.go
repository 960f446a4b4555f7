// Command ali_cs_node_pool_info is that module alone.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider/ack"
)

func main() { ansible.Main(ack.NodePoolInfo) }
