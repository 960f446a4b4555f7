package gce

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func TestWhichNodesAShrinkRemoves(t *testing.T) {
	nodes := []jsondoc.Object{
		{"name": "d", "status": "READY"},
		{"name": "a", "status": "READY", "instances": []any{"zones/z/instances/db"}},
		{"name": "c", "status": "READY"},
		{"name": "b", "status": "REPAIRING"},
	}
	for name, c := range map[string]struct {
		size    int
		policy  string
		removed []string
		err     string
	}{
		"the first empty node by name":      {size: 3, removed: []string{"c"}},
		"every empty node":                  {size: 2, removed: []string{"c", "d"}},
		"never one with VMs, or in repair":  {size: 1, err: "needs 3 empty nodes, but there are 2; stop or move some of these VMs: db on a"},
		"migration keeps a spare":           {size: 3, policy: "MIGRATE_WITHIN_NODE_GROUP", removed: []string{"c"}},
		"and the spare is never taken away": {size: 2, policy: "MIGRATE_WITHIN_NODE_GROUP", err: "the maintenance policy keeps 1 empty"},
	} {
		removed, err := emptyNodes(nodes, len(nodes)-c.size, spareNodes(c.size, c.policy))
		require.Equal(t, c.removed, removed, name)
		if c.err == "" {
			require.NoError(t, err, name)
		} else {
			require.ErrorContains(t, err, c.err, name)
		}
	}
}

func TestMigrationNeedsOneSpareForEachTwentyNodes(t *testing.T) {
	for size, spare := range map[int]int{0: 0, 1: 1, 20: 1, 21: 2, 100: 5} {
		require.Equal(t, spare, spareNodes(size, "MIGRATE_WITHIN_NODE_GROUP"), size)
	}
}
