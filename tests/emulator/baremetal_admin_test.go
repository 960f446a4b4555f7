package emulator_test

import (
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
	adminClusters = locations + "us-west1/bareMetalAdminClusters"
	createAdmin   = adminClusters + "?bareMetalAdminClusterId=admin"
	adminCluster  = adminClusters + "/admin"
	enrollAdmin   = "bareMetalAdminClusterId: admin, membership: " + admin
	adminBGP      = "bgpLbConfig: {asn: 1, addressPools: [" + firstPool + "], bgpPeerConfigs: [{asn: 2, ipAddress: 10.0.0.1}]}"
)

func controlPlaneOf(config string) string {
	return "controlPlane: {controlPlaneNodePoolConfig: {nodePoolConfig: {" + config + "}}}"
}

func adminBody(t *testing.T, fields string) string {
	t.Helper()
	cluster := parse(t, edgeBody(t, "adminClusterMembership: null, loadBalancer: {metalLbConfig: null, vipConfig: {ingressVip: null}}"))
	doc.Patch(cluster, parse(t, fields))
	return doc.Text(cluster)
}

func withAdmin(t *testing.T, fields string) *cloud {
	t.Helper()
	c := newCloud(t, 0)
	c.ok("POST", createAdmin, adminBody(t, fields))
	return c
}

// numbered returns a name with the project's number.
func (c *cloud) numbered(name string) string {
	return strings.Replace(strings.TrimPrefix(name, "/v1/"), emulator.Project, c.ProjectNumber(emulator.Project), 1)
}

func TestAdminClusterCreate(t *testing.T) {
	t.Parallel()
	c := newCloud(t, time.Minute)
	c.ok("POST", createAdmin+"&validateOnly=true", adminBody(t, ""))
	assert.Empty(t, c.get(adminClusters))
	op := c.ok("POST", createAdmin, adminBody(t, "state: ERROR, fleet: {membership: mine}"))
	holds(t, c.get(adminCluster), "state: PROVISIONING, reconciling: true")
	refused(t, c.call("PATCH", adminCluster, "description: x"), 400, "in progress")
	c.wait(time.Minute)
	holds(t, c.outcome(op), "done: true, metadata.type: CREATE, response.@type: type.googleapis.com/google.cloud.gkeonprem.v1.BareMetalAdminCluster")
	holds(t, c.get(adminCluster), `state: RUNNING, status.version: 1.16.2, endpoint: 127.3.0.13, localName: admin, localNamespace: null,
		nodeConfig: {maxPodsPerNode: "110"}, nodeAccessConfig.loginUser: root, adminClusterMembership: null, fleet.membership: `+c.numbered(admin))
	assert.Contains(t, c.pages("GET", adminCluster+"/operations?", "operations", "name"), op["name"])
	c.get("/v1/" + admin + ":generateCredentials")
	c.FillBareMetalDefaults()
	holds(t, c.get(adminCluster), "binaryAuthorization.evaluationMode: DISABLED, upgradePolicy: null")

	refused(t, c.call("POST", createAdmin, adminBody(t, "")), 409, "Already exists")
	refused(t, c.call("POST", metalClusters+"?bareMetalClusterId=admin", edgeBody(t, "")), 409, "bareMetalAdminClusters/admin")
	refused(t, c.call("POST", locations+"us-east1/bareMetalAdminClusters?bareMetalAdminClusterId=admin", adminBody(t, "")), 409, "memberships/admin")
	assert.Equal(t, 404, c.call("DELETE", adminCluster, "").status)
}

func TestAdminClusterValidation(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	for _, row := range [][2]string{
		{"storage: null", "storage is required"},
		{"bareMetalVersion: 1.12.9", "not supported"},
		{"adminClusterMembership: " + admin, "Unknown name"},
		{"loadBalancer: {vipConfig: {ingressVip: 10.0.0.1}}", "Unknown name"},
		{"loadBalancer: {manualLbConfig: {enabled: true}, " + adminBGP + "}", "only one"},
		{"loadBalancer: {bgpLbConfig: {asn: 1}}", "addressPools is required"},
		{"nodeConfig: {maxPodsPerNode: 63}", "between 64 and 250"},
		{`proxy: {uri: "http://me:secret@proxy"}`, "credentials"},
	} {
		refused(t, c.call("POST", createAdmin, adminBody(t, row[0])), 400, row[1])
	}
	refused(t, c.call("POST", adminClusters+"?bareMetalAdminClusterId=Admin", adminBody(t, "")), 400, "bareMetalAdminClusterId")
	c.ok("POST", adminClusters+"?bare_metal_admin_cluster_id=admin", adminBody(t, "nodeConfig: {maxPodsPerNode: 32}, loadBalancer: {"+adminBGP+"}, "+
		controlPlaneOf("nodeConfigs: [{nodeIp: 10.200.0.2}, {nodeIp: 10.200.0.3}, {nodeIp: 10.200.0.4}]")))
	holds(t, c.get(adminCluster), `networkConfig.advancedNetworking: true, loadBalancer.bgpLbConfig.asn: "1"`)
}

func TestAdminClusterLists(t *testing.T) {
	t.Parallel()
	c := withEdge(t, "")
	for name, region := range map[string]string{"a": "us-east1", "b": "us-east1", "c": "us-west1", "d": "us-west1"} {
		c.AddAdminCluster(emulator.Project, region, name, nil)
	}
	c.AddAdminCluster("other-project", "us-west1", "e", nil)
	assert.Equal(t, []string{"a", "b", "c", "d"}, c.pages("GET", locations+"-/bareMetalAdminClusters?", "bareMetalAdminClusters", "localName"))
	assert.Equal(t, []string{"c", "d"}, c.pages("GET", adminClusters+"?", "bareMetalAdminClusters", "localName"))
	assert.Equal(t, []string{"edge"}, c.pages("GET", metalClusters+"?", "bareMetalClusters", "localName"))
	assert.Len(t, c.get(adminClusters+"/c?view=BASIC"), 2)
	refused(t, c.call("GET", adminClusters+"?filter=state=RUNNING", ""), 400, "filter")
	refused(t, c.call("POST", locations+"-/bareMetalAdminClusters:queryVersionConfig", ""), 400, "not a region")
}

func TestAdminClusterPatch(t *testing.T) {
	t.Parallel()
	c := withAdmin(t, "description: old")
	etag := fmt.Sprintf("etag: %q", c.get(adminCluster)["etag"])
	c.ok("PATCH", adminCluster+"?updateMask=description&validateOnly=true", etag)
	holds(t, c.get(adminCluster), "description: old")
	c.ok("PATCH", adminCluster+"?updateMask=description,node_access_config.login_user", etag+", nodeAccessConfig: {loginUser: x}, nodeConfig: {maxPodsPerNode: 99}")
	holds(t, c.get(adminCluster), `description: null, nodeAccessConfig.loginUser: x, nodeConfig.maxPodsPerNode: "110"`)
	refused(t, c.call("PATCH", adminCluster+"?updateMask=description", etag), 409, "etag")
	refused(t, c.call("PATCH", adminCluster+"2?allowMissing=true", adminBody(t, "")), 400, "allowMissing")

	for _, row := range [][3]string{
		{"upgradePolicy", "", "Invalid update mask"},
		{"storage", "storage: {lvpNodeMountsConfig: {path: /c}}", "immutable"},
		{"networkConfig", "networkConfig: {islandModeCidr: {serviceAddressCidrBlocks: [172.26.0.0/15]}}", "immutable"},
		{"networkConfig", "networkConfig: {islandModeCidr: {podAddressCidrBlocks: [10.240.0.0/12]}}", "immutable"},
		{"loadBalancer", "loadBalancer: {vipConfig: {controlPlaneVip: 10.200.0.99}}", "immutable"},
		{"loadBalancer", "loadBalancer: {" + adminBGP + "}", "immutable"},
		{"osEnvironmentConfig", "osEnvironmentConfig: {packageRepoExcluded: true}", "immutable"},
		{"bareMetalVersion", "bareMetalVersion: 1.15.11", "downgrade"},
		{"bareMetalVersion,description", "bareMetalVersion: 1.16.8, description: new", "combined"},
	} {
		refused(t, c.call("PATCH", adminCluster+"?updateMask="+row[0], adminBody(t, row[1])), 400, row[2])
	}
}

func TestDisruptionsOfAnAdminCluster(t *testing.T) {
	t.Parallel()
	c := withAdmin(t, controlPlaneOf("nodeConfigs: [{nodeIp: 10.200.0.2}, {nodeIp: 10.200.0.3}, {nodeIp: 10.200.0.4}]"))
	c.ok("POST", createEdge, edgeBody(t, ""))
	c.patchInTurn(adminCluster, [][2]string{
		{"description: x, clusterOperations: {enableApplicationLogs: true}, securityConfig: {authorization: {adminUsers: [{username: a}]}}", ""},
		{"bareMetalVersion: 1.16.8", "admin recreated 3 bareMetalVersion"},
		{`proxy: {uri: "http://proxy"}`, "admin recreated 3 proxy.uri"},
		{"nodeConfig: {maxPodsPerNode: 200}", "admin recreated 3 nodeConfig.maxPodsPerNode"},
		{"controlPlane: {apiServerArgs: [{argument: a, value: b}]}", "admin recreated 3 controlPlane.apiServerArgs"},
		{"maintenanceConfig: {maintenanceAddressCidrBlocks: [10.200.0.2/32]}", "admin emptied 1 maintenanceConfig.maintenanceAddressCidrBlocks"},
		{controlPlaneOf("nodeConfigs: [{nodeIp: 10.200.0.2}]"), "admin removed 2 controlPlane.controlPlaneNodePoolConfig.nodePoolConfig.nodeConfigs"},
	})
	holds(t, c.get(adminCluster), "maintenanceStatus.machineDrainStatus.drainedMachines: [{nodeIp: 10.200.0.2}]")
}

func TestAdminClusterPreflight(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	for _, query := range []string{"", "&allowPreflightFailure=true"} {
		assert.Nil(t, c.BareMetalAdminCluster(emulator.Project, "us-west1", "admin"))
		c.Inject(emulator.Fault{Kind: emulator.FaultPreflight})
		holds(t, c.outcome(c.ok("POST", createAdmin+query, adminBody(t, ""))), "error.code: 9")
	}
	refused(t, c.call("GET", adminCluster, ""), 404, "not found")
	holds(t, c.get(adminCluster+"?allowMissing=true"), "state: ERROR, validationCheck.scenario: CREATE")
	assert.False(t, c.RunsOnPremises("admin"))
	refused(t, c.call("POST", createEdge, edgeBody(t, "")), 400, "not installed")
	c.ok("PATCH", adminCluster, "description: fixed")
	holds(t, c.get(adminCluster), "state: RUNNING, status.version: 1.16.2")
}

func TestAdminClusterEnrolment(t *testing.T) {
	t.Parallel()
	c := withAdmin(t, "description: mine")
	c.ok("POST", createEdge, edgeBody(t, ""))
	refused(t, c.call("DELETE", adminCluster+":unenroll?ignoreErrors=true", ""), 400, "bareMetalClusters/edge")
	c.ok("DELETE", edge+":unenroll", "")
	refused(t, c.call("DELETE", adminCluster+":unenroll?etag=old", ""), 409, "etag")
	c.ok("DELETE", adminCluster+":unenroll?validateOnly=true", "")
	refused(t, c.call("POST", adminClusters+":enroll", "bareMetalAdminClusterId: again, membership: "+admin), 409, "bareMetalAdminClusters/admin")

	c.ok("DELETE", adminCluster+":unenroll", "")
	refused(t, c.call("DELETE", adminCluster+":unenroll", ""), 404, "not found")
	holds(t, c.ok("DELETE", adminCluster+":unenroll?allowMissing=true", ""), "done: true")
	assert.True(t, c.RunsOnPremises("admin"))
	refused(t, c.call("POST", createAdmin, adminBody(t, "")), 400, "enroll it")
	refused(t, c.call("POST", adminClusters+":enroll", enrollAdmin+"2"), 404, "memberships/admin2")
	refused(t, c.call("POST", adminClusters+":enroll", "bareMetalAdminClusterId: admin"), 400, "membership")
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	holds(t, c.outcome(c.ok("POST", adminClusters+":enroll", enrollAdmin)), "error.code: 13")

	const moved = locations + "us-east1/bareMetalAdminClusters"
	c.ok("POST", moved+":enroll", "bareMetalAdminClusterId: again, membership: "+admin)
	holds(t, c.get(moved+"/again"), "state: RUNNING, description: mine, localName: admin, fleet.membership: "+c.numbered(admin))
	c.ok("POST", metalClusters+":enroll", "bareMetalClusterId: edge, adminClusterMembership: "+admin)
	holds(t, c.get(edge), "adminClusterName: "+c.numbered(moved+"/again"))
	assert.Empty(t, c.Disruptions())
}

func TestOnlyIgnoreErrorsUnenrollsAnUnreachableAdminCluster(t *testing.T) {
	t.Parallel()
	c := withAdmin(t, "")
	c.SetAdminUnreachable(true)
	refused(t, c.call("PATCH", adminCluster, "description: x"), 400, "unreachable")
	holds(t, c.outcome(c.ok("DELETE", adminCluster+":unenroll", "")), "error.code: 14")
	holds(t, c.get(adminCluster), "state: RUNNING")
	holds(t, c.outcome(c.ok("DELETE", adminCluster+":unenroll?ignoreErrors=true", "")), "done: true, error: null")
	refused(t, c.call("GET", adminCluster, ""), 404, "not found")
	assert.True(t, c.RunsOnPremises("admin"))
}

func TestControlOfAdminClusters(t *testing.T) {
	t.Parallel()
	const add, read = "/_emulator/admin-cluster", "/_emulator/admin-cluster?location=us-west1&name=admin"
	c := newCloud(t, 0)
	holds(t, c.get(read), "runs: false, cluster: null")
	for _, body := range []string{"name: A", "name: a, enrolled: true", "name: a, cluster: {storage: null}", "name: a, cluster: {bareMetalVersion: new}"} {
		assert.Equal(t, 400, c.call("POST", add, body).status, body)
	}
	c.ok("POST", add, "name: admin, cluster: {bareMetalVersion: 1.30.100-gke.100}")
	assert.Equal(t, 400, c.call("POST", add, "name: admin, location: us-west1, enrolled: true").status)
	holds(t, c.get(read), "runs: true, cluster: null")
	c.ok("POST", adminClusters+":enroll", enrollAdmin)
	c.ok("POST", "/_emulator/edit-admin-cluster", "location: us-west1, name: admin, patch: {state: DEGRADED}")
	c.EditBareMetalAdminCluster(emulator.Project, "us-west1", "admin", func(cluster map[string]any) { cluster["description"] = "edited" })
	holds(t, c.get(read), "runs: true, cluster.state: DEGRADED, cluster.description: edited, cluster.status.version: 1.30.100-gke.100")

	c.AddUnenrolledAdminCluster(emulator.Project, "old", parse(t, "bareMetalVersion: 1.12.9, fleet: {membership: "+admin+"2}"))
	refused(t, c.call("POST", adminClusters+":enroll", "bareMetalAdminClusterId: old, membership: "+admin+"2"), 400, "1.13.0 or later")
	c.Reset()
	assert.False(t, c.RunsOnPremises("old"))
}

func TestGcloudManagesAnAdminCluster(t *testing.T) {
	t.Parallel()
	c := newCloud(t, 0)
	run := func(command string) string {
		return gcloudtest.Run(t, c.Env(c.url), strings.Fields("container bare-metal admin-clusters "+command)...)
	}
	const named = " admin --location us-west1"
	run("create" + named + ` --version 1.16.2 --annotations team=blue --admin-users ops@example.com
		--island-mode-service-address-cidr-blocks 172.26.0.0/16 --island-mode-pod-address-cidr-blocks 10.240.0.0/13
		--control-plane-node-configs node-ip=10.200.0.2 --control-plane-vip 10.200.0.5 --control-plane-load-balancer-port 443
		--lvp-share-path /a --lvp-share-storage-class a --lvp-node-mounts-config-path /b --lvp-node-mounts-config-storage-class b`)
	run("update" + named + ` --description main --control-plane-node-labels a=b --api-server-args c=d --uri http://proxy --no-proxy .corp
		--enable-application-logs --maintenance-address-cidr-blocks 10.9.0.0/24 --max-pods-per-node 200 --login-user ops
		--binauthz-evaluation-mode PROJECT_SINGLETON_POLICY_ENFORCE`)
	assert.Contains(t, run("query-version-config --location us-west1 --admin-cluster admin"), "1.28.100-gke.100")
	run("update" + named + " --version 1.28.100-gke.100")
	holds(t, parse(t, run("describe"+named+" --format json")), `status.version: 1.28.100-gke.100, description: main, annotations.team: blue,
		proxy: {uri: "http://proxy", noProxy: [.corp]}, nodeConfig.maxPodsPerNode: "200", nodeAccessConfig.loginUser: ops,
		controlPlane.apiServerArgs: [{argument: c, value: d}], securityConfig.authorization.adminUsers: [{username: ops@example.com}]`)
	run("unenroll" + named + " --allow-missing --ignore-errors")
	require.Nil(t, c.BareMetalAdminCluster(emulator.Project, "us-west1", "admin"))
	run("enroll" + named + " --admin-cluster-membership " + admin)
	assert.Equal(t, "admin\tmain\n", run("list --format value(localName,description)"))
}
