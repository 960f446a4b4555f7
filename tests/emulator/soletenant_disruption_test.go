package emulator_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/gapi"
)

// takeLedger returns the disruptions since its last call, one short line each.
func (c *cloud) takeLedger() []string {
	var lines []string
	for _, d := range c.Disruptions() {
		lines = append(lines, fmt.Sprint(gapi.LastSegment(d.Resource), " ", d.Effect, " ", d.Nodes, " ", gapi.LastSegment(d.Cause)))
	}
	c.ClearDisruptions()
	return lines
}

func TestRemovedSoleTenantNodesAreRecordedWhenTheyGo(t *testing.T) {
	t.Parallel()
	c := newCloud(t, time.Minute).withHosts(3, "")
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	accepted(t, c.deleteNode(0))
	c.wait(time.Minute)
	accepted(t, c.deleteNode(0))
	assert.Empty(t, c.Disruptions())
	c.wait(time.Minute)
	c.ok("DELETE", hosts, "")
	c.wait(time.Minute)
	const name = "projects/demo-project/zones/us-central1-a/nodeGroups/hosts"
	assert.Equal(t, []emulator.Disruption{
		{Resource: name, Effect: "removed", Nodes: 1, Cause: "deleteNodes"}, {Resource: name, Effect: "removed", Nodes: 2, Cause: "delete"},
	}, c.Disruptions())
}

func TestUnusedNewNodesCanBeTakenBack(t *testing.T) {
	t.Parallel()
	c := withDemo(t, "").withHosts(0, "")
	c.ok("POST", hosts+"/addNodes", "additionalNodeCount: 2")
	c.wait(10 * time.Minute)
	accepted(t, c.deleteNode(0))
	assert.Empty(t, c.takeLedger())
	c.wait(time.Second)
	accepted(t, c.deleteNode(0))
	assert.Equal(t, []string{"hosts removed 1 deleteNodes"}, c.takeLedger())

	c.ok("POST", hosts+"/addNodes", "additionalNodeCount: 3")
	c.ok("POST", demo+"/nodePools", "nodePool: {name: own, initialNodeCount: 1, config: {nodeGroup: hosts}}")
	c.ok("DELETE", demo+"/nodePools/own", "")
	c.ClearDisruptions()
	c.ok("DELETE", hosts, "")
	assert.Equal(t, []string{"hosts removed 1 delete"}, c.takeLedger())
}

func TestNodesLeftToTheAutoscalerAreRecorded(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0).withHosts(6, "")
	for node := range 3 {
		c.PlaceVM(emulator.Project, zone, "hosts", node, fmt.Sprint("vm", node))
	}
	for _, step := range []struct {
		policy        string
		removed, size int
	}{
		{"mode: ONLY_SCALE_OUT, maxNodes: 1", 0, 6},
		{`mode: "ON", minNodes: 6, maxNodes: 9`, 0, 6},
		{"minNodes: 0", 3, 6},
		{"minNodes: 0, maxNodes: 6", 0, 6},
		{"maxNodes: 4", 2, 4},
		{"maxNodes: 2", 2, 3},
		{"maxNodes: 2", 0, 3},
		{`mode: "OFF"`, 0, 3},
		{`mode: "ON"`, 1, 3},
	} {
		c.ok("PATCH", hosts, "autoscalingPolicy: {"+step.policy+"}")
		var want []string
		if step.removed > 0 {
			want = append(want, fmt.Sprint("hosts removed ", step.removed, " autoscalingPolicy"))
		}
		assert.Equal(t, want, c.takeLedger(), step.policy)
		assert.Len(t, c.Nodes(emulator.Project, zone, "hosts"), step.size, step.policy)
	}
}
