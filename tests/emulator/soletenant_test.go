package emulator_test

import (
	"fmt"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gcloudtest"
)

const (
	computeProject = "/compute/v1/projects/" + emulator.Project
	nodeTemplates  = computeProject + "/regions/us-central1/nodeTemplates"
	nodeGroups     = computeProject + "/zones/" + zone + "/nodeGroups"
	hosts          = nodeGroups + "/hosts"
	onTemplate     = "nodeTemplate: regions/us-central1/nodeTemplates/big"
)

// withHosts adds the template "big" and the group "hosts".
func (c *cloud) withHosts(size int, fields string) *cloud {
	c.t.Helper()
	c.ok("POST", nodeTemplates, "name: big, nodeType: n2-node-80-640")
	c.FinishOperations()
	c.ok("POST", fmt.Sprint(nodeGroups, "?initialNodeCount=", size), "name: hosts, "+onTemplate+", "+fields)
	c.FinishOperations()
	return c
}

func (c *cloud) deleteNode(index int) reply {
	c.t.Helper()
	return c.call("POST", hosts+"/deleteNodes", fmt.Sprintf("nodes: [%s]", c.Nodes(emulator.Project, zone, "hosts")[index]["name"]))
}

// pages returns one field of every item of a list, and checks the size of its pages.
func (c *cloud) pages(method, path, key, field string) []string {
	c.t.Helper()
	var values []string
	for token := ""; ; {
		page := c.ok(method, path+"&pageToken="+token, "")
		items := doc.List[doc.Object](page, key)
		assert.LessOrEqual(c.t, len(items), 3)
		for _, item := range items {
			values = append(values, doc.String(item, field))
		}
		if token = doc.String(page, "nextPageToken"); token == "" {
			return values
		}
	}
}

func TestNodeGroupDefaultsAndPatches(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0).withHosts(1, `maintenanceWindow: {startTime: "13:00-5"}, description: old`)
	group := c.get(hosts)
	holds(t, group, `size: 1, status: READY, autoscalingPolicy: {mode: "OFF", minNodes: 0}, shareSettings: {shareType: LOCAL},
		maintenancePolicy: DEFAULT, maintenanceInterval: AS_NEEDED, maintenanceWindow.startTime: "08:00",
		nodeTemplate: "https://www.googleapis.com`+nodeTemplates+`/big"`)

	c.ok("PATCH", hosts, fmt.Sprintf(`fingerprint: %q, description: null, autoscalingPolicy: {mode: "ON", maxNodes: 5}`, group["fingerprint"]))
	refused(t, c.call("PATCH", hosts, fmt.Sprintf("fingerprint: %q", group["fingerprint"])), 412, "fingerprint")
	c.ok("PATCH", hosts+"?updateMask=x", "autoscalingPolicy: {minNodes: 3}")
	holds(t, c.get(hosts), `size: 3, description: null, autoscalingPolicy: {mode: "ON", minNodes: 3, maxNodes: 5}`)
	refused(t, c.call("POST", hosts+"/addNodes", "additionalNodeCount: 1"), 400, "autoscaler")
	refused(t, c.deleteNode(0), 400, "autoscaler")

	for _, id := range []string{"one", "two"} {
		c.ok("PATCH", hosts, fmt.Sprintf("shareSettings: {shareType: SPECIFIC_PROJECTS, projectMap: {%s: {projectId: %[1]s}}}", id))
		holds(t, c.get(hosts), fmt.Sprintf("shareSettings.projectMap: {%q: {projectId: %[1]q}}", c.ProjectNumber(id)))
	}
	for patch, words := range map[string]string{
		`maintenanceWindow: {startTime: "04:00"}`:       "cannot be changed",
		"autoscalingPolicy: {minNodes: 6}":              "minNodes",
		"autoscalingPolicy: {maxNodes: 101}":            "maxNodes",
		"autoscalingPolicy: {maxNodes: null}":           "Required",
		"maintenancePolicy: MIGRATE_WITHIN_NODE_GROUP":  "no maintenance window",
		"shareSettings: {shareType: SPECIFIC_PROJECTS}": "1 to 100",
		"colour: red": "Unknown name",
	} {
		refused(t, c.call("PATCH", hosts, patch), 400, words)
	}
}

func TestNodeGroupOptions(t *testing.T) {
	t.Parallel()
	for options, want := range map[*emulator.Options]string{
		{ShareByProjectID: true}:                   "description: new, shareSettings.projectMap: {one: {projectId: one}}",
		{UnconfirmedPatch: emulator.PatchIgnored}:  "description: old, shareSettings.shareType: SPECIFIC_PROJECTS",
		{UnconfirmedPatch: emulator.PatchRejected}: "description: old, shareSettings.shareType: LOCAL",
	} {
		server := emulator.New(*options)
		listener := httptest.NewServer(server)
		t.Cleanup(listener.Close)
		c := (&cloud{Server: server, t: t, url: listener.URL, token: emulator.AccessToken}).withHosts(0, "description: old")
		c.call("PATCH", hosts, "description: new, shareSettings: {shareType: SPECIFIC_PROJECTS, projectMap: {one: {projectId: one}}}")
		holds(t, c.get(hosts), want)
	}
}

func TestNodesInUseStay(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0).withHosts(4, "maintenancePolicy: MIGRATE_WITHIN_NODE_GROUP")
	c.PlaceVM(emulator.Project, zone, "hosts", 0, "db")
	c.PlaceVM(emulator.Project, zone, "hosts", 1, "web")
	assert.Len(t, c.pages("POST", hosts+"/listNodes?", "items", "name"), 4)
	assert.False(t, c.Requests()[len(c.Requests())-1].Write)

	refused(t, c.deleteNode(0), 400, "instances/db")
	refused(t, c.call("DELETE", hosts, ""), 400, "already being used")
	refused(t, c.call("DELETE", nodeTemplates+"/big", ""), 400, "nodeGroups/hosts")
	refused(t, c.call("PATCH", hosts, `autoscalingPolicy: {mode: "ON", maxNodes: 5}`), 400, "ONLY_SCALE_OUT")
	accepted(t, c.deleteNode(3))
	refused(t, c.deleteNode(2), 400, "insufficient holdback")
	c.SetGroupSize(emulator.Project, zone, "hosts", 2)
	holds(t, c.Nodes(emulator.Project, zone, "hosts")[1], `instances: ["https://www.googleapis.com`+computeProject+`/zones/`+zone+`/instances/web"]`)
}

func TestAPoolOccupiesItsNodeGroup(t *testing.T) {
	t.Parallel()
	c := withDemo(t, "").withHosts(2, "")
	c.ok("POST", demo+"/nodePools", "nodePool: {name: own, initialNodeCount: 2, config: {nodeGroup: hosts}}")
	for _, node := range c.Nodes(emulator.Project, zone, "hosts") {
		assert.Len(t, node["instances"], 1)
	}
	refused(t, c.call("DELETE", hosts, ""), 400, "instances/gke-demo-own-")
	c.ok("DELETE", demo+"/nodePools/own", "")
	c.ok("DELETE", hosts, "")
	assert.Nil(t, c.NodeGroup(emulator.Project, zone, "hosts"))
}

func TestComputeOperations(t *testing.T) {
	t.Parallel()
	c := newCloud(t, time.Minute).withHosts(1, "")
	const add, one = hosts + "/addNodes?requestId=5f0c1b7e-1111-4222-8333-444455556666", "additionalNodeCount: 1"
	wait := func(op doc.Object) doc.Object {
		return c.ok("POST", computeProject+"/zones/"+zone+"/operations/"+doc.String(op, "name")+"/wait", "")
	}
	c.Inject(emulator.Fault{Kind: emulator.Fault503, After: true})
	refused(t, c.call("POST", add, one), 503, "unavailable")
	op := c.ok("POST", add, one)
	holds(t, wait(op), "status: RUNNING, operationType: compute.nodeGroups.addNodes")
	refused(t, c.call("POST", hosts+"/addNodes", one), 400, "not ready")
	c.wait(time.Minute)
	holds(t, wait(op), "status: DONE, progress: 100, error: null")

	for kind, want := range map[string]string{emulator.FaultOperationError: "httpErrorStatusCode: 403", emulator.FaultIgnore: "error: null"} {
		c.Inject(emulator.Fault{Kind: kind})
		op = c.ok("POST", hosts+"/addNodes", one)
		c.wait(time.Minute)
		holds(t, wait(op), "status: DONE, "+want)
	}
	holds(t, c.get(hosts), "size: 2")
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationQuota})
	assert.Contains(t, c.call("DELETE", hosts, "").text, "CONCURRENT_OPERATIONS_QUOTA_EXCEEDED")
}

func TestComputeFilters(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	for _, name := range []string{"b1", "a1", "a2", "c1"} {
		c.ok("POST", nodeTemplates, fmt.Sprintf("name: %s, nodeType: n1-node-96-624, nodeAffinityLabels: {%c: x}", name, name[0]))
	}
	for filter, want := range map[string]string{
		"":                                      "a1 a2 b1 c1",
		"name = a1":                             "a1",
		"name >= b1":                            "b1 c1",
		"nodeAffinityLabels.a:*":                "a1 a2",
		`(name = a1) OR (name = "b1")`:          "a1 b1",
		"(name != a1) (nodeAffinityLabels.a=x)": "a2",
		"name eq (a|c)1":                        "a1 c1",
		"name eq a":                             "",
		`(name eq ".1") (name ne 'a.*')`:        "b1 c1",
	} {
		assert.Equal(t, want, strings.Join(c.pages("GET", nodeTemplates+"?filter="+url.QueryEscape(filter), "items", "name"), " "), filter)
	}
	for _, filter := range []string{"(name eq a1) (name = a1)", "colour = red", "(name = a1", "name"} {
		refused(t, c.call("GET", nodeTemplates+"?filter="+url.QueryEscape(filter), ""), 400, "filter")
	}
	assert.Equal(t, []string{"c1", "a2", "a1", "b1"}, c.pages("GET", nodeTemplates+"?orderBy=creationTimestamp+desc", "items", "name"))
}

func TestProjectSearchORsItsTerms(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	for _, id := range []string{"a", "b", "c"} {
		c.AddProject(id, map[string]string{"team": "blue"})
	}
	number := c.AddProject("d", map[string]string{"tier": "web"})
	assert.ElementsMatch(t, []string{"a", "b", "c", "d"}, c.pages("GET", "/v3/projects:search?query=labels.team:blue+labels.tier:*", "projects", "projectId"))
	holds(t, c.get("/v3/projects/"+number), "projectId: d, state: ACTIVE, labels: {tier: web}")
	holds(t, c.get("/v3/projects/"+emulator.Project), "name: projects/"+c.ProjectNumber(emulator.Project))
	refused(t, c.call("GET", "/v3/projects/other", ""), 403, "denied")
}

func TestGcloudManagesSoleTenancy(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	run := func(command string) string {
		return gcloudtest.Run(t, c.Env(c.url), strings.Fields("compute sole-tenancy "+command)...)
	}
	const group = " hosts --zone " + zone
	run("node-templates create big --region us-central1 --node-type n2-node-80-640 --node-affinity-labels a=b")
	run("node-groups create" + group + " --node-template big --target-size 2 --maintenance-window-start-time 04:00")
	run("node-groups update" + group + " --add-nodes 1")
	nodes := strings.Fields(run("node-groups list-nodes" + group + " --format value(name)"))
	require.Len(t, nodes, 3) // gcloud reads only the first page.
	run("node-groups update" + group + " --delete-nodes " + nodes[0] + " --share-setting projects --share-with one")
	run("node-groups update" + group + " --autoscaler-mode on --max-nodes 5")
	assert.Equal(t, "hosts\t2\tON\tSPECIFIC_PROJECTS\n", run("node-groups list --filter name=hosts --format value(name,size,autoscalingPolicy.mode,shareSettings.shareType)"))
	run("node-groups delete" + group)
	run("node-templates delete big --region us-central1")
	assert.Nil(t, c.NodeTemplate(emulator.Project, "us-central1", "big"))
}
