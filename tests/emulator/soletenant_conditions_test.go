package emulator_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const hostsRef = "zone: " + zone + ", group: hosts, "

func TestWindowOffsets(t *testing.T) {
	t.Parallel()
	for start, want := range map[string]string{"13:00-5": "08:00", "13:30-05:30": "08:00", "22:00+2": "00:00", "1:00-5": "20:00"} {
		c := newCloud(t, 0).withHosts(0, fmt.Sprintf("maintenanceWindow: {startTime: %q}", start))
		assert.Equal(t, want, doc.String(c.get(hosts), "maintenanceWindow.startTime"), start)
	}
	c := newCloud(t, 0)
	c.ok("POST", "/_emulator/echo-window-offsets", "")
	c.withHosts(0, `maintenanceWindow: {startTime: "13:00-5"}`)
	c.ok("PATCH", hosts, `maintenanceWindow: {startTime: "08:00"}`)
	holds(t, c.get(hosts), `maintenanceWindow.startTime: "13:00-5"`)
	refused(t, c.call("PATCH", hosts, `maintenanceWindow: {startTime: "13:00-1"}`), 400, "cannot be changed")
	refused(t, c.call("PATCH", hosts, `maintenanceWindow: {startTime: "13:00-4"}`), 400, "Must be one of")
}

func TestAZoneThatIsOut(t *testing.T) {
	t.Parallel()
	const everywhere = computeProject + "/aggregated/nodeGroups"
	c := newCloud(t, 0).withHosts(1, "")
	c.ok("POST", computeProject+"/zones/us-central1-b/nodeGroups?initialNodeCount=0", "name: other, "+onTemplate)
	c.ok("POST", "/_emulator/zone-out", "zone: "+zone+", out: true")
	refused(t, c.call("GET", hosts, ""), 503, "unreachable")
	refused(t, c.call("GET", everywhere, ""), 503, zone)
	holds(t, c.get(everywhere+"?returnPartialSuccess=true"), `unreachables: [zones/us-central1-a],
		items.zones/us-central1-a.warning.code: UNREACHABLE, items.zones/us-central1-a.nodeGroups: null`)
	assert.Len(t, doc.Get(c.get(everywhere+"?returnPartialSuccess=true"), "items.zones/us-central1-b.nodeGroups"), 1)
	assert.Len(t, doc.Get(c.get(computeProject+"/aggregated/nodeTemplates"), "items.regions/us-central1.nodeTemplates"), 1)
	refused(t, c.call("DELETE", nodeTemplates+"/big", ""), 400, "nodeGroups/hosts")

	c.SetZoneOut(zone, false)
	assert.Equal(t, [][]string{{"us-central1-a/hosts", "us-central1-b/other"}}, c.groupPages(""))
	assert.Equal(t, 400, c.call("POST", "/_emulator/zone-out", "zone: us-central1, out: true").status)
}

func TestMergedProjectMaps(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0).withHosts(0, "shareSettings: {shareType: SPECIFIC_PROJECTS, projectMap: {one: {projectId: one}}}")
	shared := func() []string { return slices.Collect(maps.Keys(doc.Child(c.get(hosts), "shareSettings.projectMap"))) }
	const dropOne = "shareSettings: {projectMap: {one: null}}"
	refused(t, c.call("PATCH", hosts, dropOne), 400, "Invalid value")
	c.MergeProjectMaps()
	c.ok("PATCH", hosts, "shareSettings: {shareType: SPECIFIC_PROJECTS, projectMap: {two: {projectId: two}}}")
	assert.ElementsMatch(t, []string{c.ProjectNumber("one"), c.ProjectNumber("two")}, shared())
	c.ok("PATCH", hosts, dropOne)
	assert.Equal(t, []string{c.ProjectNumber("two")}, shared())
	c.ok("PATCH", hosts, "shareSettings: {shareType: LOCAL}")
	holds(t, c.get(hosts), "shareSettings: {shareType: LOCAL}")
}

func TestTwoClientsAddNodes(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0).withHosts(2, "")
	c.ok("POST", "/_emulator/race-add-nodes", hostsRef+"count: 6")
	holds(t, c.get(hosts), "size: 2")
	c.ok("POST", hosts+"/addNodes", "additionalNodeCount: 6")
	holds(t, c.get(hosts), "size: 14")
	c.ok("POST", hosts+"/addNodes", "additionalNodeCount: 1")
	holds(t, c.get(hosts), "size: 15")
	c.ok("DELETE", hosts, "")
	assert.Equal(t, []string{"hosts removed 2 delete"}, c.takeLedger())
}

func TestAGroupWithAFieldThatDiscoveryLacks(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0).withHosts(0, "")
	const patch = "autoscalingPolicy: {coolDown: 90}"
	refused(t, c.call("PATCH", hosts, patch), 400, "Unknown name")
	c.ok("POST", "/_emulator/edit-node-group", hostsRef+"patch: {autoscalingPolicy: {coolDown: 60}}")
	c.ok("PATCH", hosts, patch)
	c.ok("PATCH", hosts, "autoscalingPolicy: {maxNodes: 3}")
	holds(t, c.get(hosts), "autoscalingPolicy.coolDown: 90")
	c.ok("PATCH", hosts, "autoscalingPolicy: null")
	holds(t, c.get(hosts), "autoscalingPolicy.coolDown: null")

	c.Reset()
	refused(t, c.withHosts(0, "").call("PATCH", hosts, patch), 400, "Unknown name")
}

func TestAnyStatusOnGroupsAndTemplates(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0).withHosts(0, "")
	c.EditNodeGroup(emulator.Project, zone, "hosts", func(group map[string]any) { group["status"] = "PARKED" })
	c.ok("POST", "/_emulator/edit-node-template", "region: us-central1, template: big, patch: {status: RETIRED}")
	holds(t, c.get(hosts), "status: PARKED")
	holds(t, c.get(nodeTemplates+"/big"), "status: RETIRED")
	c.ok("DELETE", hosts, "")
	c.ok("DELETE", nodeTemplates+"/big", "")
	assert.Nil(t, c.NodeTemplate(emulator.Project, "us-central1", "big"))
}

func TestUnspecifiedComputeEnums(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0).withHosts(0, `maintenancePolicy: MAINTENANCE_POLICY_UNSPECIFIED,
		autoscalingPolicy: {mode: MODE_UNSPECIFIED}, shareSettings: {shareType: SHARE_TYPE_UNSPECIFIED}`)
	holds(t, c.get(hosts), `maintenancePolicy: DEFAULT, autoscalingPolicy.mode: "OFF", shareSettings.shareType: LOCAL`)
	c.ok("POST", nodeTemplates, `name: plain, nodeType: n2-node-80-640,
		cpuOvercommitType: CPU_OVERCOMMIT_TYPE_UNSPECIFIED, serverBinding: {type: SERVER_BINDING_TYPE_UNSPECIFIED}`)
	holds(t, c.get(nodeTemplates+"/plain"), "cpuOvercommitType: null, serverBinding.type: RESTART_NODE_ON_ANY_SERVER")
}
