package emulator_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

const ip = "controlPlaneEndpointsConfig.ipEndpointsConfig"

func TestCreateRefuses(t *testing.T) {
	for _, tt := range []struct{ fields, words string }{
		{"istioConfig: {}", `Unknown name "istioConfig" at 'cluster'`},
		{"nodeConfig: {workloadMetaConfig: {}}", `Unknown name "workloadMetaConfig" at 'cluster.node_config'`},
		{"networkConfig: {defaultSnatStatus: true}", "Invalid value at 'cluster.network_config.default_snat_status'"},
		{"releaseChannel: {channel: regular}", "Invalid value at 'cluster.release_channel.channel'"},
		{"initialNodeCount: 1.5", "Invalid value at 'cluster.initial_node_count'"},
		{"initialClusterVersion: 1.3", "Invalid value at 'cluster.initial_cluster_version'"},
		{"resourceLabels: {a: 1}", "Invalid value at 'cluster.resource_labels[a]'"},
		{"locations: us-central1-a", "Invalid value at 'cluster.locations'"},
		{"nodeConfig: {maxRunDuration: 1h}", "TYPE_DURATION"},
		{"name: Demo", "Cluster.name"},
		{"name: " + strings.Repeat("a", 41), "Cluster.name"},
		{"initialNodeCount: 0", "initial_node_count must be greater than zero"},
		{"nodePools: [{name: a}]", "invalid to specify both"},
		{`initialClusterVersion: "1.3"`, "Master version must be one of"},
		{`initialClusterVersion: "1.36", releaseChannel: {channel: STABLE}`, "Master version must be one of"},
		{"masterAuth: {username: admin}", "Basic authentication was removed"},
		{"monitoringService: monitoring.googleapis.com", "Legacy monitoring is not supported"},
		{"loggingService: none, monitoringConfig: {componentConfig: {}}", "Cannot specify logging_config or monitoring_config together with"},
		{"autopilot: {enabled: true}", "Autopilot clusters must be regional clusters"},
		{"locations: [us-central1-b]", "own zone"},
		{"locations: [us-central1-a, us-east1-b]", "not a valid zone"},
		{"resourceLabels: {Team: a}", "Invalid resource label"},
		{"nodeConfig: {oauthScopes: [storage-ro]}", "not a URL"},
		{"nodeConfig: {imageType: plan9}", "not supported"},
		{"nodeConfig: {diskSizeGb: 50, bootDisk: {sizeGb: 60}}", "boot_disk must match"},
		{"nodeConfig: {workloadMetadataConfig: {mode: GKE_METADATA}}", "Workload Identity"},
		{"clusterIpv4Cidr: /14, ipAllocationPolicy: {clusterIpv4CidrBlock: /14}", "Cannot specify both"},
		{"ipAllocationPolicy: {useRoutes: true, useIpAliases: true}", "cannot both be true"},
		{"clusterIpv4Cidr: 10.0.0.1/14", "not a valid CIDR"},
		{"networkPolicy: {enabled: true}, networkConfig: {datapathProvider: ADVANCED_DATAPATH}", "ADVANCED_DATAPATH"},
		{"privateClusterConfig: {enablePrivateEndpoint: true}", "Authorized networks must be enabled"},
		{"privateClusterConfig: {masterIpv4CidrBlock: 172.16.0.0/24}", "/28"},
		{"masterAuthorizedNetworksConfig: {}, controlPlaneEndpointsConfig: {ipEndpointsConfig: {authorizedNetworksConfig: {}}}", "invalid to specify both"},
		{"privateClusterConfig: {enablePrivateNodes: true}, networkConfig: {defaultEnablePrivateNodes: false}", "invalid to specify both"},
		{"databaseEncryption: {state: ENCRYPTED}", "key_name"},
		{"maintenancePolicy: {window: {dailyMaintenanceWindow: {startTime: noon}}}", "HH:MM"},
	} {
		t.Run(tt.fields, func(t *testing.T) {
			c := newCloud(t, 0)
			refused(t, c.call("POST", clusters, demoBody(t, tt.fields)), 400, tt.words)
			assert.Empty(t, c.get(clusters))
		})
	}
}

func TestCreateNormalises(t *testing.T) {
	for _, tt := range []struct{ fields, want string }{
		{"legacyAbac: {enabled: false}, networkPolicy: {enabled: false}, description: ''", "legacyAbac: {}, networkPolicy: null, description: null"},
		{"nodeConfig: {spot: false, kubeletConfig: {cpuCfsQuota: false}}", "nodeConfig.spot: null, nodeConfig.kubeletConfig.cpuCfsQuota: false"},
		{"status: ERROR, currentNodeCount: 9", "status: RUNNING, currentNodeCount: 1"},
		{"defaultMaxPodsConstraint: {maxPodsPerNode: 32}", `defaultMaxPodsConstraint.maxPodsPerNode: "32"`},
		{"nodeConfig: {imageType: ubuntu_containerd, tags: [a, b, c]}", "nodeConfig.imageType: UBUNTU_CONTAINERD, nodeConfig.tags: [c, b, a]"},
		{"nodeConfig: {bootDisk: {sizeGb: 50}}", `nodeConfig.diskSizeGb: 50, nodeConfig.bootDisk: {sizeGb: "50", diskType: pd-balanced}`},
		{"nodeConfig: {machineType: t2a-standard-1}", "nodeConfig.taints: [{key: kubernetes.io/arch, value: arm64, effect: NO_SCHEDULE}]"},
		{"nodeConfig: {sandboxConfig: {type: GVISOR}}", "nodeConfig.labels: {sandbox.gke.io/runtime: gvisor}"},
		{"nodeConfig: {spot: true}", "nodeConfig.resourceLabels: {goog-gke-node-pool-provisioning-model: spot}"},
		{"network: 'https://www.googleapis.com/compute/v1/projects/host/global/networks/n'", "network: n, networkConfig.network: projects/host/global/networks/n"},
		{"ipAllocationPolicy: {useRoutes: true}", "ipAllocationPolicy.useIpAliases: null"},
		{"ipAllocationPolicy: {clusterIpv4CidrBlock: 10.96.0.0/16}", "clusterIpv4Cidr: 10.96.0.0/16"},
		{`initialClusterVersion: "1.30"`, "initialClusterVersion: 1.30.10-gke.1200000, releaseChannel.channel: STABLE"},
		{"initialClusterVersion: 1.35.5", "currentMasterVersion: 1.35.5-gke.1100000, releaseChannel.channel: REGULAR"},
		{"initialClusterVersion: latest, releaseChannel: {channel: RAPID}", "currentNodeVersion: 1.36.10-gke.1200000"},
		{"releaseChannel: {channel: UNSPECIFIED}", "releaseChannel: {}"},
		{"loggingService: none", "loggingConfig.componentConfig: {}, monitoringService: monitoring.googleapis.com/kubernetes"},
		{"networkPolicy: {enabled: true}", "addonsConfig.networkPolicyConfig: {}"},
		{"nodePoolAutoConfig: {linuxNodeConfig: {cgroupMode: CGROUP_MODE_V1}}", "nodePoolAutoConfig.linuxNodeConfig: null"},
		{
			"privateClusterConfig: {enablePrivateNodes: true, enablePrivateEndpoint: true, masterIpv4CidrBlock: 172.16.0.0/28}, masterAuthorizedNetworksConfig: {enabled: true}",
			"endpoint: 127.2.0.2, networkConfig.defaultEnablePrivateNodes: true, " + ip + ".enablePublicEndpoint: false, " + ip + ".authorizedNetworksConfig.enabled: true",
		},
		{
			`maintenancePolicy: {window: {recurringWindow: {window: {startTime: "2030-01-01T02:00:00+02:00", endTime: "2030-01-01T09:00:00Z"}}}}`,
			`maintenancePolicy.window.recurringWindow.window.startTime: "2030-01-01T00:00:00Z"`,
		},
	} {
		t.Run(tt.fields, func(t *testing.T) { holds(t, withDemo(t, tt.fields).get(demo), tt.want) })
	}
}

func TestBodiesThatAreNotMessages(t *testing.T) {
	c := newCloud(t, 0)
	for _, body := range []string{"[]", "{", "{} {}"} {
		refused(t, c.raw("POST", clusters, body), 400, "Invalid JSON payload received")
	}
	refused(t, c.raw("POST", clusters, ""), 400, "Must specify cluster")
	accepted(t, c.raw("POST", clusters, `{"cluster": {"name": "demo", "initialNodeCount": "1", "network": null}}`))
}

func TestDNSOnlyAccess(t *testing.T) {
	cluster := withDemo(t, "controlPlaneEndpointsConfig: {ipEndpointsConfig: {enabled: false}}").get(demo)
	assert.Equal(t, "localhost", cluster["endpoint"])
	holds(t, cluster, ip+".enabled: false, "+ip+".publicEndpoint: null")
}

func TestClientCertificateIsSignedByTheCluster(t *testing.T) {
	auth := doc.Child(withDemo(t, "masterAuth: {clientCertificateConfig: {issueClientCertificate: true}}").get(demo), "masterAuth")
	decode := func(key string) []byte {
		data, err := base64.StdEncoding.DecodeString(doc.String(auth, key))
		require.NoError(t, err)
		return data
	}
	pair, err := tls.X509KeyPair(decode("clientCertificate"), decode("clientKey"))
	require.NoError(t, err)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(decode("clusterCaCertificate")))
	_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
	require.NoError(t, err)
	holds(t, auth, "clientCertificateConfig: {}")
}

func TestAutopilot(t *testing.T) {
	c := newCloud(t, 0)
	const pilot = locations + "us-central1/clusters/pilot"
	c.ok("POST", locations+"us-central1/clusters", "cluster: {name: pilot, autopilot: {enabled: true}, nodeConfig: {diskSizeGb: 20}}")
	holds(t, c.get(pilot), "nodeConfig.diskSizeGb: 100, networkConfig.enableIntraNodeVisibility: true, ipAllocationPolicy.useIpAliases: true")

	const words = "Autopilot node pools cannot be accessed or modified"
	refused(t, c.call("GET", pilot+"/nodePools", ""), 400, words)
	refused(t, c.call("GET", pilot+"/nodePools/any", ""), 400, words)
	refused(t, c.call("POST", pilot+"/nodePools", "nodePool: {name: web}"), 400, words)
	refused(t, c.call("PUT", pilot, "update: {desiredImageType: UBUNTU_CONTAINERD}"), 400, words)
	refused(t, c.call("PUT", pilot, "update: {desiredShieldedNodes: {}}"), 400, "Autopilot")

	c.ok("PUT", pilot, `update: {desiredMasterVersion: "1.34"}`)
	holds(t, c.get(pilot), "currentNodeVersion: 1.34.10-gke.1200000")
}

func TestListing(t *testing.T) {
	c := withDemo(t, "")
	c.ok("POST", locations+"us-central1/clusters", demoBody(t, "name: regional"))
	c.ok("POST", "/v1/projects/other/locations/"+zone+"/clusters", demoBody(t, "name: elsewhere"))
	names := func(location string) []string {
		var names []string
		for _, cluster := range doc.List[doc.Object](c.get(locations+location+"/clusters"), "clusters") {
			names = append(names, doc.String(cluster, "name"))
		}
		return names
	}
	assert.ElementsMatch(t, []string{"demo", "regional"}, names("-"))
	assert.Equal(t, []string{"regional"}, names("us-central1"))
	assert.Empty(t, c.get(locations+"us-east1/clusters"))
	refused(t, c.call("GET", locations+"-/clusters/demo/nodePools", ""), 400, "does not exist")
	refused(t, c.call("GET", locations+"mars/clusters", ""), 400, `Location "mars" does not exist`)

	c.SetMissingZones(zone)
	assert.Equal(t, []string{"regional"}, names("-"))
	holds(t, c.get(locations+"-/clusters"), "missingZones: ["+zone+"]")
	assert.Empty(t, c.get(locations+"us-east1/clusters"))
}

func TestServerConfigOffersWhatCreateAccepts(t *testing.T) {
	c := newCloud(t, 0)
	channels := doc.List[doc.Object](c.get(locations+zone+"/serverConfig"), "channels")
	require.Len(t, channels, 4)
	for _, channel := range channels {
		versions := doc.List[string](channel, "validVersions")
		assert.Contains(t, versions, channel["defaultVersion"])
		assert.Subset(t, versions, []string{"1.30.5-gke.1100000", "1.34.10-gke.1200000"})
		for _, version := range versions {
			c.Reset()
			c.ok("POST", clusters, demoBody(t, "initialClusterVersion: "+version+", releaseChannel: {channel: "+doc.String(channel, "channel")+"}"))
			holds(t, c.Cluster(emulator.Project, zone, "demo"), "currentMasterVersion: "+version)
		}
	}
}

func TestLinksResolveOnTheOlderTree(t *testing.T) {
	c := newCloud(t, 0)
	operation := c.ok("POST", clusters, demoBody(t, ""))
	path := func(key string) string {
		return strings.TrimPrefix(doc.String(operation, key), "https://container.googleapis.com")
	}
	assert.NotContains(t, path("selfLink"), emulator.Project)
	holds(t, c.get(path("selfLink")), "status: DONE")
	c.ok("POST", path("targetLink")+"/legacyAbac", "enabled: true")
	holds(t, c.get(demo), "legacyAbac.enabled: true")
}

func TestEndpointsAreOnLoopback(t *testing.T) {
	c := withDemo(t, "")
	holds(t, c.get(demo), "endpoint: 127.1.0.2, "+ip+".publicEndpoint: 127.1.0.2, "+ip+".privateEndpoint: 127.2.0.2, "+
		"controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint: localhost")
	c.ok("POST", demo+":startIpRotation", "{}")
	holds(t, c.get(demo), "endpoint: 127.1.0.3")
}
