// Command cluster_drift is that module alone.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/fleet"
)

func main() { ansible.Main(fleet.Drift) }
