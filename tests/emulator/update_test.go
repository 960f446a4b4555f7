package emulator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

func TestUpdateRefuses(t *testing.T) {
	for _, tt := range []struct{ cluster, update, words string }{
		{"", "", "Must specify a field to update"},
		{"", "desiredLocations: [], desiredMasterVersion: ''", "Must specify a field to update"},
		{"", "desiredNodePoolId: default-pool", "Must specify a field to update"},
		{"", "desiredShieldedNodes: {}, desiredPodAutoscaling: {}", "Only one update"},
		{"", "desiredNodePoolId: default-pool, desiredShieldedNodes: {}", "Only one update"},
		{"", "desiredLoggingService: none", "can only be set together"},
		{"", `desiredMasterVersion: "1.35"`, "more than a minor version at a time"},
		{"", `desiredMasterVersion: "1.32"`, "downgraded"},
		{"", "desiredMasterVersion: 1.33.99", "Master version must be one of"},
		{"", `desiredNodeVersion: "1.34"`, "must not have a greater minor version than master version"},
		{`initialNodeCount: null, nodePools: [{name: a, version: "1.31"}]`, `desiredMasterVersion: "1.34"`, "within 2 minor versions"},
		{"initialNodeCount: null, nodePools: [{name: a}, {name: b}]", "desiredImageType: UBUNTU_CONTAINERD", "desired_node_pool_id"},
		{`initialClusterVersion: "1.35"`, "desiredReleaseChannel: {channel: STABLE}", "Master version must be one of"},
		{"initialNodeCount: null, releaseChannel: {}, nodePools: [{name: a, management: {}}]", "desiredReleaseChannel: {channel: STABLE}", "cannot be false when release_channel"},
		{"locations: [us-central1-a, us-central1-b]", "desiredLocations: [us-central1-a, us-central1-c]", "added and removed"},
		{"", "desiredLocations: [us-central1-b]", "own zone"},
		{"networkConfig: {enableL4ilbSubsetting: true}", "desiredL4ilbSubsettingConfig: {}", "cannot be disabled"},
		{"networkPolicy: {enabled: true}", "desiredDatapathProvider: ADVANCED_DATAPATH", "not allowed"},
		{"fleet: {project: a}", "desiredFleet: {project: b}", "changing existing fleet host project is not supported"},
		{"", "desiredUserManagedKeysConfig: {clusterCa: x}", "cannot be changed"},
		{"enableK8sBetaApis: {enabledApis: [a]}", "desiredK8sBetaApis: {enabledApis: [a, b]}", "only new names"},
		{"", "removedAdditionalPodRangesConfig: {podRangeNames: [a]}", "not an additional pod range"},
		{"", "desiredEnablePrivateEndpoint: true", "Authorized networks must be enabled"},
		{"", "desiredMasterAuthorizedNetworksConfig: {cidrBlocks: [{cidrBlock: 192.0.2.0/24}]}", "Authorized networks must be enabled"},
		{"", "desiredControlPlaneEndpointsConfig: {ipEndpointsConfig: {privateEndpointSubnetwork: other}}", "cannot be changed"},
		{"", "desiredPrivateClusterConfig: {enablePrivateNodes: true}", "only master_global_access_config"},
		{"workloadIdentityConfig: {workloadPool: p}", "desiredWorkloadIdentityConfig: {workloadPool: ''}", "GKE_METADATA"},
	} {
		t.Run(tt.update, func(t *testing.T) {
			c := withDemo(t, tt.cluster)
			before := c.get(demo)
			refused(t, c.update(tt.update), 400, tt.words)
			assert.Equal(t, before, c.get(demo))
		})
	}
}

func TestUpdateApplies(t *testing.T) {
	const allowed = "masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{cidrBlock: 192.0.2.0/24}]}"
	for _, tt := range []struct{ cluster, update, want string }{
		{"", `desiredMasterVersion: "1.34"`, "currentMasterVersion: 1.34.10-gke.1200000, currentNodeVersion: 1.33.5-gke.1100000, initialClusterVersion: 1.33.5-gke.1100000"},
		{"", "desiredImageType: ubuntu_containerd", "nodeConfig.imageType: UBUNTU_CONTAINERD"},
		{"", "desiredLocations: [us-central1-a, us-central1-b]", "locations: [us-central1-b, us-central1-a], currentNodeCount: 2"},
		{"", "desiredReleaseChannel: {channel: UNSPECIFIED}", "releaseChannel: {}"},
		{"networkConfig: {enableMultiNetworking: true}", "desiredEnableMultiNetworking: false", "networkConfig.enableMultiNetworking: null"},
		{"", "desiredIntraNodeVisibilityConfig: {enabled: true}", "networkConfig.enableIntraNodeVisibility: true"},
		{"", "desiredAddonsConfig: {httpLoadBalancing: {disabled: true}}", "addonsConfig.httpLoadBalancing.disabled: true, addonsConfig.dnsCacheConfig.enabled: true"},
		{"networkConfig: {dnsConfig: {clusterDns: CLOUD_DNS, clusterDnsDomain: a}}", "desiredDnsConfig: {clusterDns: CLOUD_DNS}", "networkConfig.dnsConfig: {clusterDns: CLOUD_DNS}"},
		{"", "desiredLoggingConfig: {componentConfig: {}}", "loggingService: none"},
		{"", "desiredMonitoringConfig: {managedPrometheusConfig: {}}", "monitoringConfig.managedPrometheusConfig: {}, monitoringService: monitoring.googleapis.com/kubernetes"},
		{"enableK8sBetaApis: {enabledApis: [a]}", "desiredK8sBetaApis: {enabledApis: [b]}", "enableK8sBetaApis.enabledApis: [a, b]"},
		{"", "additionalPodRangesConfig: {podRangeNames: [a, b]}, removedAdditionalPodRangesConfig: {podRangeNames: [a]}", "ipAllocationPolicy.additionalPodRangesConfig.podRangeNames: [b]"},
		{"fleet: {project: a}", "desiredFleet: {}", "fleet: null"},
		{"", "desiredUserManagedKeysConfig: {controlPlaneDiskEncryptionKey: k}", "userManagedKeysConfig: {controlPlaneDiskEncryptionKey: k}"},
		{allowed, "desiredMasterAuthorizedNetworksConfig: {enabled: false}", "masterAuthorizedNetworksConfig.cidrBlocks: null, " + ip + ".authorizedNetworksConfig.enabled: null"},
		{allowed, "desiredEnablePrivateEndpoint: true", "privateClusterConfig.enablePrivateEndpoint: true, " + ip + ".enablePublicEndpoint: false"},
		{allowed, "desiredControlPlaneEndpointsConfig: {dnsEndpointConfig: {allowExternalTraffic: true}}", "masterAuthorizedNetworksConfig.enabled: true"},
		{"", "desiredPrivateClusterConfig: {masterGlobalAccessConfig: {enabled: true}}", ip + ".globalAccess: true"},
		{
			"autoscaling: {enableNodeAutoprovisioning: true, autoscalingProfile: OPTIMIZE_UTILIZATION, resourceLimits: [{resourceType: cpu, maximum: 4}]}",
			"desiredClusterAutoscaling: {enableNodeAutoprovisioning: true}",
			`autoscaling.autoscalingProfile: OPTIMIZE_UTILIZATION, autoscaling.resourceLimits: [{resourceType: cpu, maximum: "4"}]`,
		},
	} {
		t.Run(tt.update, func(t *testing.T) {
			c := withDemo(t, tt.cluster)
			accepted(t, c.update(tt.update))
			holds(t, c.get(demo), tt.want)
		})
	}
}

func TestSetCalls(t *testing.T) {
	for _, tt := range []struct{ verb, body, kind, want string }{
		{"setAddons", "addonsConfig: {gcePersistentDiskCsiDriverConfig: {}}", "UPDATE_CLUSTER", "addonsConfig.gcePersistentDiskCsiDriverConfig: {}"},
		{"updateMaster", "masterVersion: 1.33.10", "UPGRADE_MASTER", "currentMasterVersion: 1.33.10-gke.1200000"},
		{"setLogging", "loggingService: none", "UPDATE_CLUSTER", "loggingService: none"},
		{"setMonitoring", "monitoringService: none", "UPDATE_CLUSTER", "monitoringService: none"},
		{"setLocations", "locations: [us-central1-a, us-central1-f]", "UPDATE_CLUSTER", "currentNodeCount: 2"},
		{"setLegacyAbac", "enabled: true", "UPDATE_CLUSTER", "legacyAbac: {enabled: true}"},
		{"completeControlPlaneUpgrade", "{}", "UPGRADE_MASTER", "status: RUNNING"},
	} {
		t.Run(tt.verb, func(t *testing.T) {
			c := withDemo(t, "")
			holds(t, c.ok("POST", demo+":"+tt.verb, tt.body), "operationType: "+tt.kind)
			holds(t, c.get(demo), tt.want)
		})
	}
	c := withDemo(t, "")
	refused(t, c.call("POST", demo+":updateMaster", "{}"), 400, "Must specify")
	refused(t, c.call("POST", demo+":setMasterAuth", "action: GENERATE_PASSWORD"), 400, "Basic authentication was removed")
}

func TestIPRotation(t *testing.T) {
	c := withDemo(t, "")
	before := c.get(demo)["endpoint"]
	refused(t, c.call("POST", demo+":completeIpRotation", "{}"), 400, "No IP rotation")
	c.ok("POST", demo+":startIpRotation", "{}")
	c.ok("POST", demo+":completeIpRotation", "{}")
	assert.NotEqual(t, before, c.get(demo)["endpoint"])
}

func TestLabelsNeedTheCurrentFingerprint(t *testing.T) {
	c := withDemo(t, "resourceLabels: {a: b}")
	set := func(fingerprint any) reply {
		return c.call("POST", demo+":setResourceLabels", "resourceLabels: {c: ''}, labelFingerprint: "+doc.Text(fingerprint))
	}
	old := c.get(demo)["labelFingerprint"]
	c.edit("resourceLabels: {by: colleague}")
	refused(t, set(nil), 400, "fingerprint mismatch")
	stale := set(old)
	refused(t, stale, 400, "fingerprint mismatch")
	holds(t, stale.body, "error.status: FAILED_PRECONDITION")
	accepted(t, set(c.get(demo)["labelFingerprint"]))
	holds(t, c.get(demo), "resourceLabels: {c: ''}")
}

func TestEtags(t *testing.T) {
	c := withDemo(t, "")
	clusterTag, poolTag := doc.Text(c.get(demo)["etag"]), doc.Text(c.get(demoPool)["etag"])
	accepted(t, c.update("desiredCostManagementConfig: {enabled: true}, etag: "+clusterTag))
	refused(t, c.update("desiredCostManagementConfig: {}, etag: "+clusterTag), 409, "etag")
	c.ok("PUT", demoPool, "labels: {labels: {a: b}}, etag: "+poolTag)
	refused(t, c.call("PUT", demoPool, "labels: {}, etag: "+poolTag), 409, "etag")
}

func TestMaintenancePolicyNeedsItsVersion(t *testing.T) {
	c := withDemo(t, "")
	set := func(policy string) reply {
		return c.call("POST", demo+":setMaintenancePolicy", "maintenancePolicy: {"+policy+"}")
	}
	holds(t, c.get(demo), "maintenancePolicy: {resourceVersion: e3b0c442}")
	accepted(t, set(`window: {dailyMaintenanceWindow: {startTime: "3:00"}}`))
	holds(t, c.get(demo), `maintenancePolicy.window: {dailyMaintenanceWindow: {startTime: "03:00", duration: PT4H0M0S}}`)
	refused(t, set(""), 409, "resourceVersion")
	refused(t, set("resourceVersion: e3b0c442"), 409, "resourceVersion")
	accepted(t, set("resourceVersion: "+doc.Text(doc.Get(c.get(demo), "maintenancePolicy.resourceVersion"))))
	holds(t, c.get(demo), "maintenancePolicy: {resourceVersion: e3b0c442}")
}

func TestNetworkPolicyOrder(t *testing.T) {
	const addonOff = "desiredAddonsConfig: {networkPolicyConfig: {disabled: true}}"
	for name, window := range map[string]string{
		"without a window": "",
		"with a window":    `maintenancePolicy: {window: {dailyMaintenanceWindow: {startTime: "03:00"}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			c := withDemo(t, window)
			policy := func(enabled string) reply {
				return c.call("POST", demo+":setNetworkPolicy", "networkPolicy: {enabled: "+enabled+"}")
			}
			refused(t, policy("true"), 400, "addon must be enabled before updating the nodes")
			accepted(t, c.update("desiredAddonsConfig: {networkPolicyConfig: {}}"))
			accepted(t, policy("true"))
			refused(t, c.update(addonOff), 400, "addon cannot be removed until network policy has been disabled on the nodes")
			accepted(t, policy("false"))
			if window != "" {
				refused(t, c.update(addonOff), 400, "requires recreation")
				c.ok("PUT", demoPool, "nodeVersion: '-'")
			}
			accepted(t, c.update(addonOff))
			holds(t, c.get(demo), "networkPolicy: null, addonsConfig.networkPolicyConfig.disabled: true")
		})
	}
}

func TestEditKeepsMirrorsAndAddresses(t *testing.T) {
	c := withDemo(t, "")
	c.EditCluster(emulator.Project, zone, "demo", func(cluster map[string]any) {
		cluster["endpoint"] = "127.0.0.1:6443"
		cluster["masterAuthorizedNetworksConfig"] = map[string]bool{"enabled": true}
		doc.Set(cluster, ip+".globalAccess", true)
		pools := doc.List[doc.Object](cluster, "nodePools")
		doc.Set(pools[0], "config.diskSizeGb", 30)
		cluster["nodePools"] = append(pools, doc.Object{"name": "web", "initialNodeCount": 2})
	})
	accepted(t, c.update("desiredCostManagementConfig: {}"))
	holds(t, c.get(demo), `endpoint: "127.0.0.1:6443", currentNodeCount: 3, nodeConfig.bootDisk.sizeGb: "30", `+
		"privateClusterConfig.masterGlobalAccessConfig.enabled: true, "+ip+".authorizedNetworksConfig: {enabled: true}")
	assert.Equal(t, []int{2}, c.targetSizes(demo+"/nodePools/web"))
	assert.PanicsWithValue(t, "emulator: no cluster projects/p/zones/us-central1-a/clusters/demo", func() {
		c.EditCluster("p", zone, "demo", func(map[string]any) {})
	})
	assert.NotNil(t, c.Cluster(emulator.Project, zone, "demo"), "the panic must release the lock")
}

func TestPutClusterStoresTheDocumentAsItIs(t *testing.T) {
	c := newCloud(t, 0)
	document := parse(t, "name: demo, status: DEGRADED, enableTpu: false, betaField: 1, labelFingerprint: mine, nodePools: [{name: default-pool}]")
	c.PutCluster(emulator.Project, zone, document)
	assert.Equal(t, document, c.get(demo))
	c.ok("POST", demo+":setResourceLabels", "resourceLabels: {a: b}, labelFingerprint: mine")
	holds(t, c.get(demo), "resourceLabels: {a: b}, betaField: 1, status: DEGRADED")
}
