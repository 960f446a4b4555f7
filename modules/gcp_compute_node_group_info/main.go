// Command gcp_compute_node_group_info is that module alone.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider/gce"
)

func main() { ansible.Main(gce.NodeGroupInfo) }
