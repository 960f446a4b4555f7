// Command ali_cs_cluster_addons is that module alone.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider/ack"
)

func main() { ansible.Main(ack.Addons) }
