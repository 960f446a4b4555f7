// Command all holds every module, and runs the one that it is called as.
package main

import (
	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/modules"
)

func main() { ansible.Main(modules.EntryPoints()...) }
