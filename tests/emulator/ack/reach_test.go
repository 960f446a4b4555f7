package ack

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/acksdktest"
)

func members(prefix string, shape object) []string {
	var paths []string
	for name, member := range shape {
		if block, ok := member.(object); ok {
			paths = append(paths, members(prefix+name+".", block)...)
		} else {
			paths = append(paths, prefix+name)
		}
	}
	return paths
}

func TestEveryMemberIsClassifiedOnce(t *testing.T) {
	for model, table := range map[string]map[reach][]string{"ModifyClusterNodePoolRequest": poolMembers, "ModifyClusterRequest": clusterMembers} {
		assert.ElementsMatch(t, members("", shapes()[model].(object)), slices.Concat(slices.Collect(maps.Values(table))...), model)
	}
}

func TestShapesAreTheSDKs(t *testing.T) {
	script, err := os.ReadFile("shapes.js")
	require.NoError(t, err)
	var fresh object
	acksdktest.Script(t, string(script), nil, &fresh)
	assert.Equal(t, fresh, shapes())
}
