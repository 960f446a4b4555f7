// Package modules binds the registry's kinds to Ansible, and holds the modules that work across clouds.
package modules

import (
	"slices"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/provider/registry"
)

// All returns every module that ships.
func All() []ansible.Module {
	var all []ansible.Module
	for _, kind := range registry.Kinds {
		all = append(all, resourceModule(kind), infoModule(kind))
	}
	return append(all, driftModule(), exportModule(), kubeconfigModule())
}

// EntryPoints returns all that the executable can run: the modules, and what the inventory plugin calls.
func EntryPoints() []ansible.Module { return append(All(), inventoryModule()) }

// Named returns one entry point, and panics on an unknown name.
func Named(name string) ansible.Module {
	all := EntryPoints()
	return all[slices.IndexFunc(all, func(m ansible.Module) bool { return m.Name == name })]
}
