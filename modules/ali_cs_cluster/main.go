// Command ali_cs_cluster is that module alone.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider/ack"
)

func main() { ansible.Main(ack.Cluster) }
