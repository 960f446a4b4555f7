package gke

import (
	"fmt"

	"cloudkube/clusters/internal/jsondoc"
)

// The API has each of these settings under an older and a newer name.
const (
	ipEndpointsPath     = "controlPlaneEndpointsConfig.ipEndpointsConfig"
	networksPath        = ipEndpointsPath + ".authorizedNetworksConfig"
	olderNetworksPath   = "masterAuthorizedNetworksConfig"
	publicEndpointPath  = ipEndpointsPath + ".enablePublicEndpoint"
	privateEndpointPath = "privateClusterConfig.enablePrivateEndpoint"
	globalAccessPath    = ipEndpointsPath + ".globalAccess"
	olderGlobalPath     = "privateClusterConfig.masterGlobalAccessConfig.enabled"
	subnetworkPath      = ipEndpointsPath + ".privateEndpointSubnetwork"
	olderSubnetworkPath = "privateClusterConfig.privateEndpointSubnetwork"
	privateNodesPath    = "networkConfig.defaultEnablePrivateNodes"
	olderPrivateNodes   = "privateClusterConfig.enablePrivateNodes"
)

const googleAccess = "gcpPublicCidrsAccessEnabled"

// legacyAliases lists the switches among them.
var legacyAliases = []struct {
	older, newer string
	opposite     bool
}{
	{olderPrivateNodes, privateNodesPath, false},
	{privateEndpointPath, publicEndpointPath, true},
	{olderGlobalPath, globalAccessPath, false},
}

// alignEndpointAliases leaves a creation with one name for each setting, or for private nodes with two that agree.
func alignEndpointAliases(body jsondoc.Object) {
	for older, newer := range map[string]string{privateEndpointPath: publicEndpointPath, olderGlobalPath: globalAccessPath, olderSubnetworkPath: subnetworkPath} {
		if jsondoc.Get(body, newer) != nil && jsondoc.Get(body, newer) != "" {
			jsondoc.Remove(body, older)
		}
	}
	// In a block that is sent, the older switch reads as false if it is missing.
	if body["privateClusterConfig"] != nil && jsondoc.GetAs[bool](body, privateNodesPath) {
		jsondoc.Put(body, olderPrivateNodes, true)
	}
}

func ipEndpointsOff(desired, live jsondoc.Object) bool {
	return jsondoc.Effective(desired, live, ipEndpointsPath+".enabled") == false
}

func restricts(networks any) bool {
	return jsondoc.GetAs[bool](networks, "enabled") || !jsondoc.IsZero(jsondoc.Get(networks, "cidrBlocks"))
}

// resolveEndpoints drops the settings of IP endpoints that are off, which GKE neither takes nor shows.
func (c *cluster) resolveEndpoints(desired, live jsondoc.Object) {
	if ipEndpointsOff(nil, live) {
		jsondoc.Remove(desired, subnetworkPath, olderSubnetworkPath)
	}
	if !ipEndpointsOff(desired, live) {
		if ipEndpointsOff(nil, live) {
			c.reopenEndpoints(desired)
		}
		return
	}
	for _, path := range []string{publicEndpointPath, globalAccessPath, olderGlobalPath, networksPath} {
		if value := jsondoc.Get(desired, path); value == true || restricts(value) {
			c.Warn(fmt.Sprintf("%s has no effect while the IP endpoints are off", Cluster.Fields().Find(path).OptionPath()))
		}
		jsondoc.Remove(desired, path)
	}
	jsondoc.Remove(desired, privateEndpointPath)
	if !restricts(desired[olderNetworksPath]) { // otherwise checkEndpoints refuses it
		delete(desired, olderNetworksPath)
	}
}

// reopenEndpoints puts every restriction into the call that turns the IP endpoints on, so that they are never open in between.
func (c *cluster) reopenEndpoints(desired jsondoc.Object) {
	if private, given := jsondoc.Get(desired, privateEndpointPath).(bool); given {
		jsondoc.Put(desired, publicEndpointPath, !private)
	}
	if networks := desired[olderNetworksPath]; networks != nil && jsondoc.Get(desired, networksPath) == nil {
		jsondoc.Put(desired, networksPath, networks)
	}
	jsondoc.Remove(desired, privateEndpointPath, olderNetworksPath)
	if jsondoc.Get(desired, publicEndpointPath) == nil && jsondoc.Get(desired, networksPath) == nil {
		c.Warn("GKE does not show what the IP endpoints had before they were turned off, so they may come back public and open to every address; " +
			"give enable_public_endpoint or authorized_networks_config beside enabled: true")
	}
}

// privateOnly tells whether the control plane will have a private IP endpoint and no public one.
func privateOnly(t *transition) bool {
	if private, given := jsondoc.Get(t.desired, privateEndpointPath).(bool); given {
		return private
	}
	return jsondoc.Get(t.after, publicEndpointPath) == false && !ipEndpointsOff(t.desired, t.live)
}

func checkEndpoints(t *transition) {
	if ipEndpointsOff(t.desired, t.live) {
		if t.desired[olderNetworksPath] != nil {
			t.refuse(olderNetworksPath, "is for the IP endpoints, which are off, and sending it could open them again. "+
				"Take it out, or give control_plane_endpoints_config.ip_endpoints_config.enabled: true")
		}
		return
	}
	path := olderNetworksPath
	if jsondoc.Get(t.desired, networksPath) != nil {
		path = networksPath
	}
	if !t.touches(path, publicEndpointPath, privateEndpointPath) {
		return
	}
	switch enabled := t.on(path + ".enabled"); {
	case !enabled && t.touches(path) && restricts(jsondoc.Get(t.after, path)):
		t.refuse(path+".cidrBlocks", "needs authorized networks to be on, so give enabled: true beside it")
	case !enabled && privateOnly(t) && t.touches(path+".enabled", publicEndpointPath, privateEndpointPath):
		t.refuse(path+".enabled", "must be true while the public endpoint is off")
	case privateOnly(t) && jsondoc.GetAs[bool](t.desired, path+"."+googleAccess):
		t.refuse(path+"."+googleAccess, "cannot be true while the public endpoint is off")
	}
}

// closeGoogleAccess keeps an update from admitting Google's public addresses to a cluster without a public endpoint.
func closeGoogleAccess(update jsondoc.Object, t *transition) {
	for _, networks := range []string{"desiredMasterAuthorizedNetworksConfig", "desiredControlPlaneEndpointsConfig.ipEndpointsConfig.authorizedNetworksConfig"} {
		if path := networks + "." + googleAccess; privateOnly(t) && jsondoc.GetAs[bool](update, path) {
			jsondoc.Put(update, path, false)
		}
	}
}
