package gke

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// clusterDefaults are those of a cluster created in 2026.
var clusterDefaults = object{
	"addonsConfig.dnsCacheConfig":                          object{"enabled": true},
	"addonsConfig.kubernetesDashboard":                     object{"disabled": true},
	"addonsConfig.nodeReadinessConfig":                     object{},
	"anonymousAuthenticationConfig.mode":                   "LIMITED",
	"controlPlaneEgress.mode":                              "VIA_CONTROL_PLANE",
	"defaultMaxPodsConstraint.maxPodsPerNode":              "110",
	"enterpriseConfig.clusterTier":                         "STANDARD",
	"ipAllocationPolicy.networkTierConfig.networkTier":     "NETWORK_TIER_DEFAULT",
	"ipAllocationPolicy.podCidrOverprovisionConfig":        object{},
	"ipAllocationPolicy.stackType":                         "IPV4",
	"legacyAbac":                                           object{},
	"monitoringConfig.advancedDatapathObservabilityConfig": object{},
	"monitoringConfig.managedPrometheusConfig":             object{"enabled": true},
	"networkConfig.defaultSnatStatus":                      object{},
	"networkConfig.serviceExternalIpsConfig":               object{},
	"nodeCreationConfig.nodeCreationMode":                  "VIA_KUBELET",
	"podAutoscaling.hpaProfile":                            "PERFORMANCE",
	"securityPostureConfig.mode":                           "BASIC",
	"securityPostureConfig.vulnerabilityMode":              "VULNERABILITY_MODE_UNSPECIFIED",
	"shieldedNodes":                                        object{"enabled": true},
	"userManagedKeysConfig":                                object{},

	"nodePoolAutoConfig.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled":                  false,
	"nodePoolDefaults.nodeConfigDefaults.loggingConfig.variantConfig.variant":                  "DEFAULT",
	"nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled": false,
	"rbacBindingConfig.enableInsecureBindingSystemAuthenticated":                               true,
	"rbacBindingConfig.enableInsecureBindingSystemUnauthenticated":                             true,
}

var autopilotDefaults = object{
	"addonsConfig.gcpFilestoreCsiDriverConfig": object{"enabled": true},
	"autoscaling.resourceLimits":               []object{{"resourceType": "cpu", "maximum": "1000000000"}, {"resourceType": "memory", "maximum": "1000000000"}},
	"networkConfig.dnsConfig.clusterDns":       "CLOUD_DNS",
	"networkConfig.dnsConfig.clusterDnsDomain": "cluster.local",
	"networkConfig.dnsConfig.clusterDnsScope":  "CLUSTER_SCOPE",
	"verticalPodAutoscaling":                   object{"enabled": true},
}

func (s *Service) createCluster(r *request) (any, error) {
	if err := required(r.body, "cluster"); err != nil {
		return nil, err
	}
	r.id.Name = doc.String(r.body, "cluster.name")
	if err := checkName("Cluster.name", r.id.Name); err != nil {
		return nil, err
	}
	if s.clusters[r.id] != nil {
		return nil, gapi.Exists(r.id.path())
	}
	s.created++
	c := newCluster(r.id, doc.Clone(doc.Child(r.body, "cluster")))
	c.now = r.Now
	if err := c.build(s.created, r.Now); err != nil {
		return nil, err
	}
	s.clusters[c.ID] = c
	return s.accept(r, &operation{
		kind: "CREATE_CLUSTER",
		undo: func() { delete(s.clusters, c.ID) },
		fail: func(message string) {
			_ = s.Edit(c.ID, func(document object) { markFailed(document, message) }) // The cluster is there.
		},
	}), nil
}

// build turns the body of a create into the stored cluster.
func (c *cluster) build(serial int, now time.Time) error {
	types().OmitZeros("Cluster", c.doc)
	delete(c.doc, "conditions")
	doc.Patch(c.doc, object{
		"id": doc.Hash(c.ID, serial), "location": c.Location, "zone": c.Location, "status": "RUNNING",
		"selfLink": containerRoot + c.path(), "createTime": now.UTC().Format("2006-01-02T15:04:05+00:00"),
	})
	for _, step := range []func() error{
		c.forceAutopilot,
		c.chooseVersion,
		c.buildTelemetry,
		c.buildFeatures,
		func() error { return c.buildNetwork(serial) },
		func() error { return c.buildEndpoints(serial) },
		func() error { return c.buildMasterAuth(now) },
		c.buildPools,
		c.validate,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	c.settle(nil)
	return nil
}

func (c *cluster) forceAutopilot() error {
	if !c.autopilot() {
		return nil
	}
	if c.zonal() {
		return gapi.Invalid("Autopilot clusters must be regional clusters.")
	}
	for path, value := range (object{
		"nodeConfig":                              nil,
		"initialNodeCount":                        nil,
		"nodePools":                               []object{autoprovisionedPool("default-pool")},
		"addonsConfig.dnsCacheConfig.enabled":     true,
		"autoscaling.enableNodeAutoprovisioning":  true,
		"ipAllocationPolicy.useRoutes":            nil,
		"networkConfig.datapathProvider":          "ADVANCED_DATAPATH",
		"networkConfig.enableIntraNodeVisibility": true,
		"workloadIdentityConfig.workloadPool":     c.Project + ".svc.id.goog",
	}) {
		doc.Set(c.doc, path, value)
	}
	doc.Default(c.doc, autopilotDefaults)
	c.sizes["default-pool"] = 1
	return nil
}

func (c *cluster) buildFeatures() error {
	doc.Default(c.doc, clusterDefaults)
	doc.Default(c.doc, object{
		"locations":                        c.defaultZones(),
		"addonsConfig.networkPolicyConfig": object{"disabled": !doc.Bool(c.doc, "networkPolicy.enabled")},
	})
	doc.Set(c.doc, "addonsConfig.gcePersistentDiskCsiDriverConfig.enabled", true) // It cannot start disabled.
	c.normaliseAddons()
	normaliseConfidentialNodes(doc.Child(c.doc, "confidentialNodes"))
	c.normaliseAutoscaling()
	c.normaliseAllowlists()
	c.normaliseFleet()
	c.normaliseGroups()
	c.normaliseTier()
	if err := c.normaliseEncryption(nil); err != nil {
		return err
	}
	return c.normaliseMaintenance(nil)
}

func (c *cluster) buildNetwork(serial int) error {
	network := c.networkPath(cmp.Or(doc.String(c.doc, "network"), "default"))
	policy := doc.Child(c.doc, "ipAllocationPolicy")
	subnetwork := cmp.Or(doc.String(c.doc, "subnetwork"), gapi.LastSegment(network))
	if doc.Bool(policy, "createSubnetwork") {
		subnetwork = cmp.Or(doc.String(policy, "subnetworkName"), c.generatedName("subnet"))
	}
	subnetwork = c.subnetworkPath(subnetwork)
	c.doc["network"], c.doc["subnetwork"] = gapi.LastSegment(network), gapi.LastSegment(subnetwork)
	doc.Patch(doc.Ensure(c.doc, "networkConfig"), object{"network": network, "subnetwork": subnetwork})

	switch {
	case doc.Bool(policy, "useRoutes") && doc.Bool(policy, "useIpAliases"):
		return gapi.Invalid("ip_allocation_policy.use_ip_aliases and use_routes cannot both be true.")
	case doc.Has(c.doc, "clusterIpv4Cidr") && doc.Has(policy, "clusterIpv4CidrBlock"):
		return gapi.Invalid("Cannot specify both cluster_ipv4_cidr and ip_allocation_policy.cluster_ipv4_cidr_block.")
	case !doc.Bool(policy, "useRoutes"):
		policy["useIpAliases"] = true
		doc.Default(policy, object{"clusterSecondaryRangeName": c.generatedName("pods")})
	}
	for _, r := range []struct{ field, standard, base string }{
		{"clusterIpv4Cidr", "/14", fmt.Sprintf("10.%d.0.0", 4*(1+serial%30))},
		{"servicesIpv4Cidr", "/20", "34.118.224.0"},
	} {
		asked := cmp.Or(doc.String(policy, r.field+"Block"), doc.String(policy, r.field), doc.String(c.doc, r.field), r.standard)
		block, err := allocateRange(asked, r.base)
		if err != nil {
			return err
		}
		c.doc[r.field], policy[r.field], policy[r.field+"Block"] = block, block, block
	}
	if asked := doc.String(policy, "nodeIpv4CidrBlock"); asked != "" {
		block, err := allocateRange(asked, "10.192.0.0")
		policy["nodeIpv4Cidr"], policy["nodeIpv4CidrBlock"] = block, block
		return err
	}
	return nil
}

// allocateRange checks a CIDR block, or picks one at base for a bare mask such as /20.
func allocateRange(asked, base string) (string, error) {
	if strings.HasPrefix(asked, "/") {
		if prefix, err := netip.ParsePrefix(base + asked); err == nil {
			return prefix.Masked().String(), nil
		}
	}
	return asked, checkCIDR(asked)
}

func (c *cluster) generatedName(purpose string) string {
	return fmt.Sprintf("gke-%s-%s-%.8s", c.Name, purpose, doc.String(c.doc, "id"))
}

func (c *cluster) buildPools() error {
	pools := c.pools()
	switch {
	case len(pools) > 0 && (doc.Has(c.doc, "initialNodeCount") || doc.Has(c.doc, "nodeConfig")):
		return gapi.Invalid("It is invalid to specify both cluster.node_pools and cluster.initial_node_count or cluster.node_config.")
	case len(pools) == 0 && doc.Int(c.doc, "initialNodeCount") <= 0:
		return gapi.Invalid("Cluster.initial_node_count must be greater than zero.")
	case len(pools) == 0:
		pools = []object{doc.Clone(object{
			"name": "default-pool", "initialNodeCount": c.doc["initialNodeCount"], "config": c.doc["nodeConfig"],
		})}
	}
	delete(c.doc, "nodePools")
	for _, pool := range pools {
		if err := c.addPool(pool); err != nil {
			return err
		}
	}
	return nil
}
