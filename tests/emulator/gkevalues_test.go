package emulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

func TestGKERefusesNewClusters(t *testing.T) {
	for _, tt := range []struct{ fields, words string }{
		{"networkConfig: {defaultEnablePrivateNodes: true}, privateClusterConfig: {masterIpv4CidrBlock: 172.16.0.0/28}", "must agree"},
		{"privateClusterConfig: {enablePrivateEndpoint: true}, masterAuthorizedNetworksConfig: {enabled: true, gcpPublicCidrsAccessEnabled: true}", "public endpoint is disabled"},
		{"initialNodeCount: null, nodePools: [{name: p, management: {autoRepair: true}}]", "Auto_upgrade cannot be false"},
		{"nodeConfig: {nodeImageConfig: {image: mine, imageProject: p}}", "custom image type"},
	} {
		refused(t, newCloud(t, 0).call("POST", clusters, demoBody(t, tt.fields)), 400, tt.words)
	}
}

func TestGKERefusesPoolWrites(t *testing.T) {
	c := withWeb(t, "config: {machineType: n4-standard-2, bootDisk: {provisionedIops: 3000}, accelerators: [{acceleratorCount: 1}], storagePools: [a]}")
	for _, tt := range []struct{ verb, body, words string }{
		{"", "imageType: COS_CONTAINERD, image: mine, imageProject: p", "custom image type"},
		{"", "image: mine", "custom image type"},
		{"", "bootDisk: {diskType: pd-ssd, provisionedIops: 3000}", "hyperdisk-balanced"},
		{"", "accelerators: []", "At least one of"},
		{"", "storagePools: []", "At least one of"},
		{"", "maxRunDuration: ''", "TYPE_DURATION"},
		{"", "upgradeSettings: {blueGreenSettings: {nodePoolSoakDuration: ''}}", "TYPE_DURATION"},
		{"", "machineType: n2-standard-2, workloadMetadataConfig: {mode: GKE_METADATA}", "Workload Identity"},
		{":setAutoscaling", "autoscaling: {enabled: false, autoprovisioned: true}", "autoprovisioned"},
	} {
		refused(t, c.call(poolMethod(tt.verb), web+tt.verb, tt.body), 400, tt.words)
	}
	c.ok("PUT", web, "diskType: pd-ssd")
	holds(t, c.get(web), `config.bootDisk: {diskType: pd-ssd, sizeGb: "100"}`)
}

func TestGKECompletesPools(t *testing.T) {
	const auth = "https://www.googleapis.com/auth/"
	taint := func(key, value string) string {
		return "config.taints: [{effect: NO_SCHEDULE, key: " + key + ", value: '" + value + "'}]"
	}
	for _, tt := range []struct{ pool, update, want string }{
		{"config: {imageType: WINDOWS_LTSC_CONTAINERD}", "taints: {}", taint("node.kubernetes.io/os", "windows") + ", config.windowsNodeConfig.osVersion: OS_VERSION_LTSC2019"},
		{"config: {machineType: g2-standard-4}", "resourceLabels: {}", taint("nvidia.com/gpu", "present") + ", config.resourceLabels.goog-gke-accelerator-type: nvidia-l4"},
		{"config: {machineType: ct6e-standard-4t}", "", taint("google.com/tpu", "present") + ", config.resourceLabels.goog-gke-tpu-node-pool-type: single-host"},
		{
			"queuedProvisioning: {enabled: true}, autoscaling: {enabled: true, maxNodeCount: 2}", "",
			taint("cloud.google.com/gke-queued", "true") + ", upgradeSettings: {strategy: SHORT_LIVED}, autoscaling.locationPolicy: ANY",
		},
		{"config: {flexStart: true}", "", "config.resourceLabels: {goog-gke-node-pool-provisioning-model: flex-start}"},
		{"config: {machineType: t2a-standard-1}", "taintConfig: {architectureTaintBehavior: NONE}", "config.taints: null"},
		{"config: {oauthScopes: ['" + auth + "compute']}", "", "config.oauthScopes: ['" + auth + "compute', '" + auth + "monitoring', '" + auth + "logging.write']"},
		{"config: {oauthScopes: ['" + auth + "cloud-platform']}", "", "config.oauthScopes: ['" + auth + "cloud-platform']"},
		{"config: {machineType: c3-standard-8-lssd, ephemeralStorageLocalSsdConfig: {localSsdCount: 0}}", "", "config.ephemeralStorageLocalSsdConfig.localSsdCount: 2"},
		{"config: {machineType: c3-standard-22-lssd, localNvmeSsdBlockConfig: {}}", "", "config.localNvmeSsdBlockConfig.localSsdCount: 4, config.ephemeralStorageLocalSsdConfig: null"},
		{"config: {machineType: c3-standard-8, ephemeralStorageLocalSsdConfig: {}}", "", "config.ephemeralStorageLocalSsdConfig: {}"},
		{"config: {shieldedInstanceConfig: {enableSecureBoot: true}}", "", "config.shieldedInstanceConfig: {enableSecureBoot: true}"},
		{"config: {confidentialNodes: {enabled: true}}", "confidentialNodes: {enabled: false, confidentialInstanceType: SEV}", "config.confidentialNodes.enabled: true"},
		{"config: {confidentialNodes: {enabled: true}}", "confidentialNodes: {enabled: false}", "config.confidentialNodes: {}"},
		{"maintenancePolicy: {exclusionUntilEndOfSupport: {enabled: true}}", "", `maintenancePolicy.exclusionUntilEndOfSupport.endTime: "2041-01-01T00:00:00Z"`},
	} {
		t.Run(tt.pool+" "+tt.update, func(t *testing.T) {
			c := withWeb(t, tt.pool)
			if tt.update != "" {
				c.ok("PUT", web, tt.update)
			}
			holds(t, c.get(web), tt.want)
		})
	}
	c := withDemo(t, "loggingService: none, monitoringService: none, nodeConfig: {oauthScopes: ['"+auth+"compute']}")
	holds(t, c.get(demoPool), "config.oauthScopes: ['"+auth+"compute', '"+auth+"monitoring.write']")
}

func TestGKEReadsClusterUpdates(t *testing.T) {
	const (
		export = "resourceUsageExportConfig: {bigqueryDestination: {datasetId: d}, consumptionMeteringConfig: {enabled: true}}"
		paths  = "autopilot.privilegedAdmissionConfig.allowlistPaths: "
		scope  = "networkConfig.dnsConfig.clusterDnsScope: "
	)
	for _, tt := range []struct{ cluster, update, want string }{
		{"", "desiredAuthenticatorGroupsConfig: {securityGroup: g}", "authenticatorGroupsConfig: {}"},
		{"", "desiredAuthenticatorGroupsConfig: {enabled: true, securityGroup: g}", "authenticatorGroupsConfig.securityGroup: g"},
		{"", "desiredPrivilegedAdmissionConfig: {allowlistPaths: []}", paths + "['gke://*']"},
		{"", "desiredPrivilegedAdmissionConfig: {allowlistPaths: ['']}", paths + "['']"},
		{export, "desiredResourceUsageExportConfig: {}", "resourceUsageExportConfig: {}"},
		{"networkConfig: {dnsConfig: {clusterDns: CLOUD_DNS}}", "desiredDnsConfig: {clusterDns: CLOUD_DNS, clusterDnsScope: CLUSTER_SCOPE}", scope + "null"},
		{"networkConfig: {dnsConfig: {clusterDns: CLOUD_DNS, clusterDnsScope: CLUSTER_SCOPE}}", "desiredDnsConfig: {clusterDns: CLOUD_DNS}", scope + "CLUSTER_SCOPE"},
		{"", "desiredNetworkTierConfig: {networkTier: NETWORK_TIER_UNSPECIFIED}", "ipAllocationPolicy.networkTierConfig.networkTier: NETWORK_TIER_DEFAULT"},
	} {
		c := withDemo(t, tt.cluster)
		accepted(t, c.update(tt.update))
		holds(t, c.get(demo), tt.want)
	}
	refused(t, withDemo(t, export).update("desiredResourceUsageExportConfig: {bigqueryDestination: {datasetId: ''}, consumptionMeteringConfig: {enabled: true}}"), 400, "needs a BigQuery dataset")
}

func TestGKEAutopilotOwnsItsAutoscaling(t *testing.T) {
	c := withPilot(t, "autoscaling: {autoprovisioningNodePoolDefaults: {serviceAccount: mine}}")
	holds(t, c.get(pilotCluster), `addonsConfig.gcpFilestoreCsiDriverConfig.enabled: true, currentNodeCount: 3,
		networkConfig.dnsConfig: {clusterDns: CLOUD_DNS, clusterDnsScope: CLUSTER_SCOPE, clusterDnsDomain: cluster.local}`)
	update := func(fields string) reply {
		return c.call("PUT", pilotCluster, "update: {desiredClusterAutoscaling: {"+fields+"}}")
	}
	want := doc.Child(c.get(pilotCluster), "autoscaling")
	refused(t, update("autoprovisioningNodePoolDefaults: {serviceAccount: other}"), 400, "Overriding Autopilot")
	refused(t, update("resourceLimits: "+doc.Text(want["resourceLimits"])), 400, "Overriding Autopilot")
	accepted(t, update("defaultComputeClassConfig: {enabled: true}"))
	doc.Set(want, "defaultComputeClassConfig.enabled", true)
	assert.Equal(t, want, c.get(pilotCluster)["autoscaling"])
	assert.Len(t, c.get(pilotCluster)["nodePools"], 1)
}

func TestGKEIPEndpointsWhileOff(t *testing.T) {
	c := withDemo(t, "controlPlaneEndpointsConfig: {ipEndpointsConfig: {globalAccess: true, privateEndpointSubnetwork: s}}")
	address := c.get(demo)["endpoint"]
	for _, update := range []string{
		"desiredControlPlaneEndpointsConfig: {ipEndpointsConfig: {enabled: false, enablePublicEndpoint: false}}",
		"desiredControlPlaneEndpointsConfig: {ipEndpointsConfig: {authorizedNetworksConfig: {enabled: true}}}",
		"desiredEnablePrivateEndpoint: true",
		"desiredPrivateClusterConfig: {masterGlobalAccessConfig: {enabled: true}}",
	} {
		accepted(t, c.update(update))
		holds(t, c.get(demo), ip+`: {enabled: false}, masterAuthorizedNetworksConfig: null,
			privateClusterConfig.enablePrivateEndpoint: null, privateClusterConfig.masterGlobalAccessConfig: null`)
	}
	accepted(t, c.update("desiredMasterAuthorizedNetworksConfig: {enabled: true}"))
	holds(t, c.get(demo), ip+".enabled: true, "+ip+".privateEndpointSubnetwork: projects/demo-project/regions/us-central1/subnetworks/s")
	assert.Equal(t, address, c.get(demo)["endpoint"])
}

func TestGKEPublicRangesNeedThePublicEndpoint(t *testing.T) {
	c := withDemo(t, "")
	closePublic := func(more string) reply {
		return c.update("desiredControlPlaneEndpointsConfig: {ipEndpointsConfig: {enablePublicEndpoint: false, authorizedNetworksConfig: {enabled: true, " + more + "}}}")
	}
	refused(t, closePublic("gcpPublicCidrsAccessEnabled: true"), 400, "public endpoint is disabled")
	accepted(t, closePublic(""))
	holds(t, c.get(demo), "masterAuthorizedNetworksConfig: {enabled: true, gcpPublicCidrsAccessEnabled: false}")
}

func TestGKEExclusionUntilEndOfSupport(t *testing.T) {
	const (
		behaviour = "maintenanceExclusionOptions: {scope: NO_MINOR_UPGRADES, endTimeBehavior: UNTIL_END_OF_SUPPORT}"
		date      = `endTime: "2030-02-01T00:00:00Z"`
		end       = "maintenancePolicy.window.maintenanceExclusions.freeze.endTime: "
	)
	c := withDemo(t, "")
	set := func(fields string) reply {
		version := doc.Text(doc.Get(c.get(demo), "maintenancePolicy.resourceVersion"))
		return c.call("POST", demo+":setMaintenancePolicy", "maintenancePolicy: {resourceVersion: "+version+
			`, window: {maintenanceExclusions: {freeze: {startTime: "2030-01-01T00:00:00Z", `+fields+"}}}}")
	}
	refused(t, set(behaviour+", "+date), 400, "both end_time and end_time_behavior")
	for _, fields := range []string{behaviour, behaviour + ", " + date} {
		accepted(t, set(fields))
		holds(t, c.get(demo), end+`"2041-01-01T00:00:00Z"`)
	}
	accepted(t, c.update(`desiredMasterVersion: "1.34"`))
	holds(t, c.get(demo), end+`"2041-05-01T00:00:00Z"`)
	accepted(t, set(date))
	holds(t, c.get(demo), end+`"2030-02-01T00:00:00Z"`)
}

func TestGKEFleetProjectHasTwoSpellings(t *testing.T) {
	c := withDemo(t, "")
	c.RegisterInFleet(emulator.Project, zone, "demo", "hub")
	accepted(t, c.update("desiredFleet: {project: hub}"))
	holds(t, c.get(demo), "fleet.preRegistered: true, fleet.project: '"+gapi.ProjectNumber("hub")+"'")
	refused(t, c.update("desiredFleet: {project: other}"), 400, "Leave the fleet first")
}

func TestGKEUnknownFields(t *testing.T) {
	c := withDemo(t, "")
	const kubelet = "kubeletConfig: {podPidsLimit: 2048, newKnob: {level: 2}}"
	refused(t, c.call("PUT", demoPool, kubelet), 400, `Unknown name "newKnob"`)
	c.AddUnknownField(emulator.Project, zone, "demo", "default-pool", "config.kubeletConfig.newKnob", map[string]int{"level": 2})
	c.ok("PUT", demoPool, kubelet)
	holds(t, c.get(demoPool), "config.kubeletConfig.newKnob.level: 2")
	c.ok("PUT", demoPool, "kubeletConfig: {podPidsLimit: 2048}")
	holds(t, c.get(demoPool), "config.kubeletConfig.newKnob: null")
	refused(t, withDemo(t, "").call("PUT", demoPool, kubelet), 400, `Unknown name "newKnob"`)

	c.AddUnknownField(emulator.Project, zone, "demo", "", "costManagementConfig.tier", "gold")
	accepted(t, c.update("desiredCostManagementConfig: {enabled: true, tier: gold}"))
	holds(t, c.get(demo), "costManagementConfig: {enabled: true, tier: gold}")
	for _, path := range []string{"description", "nothing.new", "resourceLabels.new"} {
		assert.Panics(t, func() { c.AddUnknownField(emulator.Project, zone, "demo", "", path, 1) }, path)
	}
}

func TestGKEPoolInErrorTakesUpdates(t *testing.T) {
	c := slowDemo(t)
	c.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	c.ok("POST", demo+"/nodePools", "nodePool: {name: web}")
	etag := doc.Text(c.get(web)["etag"])
	c.wait(time.Minute)
	refused(t, c.call("PUT", web, "tags: {}, etag: "+etag), 409, "etag")
	c.ok("POST", web+":setSize", "nodeCount: 2")
	c.wait(time.Minute)
	holds(t, c.get(web), "status: ERROR, initialNodeCount: 2")

	c.EditNodePool(emulator.Project, zone, "demo", "web", func(pool map[string]any) { pool["status"] = "HIBERNATING" })
	holds(t, c.get(web), "status: HIBERNATING")
	c.ok("DELETE", web, "")
}

func TestGKEFaultShapes(t *testing.T) {
	c := withDemo(t, "")
	operation := c.ok("POST", demoPool+":setSize", "{}")
	c.Inject(emulator.Fault{Kind: emulator.Fault404, Path: "/operations/"})
	holds(t, c.call("GET", locations+zone+"/operations/"+doc.String(operation, "name"), "").body, "error.code: 404, error.status: NOT_FOUND")
	holds(t, c.poll(operation), "status: DONE")

	c.Inject(emulator.Fault{Kind: emulator.Fault429, Message: "Reservation does not have enough resources"})
	holds(t, c.call("POST", demo+"/nodePools", "nodePool: {name: web}").body,
		"error.code: 429, error.status: RESOURCE_EXHAUSTED, error.message: Reservation does not have enough resources, error.details: null")
	c.Inject(emulator.Fault{Kind: emulator.FaultBusy, Message: "Please wait and try again once it's done."})
	holds(t, c.call("DELETE", demoPool, "").body, "error.code: 400, error.status: FAILED_PRECONDITION, error.details: null")
}

func TestGKEControlCalls(t *testing.T) {
	c := withUnevenWeb(t, "")
	control := func(name, fields string) reply {
		return c.call("POST", "/_emulator/"+name, "location: "+zone+", cluster: demo, "+fields)
	}
	accepted(t, control("pool-zone-sizes", "pool: web, sizes: {us-central1-b: 4}"))
	assert.Equal(t, []int{9, 4, 1}, c.targetSizes(web))
	assert.Equal(t, 400, control("pool-zone-sizes", "pool: web, sizes: {us-central1-f: 4}").status)
	assert.Equal(t, 400, control("pool-zone-sizes", "pool: web, sizes: {us-central1-b: -1}").status)
	assert.Equal(t, 400, control("edit-pool", "pool: none, patch: {}").status)
	accepted(t, control("edit-pool", "pool: web, patch: {status: ERROR}"))
	accepted(t, control("unknown-field", "pool: web, path: newField, value: 1"))
	holds(t, c.get(web), "status: ERROR, newField: 1")

	accepted(t, control("autoprovisioned-pool", "pool: nap, per_zone: 5"))
	accepted(t, control("register-in-fleet", ""))
	accepted(t, control("two-step-upgrade", `version: "1.34", seconds: 60`))
	accepted(t, control("start-pool-operation", "pool: nap, type: UPGRADE_NODES, seconds: 60"))
	holds(t, c.get(demo), `currentNodeCount: 20, fleet.preRegistered: true, currentEmulatedVersion: "1.33"`)
	holds(t, c.get(demo+"/nodePools/nap"), "status: RECONCILING, autoscaling.autoprovisioned: true")
}
