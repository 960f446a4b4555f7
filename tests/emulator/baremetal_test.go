package emulator_test

import (
	"encoding/base64"
	"fmt"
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
	metalClusters = locations + "us-west1/bareMetalClusters"
	createEdge    = metalClusters + "?bareMetalClusterId=edge"
	edge          = metalClusters + "/edge"
	edgePools     = edge + "/bareMetalNodePools"
	admin         = "projects/" + emulator.Project + "/locations/global/memberships/admin"
	workers       = "nodePoolConfig: {nodeConfigs: [{nodeIp: 10.200.0.20}, {nodeIp: 10.200.0.21}]}"
	firstPool     = `{pool: one, addresses: [10.200.0.14/32, 10.200.0.15-10.200.0.18, "fd00:1::f/128"]}`
)

func edgeBody(t *testing.T, fields string) string {
	t.Helper()
	cluster := parse(t, `adminClusterMembership: `+admin+`, bareMetalVersion: 1.16.2,
		networkConfig: {islandModeCidr: {serviceAddressCidrBlocks: [172.26.0.0/16], podAddressCidrBlocks: [10.240.0.0/13]}},
		controlPlane: {controlPlaneNodePoolConfig: {nodePoolConfig: {labels: {}, nodeConfigs: [{nodeIp: 10.200.0.9}]}}},
		loadBalancer: {vipConfig: {controlPlaneVip: 10.200.0.13, ingressVip: 10.200.0.14}, metalLbConfig: {addressPools: [`+firstPool+`]}},
		storage: {lvpShareConfig: {lvpConfig: {path: /a, storageClass: a}}, lvpNodeMountsConfig: {path: /b, storageClass: b}}`)
	doc.Patch(cluster, parse(t, fields))
	return doc.Text(cluster)
}

func withEdge(t *testing.T, fields string) *cloud {
	t.Helper()
	c := newCloud(t, 0)
	c.ok("POST", createEdge, edgeBody(t, fields))
	return c
}

func (c *cloud) outcome(operation doc.Object) doc.Object {
	c.t.Helper()
	return c.get("/v1/" + doc.String(operation, "name"))
}

func TestBareMetalCreate(t *testing.T) {
	t.Parallel()
	c := withEdge(t, "")
	holds(t, c.get(edge), `state: RUNNING, reconciling: null, status.version: 1.16.2, endpoint: 127.3.0.13, localName: edge,
		nodeConfig.maxPodsPerNode: "110", controlPlane.controlPlaneNodePoolConfig.nodePoolConfig.labels: null, maintenanceStatus: null,
		securityConfig.authorization.adminUsers: [{username: `+emulator.Principal+`}],
		adminClusterMembership: projects/`+c.ProjectNumber(emulator.Project)+`/locations/global/memberships/admin`)
	assert.Contains(t, c.get(edge)["annotations"], "baremetal.cluster.gke.io/operation-id")
	refused(t, c.call("POST", createEdge, edgeBody(t, "")), 409, "Already exists")

	// Google's published examples hold these values, which real machines would refuse.
	c.ok("POST", metalClusters+"?bare_metal_cluster_id=odd", edgeBody(t, `bareMetalVersion: 1.12.3, nodeConfig: {maxPodsPerNode: 10},
		adminClusterMembership: projects/123456789012/locations/global/memberships/other, proxy: {uri: "http://test-domain/test"},
		maintenanceConfig: {maintenanceAddressCidrBlocks: [192.168.0.1/20]}, nodeAccessConfig: {loginUser: test@example.com},
		controlPlane: {apiServerArgs: [{argument: test-argument, value: test-value}]},
		loadBalancer: {metalLbConfig: null, bgpLbConfig: {asn: 123456, addressPools: [`+firstPool+`],
			bgpPeerConfigs: [{asn: 123457, ipAddress: 10.0.0.1, controlPlaneNodes: [test-node]}],
			loadBalancerNodePoolConfig: {nodePoolConfig: {nodeConfigs: [{nodeIp: 10.200.0.9}]}}}}`))
	holds(t, c.get(metalClusters+"/odd"), `loadBalancer.bgpLbConfig.asn: "123456", networkConfig.advancedNetworking: true`)

	for fields, words := range map[string]string{
		"storage: null":                                                          "storage is required",
		"bareMetalVersion: 1.17.0":                                               "not supported",
		"annotations: {-a: b}":                                                   "not a valid key",
		`proxy: {uri: "http://me:secret@proxy"}`:                                 "credentials",
		"loadBalancer: {manualLbConfig: {enabled: true}}":                        "exactly one",
		"loadBalancer: {vipConfig: {ingressVip: 10.0.0.1}}":                      "inside an address pool",
		"networkConfig: {islandModeCidr: {podAddressCidrBlocks: [10.0.0.0/24]}}": "CIDR block",
		"loadBalancer: {metalLbConfig: {addressPools: [" + firstPool + ", {pool: two, addresses: [10.200.0.16/30]}]}}": "overlaps",
	} {
		refused(t, c.call("POST", metalClusters+"?bareMetalClusterId=bad", edgeBody(t, fields)), 400, words)
	}
	for _, id := range []string{"a", "b"} {
		c.ok("POST", locations+"us-east1/bareMetalClusters?bareMetalClusterId="+id, edgeBody(t, "loadBalancer: {metalLbConfig: null, manualLbConfig: {enabled: true}}"))
	}
	assert.Equal(t, []string{"a", "b", "edge", "odd"}, c.pages("GET", locations+"-/bareMetalClusters?", "bareMetalClusters", "localName"))
	assert.Equal(t, []string{"odd"}, c.pages("GET", metalClusters+"?filter=bare_metal_version=1.12.3", "bareMetalClusters", "localName"))
	assert.Len(t, c.get(edge+"?view=BASIC"), 2)
}

func TestBareMetalMasks(t *testing.T) {
	t.Parallel()
	c := withEdge(t, "description: old, controlPlane: {apiServerArgs: [{argument: a, value: b}]}")
	const config = "controlPlane.controlPlaneNodePoolConfig.nodePoolConfig"
	etag := fmt.Sprintf("etag: %q", c.get(edge)["etag"])
	c.ok("PATCH", edge+"?updateMask=description,control_plane.control_plane_node_pool_config.node_pool_config.labels",
		etag+", nodeAccessConfig: {loginUser: x}, controlPlane: {controlPlaneNodePoolConfig: {nodePoolConfig: {labels: {a: b}}}}")
	holds(t, c.get(edge), "description: null, nodeAccessConfig.loginUser: root, controlPlane.apiServerArgs: [{argument: a, value: b}], "+config+".labels: {a: b}")
	refused(t, c.call("PATCH", edge+"?updateMask=description", etag), 409, "etag")

	c.ok("PATCH", edge+"?updateMask=controlPlane,storage,annotations", edgeBody(t, "annotations: {mine: x}"))
	c.ok("PATCH", edge, "maintenanceConfig: {maintenanceAddressCidrBlocks: [10.200.0.8/30]}, networkConfig: {islandModeCidr: {serviceAddressCidrBlocks: [172.26.0.0/15]}}")
	holds(t, c.get(edge), "controlPlane.apiServerArgs: null, annotations: {mine: x}, maintenanceStatus.machineDrainStatus.drainedMachines: [{nodeIp: 10.200.0.9}]")

	for _, row := range [][3]string{
		{"colour", "", "Invalid update mask"},
		{"controlPlane.apiServerArgs.value", "", "Invalid update mask"},
		{"storage", "storage: {lvpNodeMountsConfig: {path: /c}}", "immutable"},
		{"adminClusterMembership", "adminClusterMembership: " + admin + "2", "immutable"},
		{"networkConfig", "", "only be widened"},
		{"loadBalancer", "loadBalancer: {metalLbConfig: null, manualLbConfig: {enabled: true}}", "immutable"},
		{"loadBalancer", "loadBalancer: {metalLbConfig: {addressPools: [{pool: one, addresses: [10.200.0.14/32]}]}}", "add another pool"},
		{"loadBalancer", "loadBalancer: {metalLbConfig: {loadBalancerNodePoolConfig: {" + workers + "}}}", "cannot be added"},
		{"bareMetalVersion", "bareMetalVersion: 1.12.3", "downgrade"},
		{"bareMetalVersion", "bareMetalVersion: 1.29.100-gke.100", "one step"},
		{"bareMetalVersion,description", "bareMetalVersion: 1.16.8, description: new", "combined"},
	} {
		refused(t, c.call("PATCH", edge+"?updateMask="+row[0], edgeBody(t, row[1])), 400, row[2])
	}
}

func TestBareMetalUpgrade(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 3*time.Minute)
	c.ok("POST", createEdge, edgeBody(t, ""))
	refused(t, c.call("POST", edgePools+"?bareMetalNodePoolId=web", workers), 400, "in progress")
	c.FinishOperations()
	c.ok("POST", edgePools+"?bareMetalNodePoolId=web", workers)
	c.FinishOperations()

	const upgrade, target = edge + "?updateMask=bareMetalVersion", "bareMetalVersion: 1.28.100-gke.100"
	c.SetAdminVersion("1.16.8")
	offers := doc.List[doc.Object](c.ok("POST", metalClusters+":queryVersionConfig?upgradeConfig.clusterName="+edge[len("/v1/"):], ""), "versions")
	require.Len(t, offers, 3)
	holds(t, doc.List[doc.Object](offers[1], "dependencies")[0], "currentVersion: 1.16.8, targetVersion: 1.28.100-gke.100")
	holds(t, offers[2], "version: 1.16.8, hasDependencies: null")
	refused(t, c.call("PATCH", upgrade, target), 400, "admin cluster first")

	c.SetAdminVersion("1.28.100-gke.100")
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	c.ok("PATCH", upgrade, target)
	c.FinishOperations()
	holds(t, c.get(edge), "state: DEGRADED, status.version: 1.16.2, "+target)

	op := c.ok("PATCH", upgrade, target)
	c.wait(90 * time.Second)
	holds(t, c.get(edge), "state: RECONCILING, reconciling: true")
	stage := doc.List[doc.Object](c.outcome(op), "metadata.progress.stages")[1]
	holds(t, stage, "stage: UPDATE, state: RUNNING")
	assert.Subset(t, stage["metrics"], []any{parse(t, `metric: NODES_TOTAL, intValue: "3"`), parse(t, `metric: NODES_UPGRADED, intValue: "1"`)})
	c.wait(90 * time.Second)
	holds(t, c.outcome(op), "done: true, metadata.type: UPGRADE, response.state: RUNNING")
	holds(t, c.get(edgePools+"/web"), "status.version: 1.28.100-gke.100")
	assert.Len(t, c.pages("GET", "/gkeonprem"+locations+"us-west1/operations?", "operations", "name"), 4)
}

func TestBareMetalPreflight(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	for _, query := range []string{"&validateOnly=true", "", "&allowPreflightFailure=true"} {
		assert.Nil(t, c.BareMetalCluster(emulator.Project, "us-west1", "edge"))
		c.Inject(emulator.Fault{Kind: emulator.FaultPreflight})
		op := c.outcome(c.ok("POST", createEdge+query, edgeBody(t, "")))
		holds(t, op, "done: true, error.code: 9")
		assert.Len(t, doc.Get(doc.List[doc.Object](op, "error.details")[1], "validationCheck.status.result"), 2)
	}
	assert.False(t, c.Requests()[0].Write)
	assert.True(t, c.Requests()[2].Write)
	refused(t, c.call("GET", edge, ""), 404, "not found")
	assert.Empty(t, c.get(metalClusters))
	holds(t, c.get(edge+"?allowMissing=true"), "state: ERROR, validationCheck.scenario: CREATE")
	assert.False(t, c.RunsOnPremises("edge"))

	c.ok("PATCH", edge+"?updateMask=description", "description: fixed")
	holds(t, c.get(edge), "state: RUNNING, validationCheck: null, status.version: 1.16.2")
}

func TestBareMetalEnrolment(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	const enroll = "bareMetalClusterId: edge, localName: shop, adminClusterMembership: " + admin
	refused(t, c.call("POST", metalClusters+":enroll", enroll), 404, "shop")
	accepted(t, c.raw("POST", "/_emulator/unenrolled-cluster", `{"local_name": "shop", "cluster": `+edgeBody(t, "bareMetalNodePools: [{name: web, "+workers+"}]")+"}"))
	for range 2 {
		c.ok("POST", metalClusters+":enroll", enroll)
		holds(t, c.get(edge), "state: RUNNING, localName: shop")
		holds(t, c.get(edgePools+"/web"), "state: RUNNING, status.version: 1.16.2")
		refused(t, c.call("DELETE", edge+":unenroll", ""), 400, "force")
		c.ok("DELETE", edge+":unenroll?force=true", "")
		assert.Nil(t, c.BareMetalNodePool(emulator.Project, "us-west1", "edge", "web"))
		assert.True(t, c.RunsOnPremises("shop"))
	}
	c.ok("POST", metalClusters+":enroll", enroll)
	c.ok("DELETE", edgePools+"/web:unenroll", "")
	c.ok("POST", edgePools+":enroll", "bareMetalNodePoolId: web, validateOnly: true")
	assert.Empty(t, c.get(edgePools))
	c.ok("POST", edgePools+":enroll", "bareMetalNodePoolId: web")
	refused(t, c.call("DELETE", edge+"?force=true&etag=old", ""), 409, "etag")
	c.ok("DELETE", edge+"?force=true", "")
	assert.False(t, c.RunsOnPremises("shop"))
	holds(t, c.ok("DELETE", edge+"?allowMissing=true", ""), "done: true, name: null")
}

func TestBareMetalOperationsCanBeCancelledOrFail(t *testing.T) {
	t.Parallel()
	c := withEdge(t, "")
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationStuck})
	op := c.ok("PATCH", edge, "description: new")
	refused(t, c.call("DELETE", edge, ""), 400, "in progress")
	c.ok("POST", "/v1/"+doc.String(op, "name")+":cancel", "")
	holds(t, c.outcome(op), "done: true, error.code: 1, metadata.requestedCancellation: true")
	c.Inject(emulator.Fault{Kind: emulator.FaultIgnore})
	holds(t, c.outcome(c.ok("PATCH", edge, "description: new")), "done: true, response.state: RUNNING, response.description: null")

	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError, Times: 2})
	holds(t, c.outcome(c.ok("DELETE", edge, "")), "error.code: 13")
	holds(t, c.outcome(c.ok("DELETE", edge+"?ignoreErrors=true", "")), "done: true, error: null")
	assert.Nil(t, c.BareMetalCluster(emulator.Project, "us-west1", "edge"))
	assert.True(t, c.RunsOnPremises("edge"))
}

func TestConnectGatewayGivesAKubeconfig(t *testing.T) {
	t.Parallel()
	c := withEdge(t, "")
	membership := doc.String(c.get(edge), "fleet.membership")
	kubeconfig, err := base64.StdEncoding.DecodeString(doc.String(c.get("/v1/"+membership+":generateCredentials"), "kubeconfig"))
	require.NoError(t, err)
	assert.Contains(t, string(kubeconfig), "server: https://127.4.0.1/v1/"+membership)
	assert.Contains(t, string(kubeconfig), "current-context: connectgateway_demo-project_global_edge")
	refused(t, c.call("GET", "/v1/"+membership+"2:generateCredentials", ""), 404, "not found")
}

func TestGcloudManagesBareMetal(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	run := func(command string) string {
		return gcloudtest.Run(t, c.Env(c.url), strings.Fields("container bare-metal "+command+" --location us-west1")...)
	}
	run("clusters create edge --admin-cluster-membership " + admin + ` --version 1.16.2
		--island-mode-service-address-cidr-blocks 172.26.0.0/16 --island-mode-pod-address-cidr-blocks 10.240.0.0/13
		--control-plane-node-configs node-ip=10.200.0.9 --control-plane-vip 10.200.0.13 --ingress-vip 10.200.0.14
		--control-plane-load-balancer-port 443 --metal-lb-address-pools pool=one,addresses=10.200.0.14/32
		--lvp-share-path /a --lvp-share-storage-class a --lvp-node-mounts-config-path /b --lvp-node-mounts-config-storage-class b`)
	run("clusters update edge --control-plane-node-labels a=b --add-annotations team=blue")
	run("clusters update edge --version 1.16.8")
	run("node-pools create web --cluster edge --node-configs node-ip=10.200.0.20")
	run("node-pools update web --cluster edge --node-taints a=b:NoSchedule")
	holds(t, c.get(edgePools+"/web"), "nodePoolConfig.taints: [{key: a, value: b, effect: NO_SCHEDULE}]")
	assert.Contains(t, run("clusters query-version-config --cluster edge"), "1.28.100-gke.100")
	c.ok("DELETE", edge+":unenroll?force=true", "") // Not in gcloud's stable commands.
	run("clusters enroll edge --admin-cluster-membership " + admin)
	assert.Equal(t, "1.16.8\tblue\n", run("clusters list --format value(status.version,annotations.team)"))
	run("clusters delete edge --force")
	assert.False(t, c.RunsOnPremises("edge"))
}
