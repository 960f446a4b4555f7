package gke

import (
	"cmp"
	"fmt"
	"net/netip"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// The newer fields hold the truth; privateClusterConfig and masterAuthorizedNetworksConfig mirror them.
const (
	dnsEndpoint        = "controlPlaneEndpointsConfig.dnsEndpointConfig"
	ipEndpoints        = "controlPlaneEndpointsConfig.ipEndpointsConfig"
	authorizedNetworks = ipEndpoints + ".authorizedNetworksConfig"
	googleAccess       = authorizedNetworks + ".gcpPublicCidrsAccessEnabled"
	privateNodes       = "networkConfig.defaultEnablePrivateNodes"
	publicAddress      = "privateClusterConfig.publicEndpoint"
)

// twins pairs each older field with its newer one.
var twins = []struct {
	older, newer string
	inverted     bool
}{
	{"masterAuthorizedNetworksConfig", authorizedNetworks, false},
	{"privateClusterConfig.enablePrivateEndpoint", ipEndpoints + ".enablePublicEndpoint", true},
	{"privateClusterConfig.enablePrivateNodes", privateNodes, false},
	{"privateClusterConfig.masterGlobalAccessConfig.enabled", ipEndpoints + ".globalAccess", false},
	{"privateClusterConfig.privateEndpointSubnetwork", ipEndpoints + ".privateEndpointSubnetwork", false},
}

func (c *cluster) buildEndpoints(serial int) error {
	for _, twin := range twins {
		older, newer := doc.Get(c.doc, twin.older), doc.Get(c.doc, twin.newer)
		// The reference forbids every pair, but gcloud sends both booleans when they agree.
		flag, isFlag := older.(bool)
		agree := isFlag && newer == (flag != twin.inverted)
		if older != nil && newer != nil && !agree {
			return gapi.Invalid("It is invalid to specify both %s and %s.", twin.older, twin.newer)
		}
	}
	// The older switch cannot be left unset: in a block that is sent, it reads as false.
	if doc.Has(c.doc, "privateClusterConfig") && doc.Bool(c.doc, privateNodes) && !doc.Bool(c.doc, "privateClusterConfig.enablePrivateNodes") {
		return gapi.Invalid("private_cluster_config.enable_private_nodes must agree with network_config.default_enable_private_nodes.")
	}
	c.adoptOlderTwins(nil)
	if err := c.checkGoogleAccess(doc.Child(c.doc, ipEndpoints)); err != nil {
		return err
	}

	subnetwork := doc.String(c.doc, ipEndpoints+".privateEndpointSubnetwork")
	if block := doc.String(c.doc, "privateClusterConfig.masterIpv4CidrBlock"); block != "" {
		prefix, err := netip.ParsePrefix(block)
		if err != nil || prefix.Bits() != 28 {
			return gapi.Invalid("master_ipv4_cidr_block %q must be a /28 range.", block)
		}
		subnetwork = cmp.Or(subnetwork, c.generatedName("pe-subnet"))
	}
	if subnetwork != "" {
		doc.Set(c.doc, ipEndpoints+".privateEndpointSubnetwork", c.subnetworkPath(subnetwork))
	}
	if doc.Has(c.doc, "privateClusterConfig.privateEndpointSubnetwork") {
		doc.Set(c.doc, "privateClusterConfig.privateEndpointSubnetwork", c.subnetworkPath(subnetwork))
	}

	doc.Default(c.doc, object{ipEndpoints + ".enabled": true})
	// All three are on loopback, so that a client that dials one stays on this machine.
	doc.Default(c.doc, object{
		dnsEndpoint + ".allowExternalTraffic":  false,
		dnsEndpoint + ".enableK8sCertsViaDns":  false,
		dnsEndpoint + ".enableK8sTokensViaDns": false,
		dnsEndpoint + ".endpoint":              "localhost",
		"privateClusterConfig.privateEndpoint": fmt.Sprintf("127.2.0.%d", 1+serial%250),
		publicAddress:                          fmt.Sprintf("127.1.0.%d", 1+serial%250),
	})
	c.defaultIPEndpoints()
	c.mirrorEndpoints()
	return nil
}

func (c *cluster) defaultIPEndpoints() {
	doc.Default(c.doc, object{ipEndpoints + ".enablePublicEndpoint": true})
	if doc.Bool(c.doc, privateNodes) {
		doc.Default(c.doc, object{authorizedNetworks + ".privateEndpointEnforcementEnabled": true})
	} else {
		doc.Default(c.doc, object{googleAccess: !doc.Bool(c.doc, authorizedNetworks+".enabled")})
	}
}

func (c *cluster) ipEndpointsOff() bool { return doc.Get(c.doc, ipEndpoints+".enabled") == false }

func (c *cluster) privateEndpointOnly() bool {
	return !c.ipEndpointsOff() && doc.Get(c.doc, ipEndpoints+".enablePublicEndpoint") == false
}

// checkGoogleAccess refuses to admit Google's public addresses where there is no public endpoint.
func (c *cluster) checkGoogleAccess(sent object) error {
	if c.privateEndpointOnly() && doc.Bool(sent, "authorizedNetworksConfig.gcpPublicCidrsAccessEnabled") {
		return gapi.Invalid("gcp_public_cidrs_access_enabled cannot be true while the public endpoint is disabled.")
	}
	return nil
}

// adoptOlderTwins copies each older field that differs from before to its newer twin.
func (c *cluster) adoptOlderTwins(before object) {
	for _, twin := range twins {
		value := doc.Get(c.doc, twin.older)
		if doc.Equal(value, doc.Get(before, twin.older)) {
			continue
		}
		if twin.inverted {
			value = value != true
		}
		doc.Set(c.doc, twin.newer, value)
	}
}

// mirrorEndpoints derives the older twins and the addresses from the newer fields.
func (c *cluster) mirrorEndpoints() {
	ip, older := doc.Ensure(c.doc, ipEndpoints), doc.Ensure(c.doc, "privateClusterConfig")
	if c.ipEndpointsOff() {
		c.endpointSubnetwork = cmp.Or(doc.String(ip, "privateEndpointSubnetwork"), c.endpointSubnetwork)
		clear(ip)
		ip["enabled"] = false
		delete(older, "masterGlobalAccessConfig")
	} else if c.endpointSubnetwork != "" {
		ip["privateEndpointSubnetwork"], c.endpointSubnetwork = c.endpointSubnetwork, ""
	}
	doc.Set(c.doc, "masterAuthorizedNetworksConfig", ip["authorizedNetworksConfig"])
	older["enablePrivateNodes"] = doc.Bool(c.doc, privateNodes)
	older["enablePrivateEndpoint"] = ip["enablePublicEndpoint"] == false
	if global := doc.Bool(ip, "globalAccess"); global || doc.Has(older, "masterGlobalAccessConfig") {
		older["masterGlobalAccessConfig"] = object{"enabled": global}
	}

	doc.Set(ip, "privateEndpoint", older["privateEndpoint"])
	doc.Set(ip, "publicEndpoint", older["publicEndpoint"])
	endpoint := ip["publicEndpoint"]
	switch {
	case ip["enabled"] == false:
		endpoint = doc.Get(c.doc, dnsEndpoint+".endpoint")
		delete(ip, "privateEndpoint")
		delete(ip, "publicEndpoint")
	case ip["enablePublicEndpoint"] == false:
		endpoint = ip["privateEndpoint"]
		delete(ip, "publicEndpoint")
	}
	doc.Set(c.doc, "endpoint", endpoint)
}

// followEndpointEdit keeps the twins equal after an edit of either. Addresses
// stay as edited, so that a test can point a cluster at its own API server.
func (c *cluster) followEndpointEdit(before object) {
	c.adoptOlderTwins(before)
	for _, twin := range twins {
		value := doc.Get(c.doc, twin.newer)
		if doc.Equal(value, doc.Get(before, twin.newer)) {
			continue
		}
		if twin.inverted {
			value = value == false
		}
		doc.Set(c.doc, twin.older, value)
	}
}

// updateEndpoints changes the members that are sent, and keeps the others.
func updateEndpoints(c *cluster, value any) error {
	desired := doc.Clone(asObject(value))
	subnetwork := doc.String(desired, "ipEndpointsConfig.privateEndpointSubnetwork")
	if subnetwork != "" && c.subnetworkPath(subnetwork) != cmp.Or(doc.String(c.doc, ipEndpoints+".privateEndpointSubnetwork"), c.endpointSubnetwork) {
		return gapi.Invalid("private_endpoint_subnetwork cannot be changed after creation.")
	}
	doc.Delete(desired, "ipEndpointsConfig.privateEndpointSubnetwork")
	if doc.Has(desired, "ipEndpointsConfig.authorizedNetworksConfig") {
		// These two are not optional in the protocol: leaving them out sends zero.
		doc.Delete(c.doc, authorizedNetworks+".enabled")
		doc.Delete(c.doc, authorizedNetworks+".cidrBlocks")
	}
	wasOff := c.ipEndpointsOff()
	doc.Patch(doc.Ensure(c.doc, "controlPlaneEndpointsConfig"), desired)
	if wasOff {
		c.defaultIPEndpoints()
	}
	if c.privateEndpointOnly() && doc.Bool(c.doc, googleAccess) {
		doc.Set(c.doc, googleAccess, false)
	}
	c.mirrorEndpoints()
	return c.checkGoogleAccess(doc.Child(desired, "ipEndpointsConfig"))
}

// updateAuthorizedNetworks is the older call, which also turns the IP endpoints back on.
func updateAuthorizedNetworks(c *cluster, value any) error {
	desired := object{"authorizedNetworksConfig": value}
	if c.ipEndpointsOff() {
		desired["enabled"] = true
	}
	return updateEndpoints(c, object{"ipEndpointsConfig": desired})
}

func updateIPEndpoints(c *cluster, key string, value any) error {
	return updateEndpoints(c, object{"ipEndpointsConfig": object{key: value}})
}

func updatePrivateClusterConfig(c *cluster, value any) error {
	if !doc.Has(asObject(value), "masterGlobalAccessConfig") {
		return gapi.Invalid("desired_private_cluster_config can change only master_global_access_config.")
	}
	return updateIPEndpoints(c, "globalAccess", doc.Bool(asObject(value), "masterGlobalAccessConfig.enabled"))
}

func updatePrivateNodes(c *cluster, value any) error {
	doc.Set(c.doc, privateNodes, value)
	doc.Set(c.doc, "privateClusterConfig.enablePrivateNodes", value)
	return nil
}

func startIPRotation(*request, *cluster) (plan, error) {
	return clusterPlan(func(c *cluster) error {
		if c.rotatingIP {
			return gapi.Precondition("An IP rotation is already in progress.")
		}
		c.rotatingIP = true
		if address, err := netip.ParseAddr(doc.String(c.doc, publicAddress)); err == nil {
			doc.Set(c.doc, publicAddress, address.Next().String())
			c.mirrorEndpoints()
		}
		return nil
	}), nil
}

func completeIPRotation(*request, *cluster) (plan, error) {
	return clusterPlan(func(c *cluster) error {
		if !c.rotatingIP {
			return gapi.Precondition("No IP rotation is in progress.")
		}
		c.rotatingIP = false
		return nil
	}), nil
}
