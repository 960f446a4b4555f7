// Command gcp_compute_node_template_info is that module alone.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider/gce"
)

func main() { ansible.Main(gce.NodeTemplateInfo) }
