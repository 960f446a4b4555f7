package gke

import (
	"cmp"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const policyAddonOff = "addonsConfig.networkPolicyConfig.disabled"

var (
	namePattern       = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$`)
	labelKeyPattern   = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$`)
	labelValuePattern = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$`)
)

// validate checks what must hold after any write. The rules on the order of
// updates follow from it: each state on the way has to be valid too.
func (c *cluster) validate() error {
	err := cmp.Or(
		c.validateZones(), c.validateNetworkPolicy(), c.validateAccess(), c.validateAutopilot(),
		checkLabels(doc.Child(c.doc, "resourceLabels")),
		checkScopes(doc.Child(c.doc, "autoscaling.autoprovisioningNodePoolDefaults")),
	)
	for _, pool := range c.pools() {
		err = cmp.Or(err, c.validatePool(pool))
	}
	return err
}

func (c *cluster) validateZones() error {
	zones := doc.List[string](c.doc, "locations")
	if c.zonal() && len(zones) > 0 && !slices.Contains(zones, c.Location) {
		return gapi.Invalid("Cluster.locations must include the cluster's own zone %q.", c.Location)
	}
	return c.checkZones(zones)
}

func (c *cluster) validateNetworkPolicy() error {
	switch {
	case !doc.Bool(c.doc, "networkPolicy.enabled"):
		return nil
	case c.datapath() == "ADVANCED_DATAPATH":
		return gapi.Invalid("Enabling NetworkPolicy for clusters with DatapathProvider=ADVANCED_DATAPATH is not allowed.")
	case doc.Bool(c.doc, policyAddonOff):
		return gapi.Invalid("The network policy addon must be enabled before updating the nodes.")
	}
	return nil
}

func (c *cluster) validateAccess() error {
	ip, networks := doc.Child(c.doc, ipEndpoints), doc.Child(c.doc, authorizedNetworks)
	blocks := doc.List[object](networks, "cidrBlocks")
	if !doc.Bool(networks, "enabled") {
		if ip["enabled"] == true && ip["enablePublicEndpoint"] == false {
			return gapi.Invalid("Authorized networks must be enabled while the public endpoint is disabled.")
		}
		if len(blocks) > 0 {
			return gapi.Invalid("Authorized networks must be enabled to have cidr_blocks.")
		}
	}
	for _, block := range blocks {
		if err := checkCIDR(doc.String(block, "cidrBlock")); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) validateAutopilot() error {
	if !c.autopilot() {
		return nil
	}
	for _, path := range []string{
		"addonsConfig.dnsCacheConfig.enabled", "autoscaling.enableNodeAutoprovisioning",
		"networkConfig.enableIntraNodeVisibility", "shieldedNodes.enabled",
	} {
		if !doc.Bool(c.doc, path) {
			return gapi.Invalid("%s must be true in an Autopilot cluster.", path)
		}
	}
	return nil
}

func (c *cluster) validatePool(pool object) error {
	config := doc.Child(pool, "config")
	switch imageType := doc.String(config, "imageType"); {
	case doc.Int(pool, "initialNodeCount") < 0:
		return gapi.Invalid("The node count must not be negative.")
	case imageType != "" && !slices.Contains(imageTypes, imageType) && !strings.HasPrefix(imageType, "CUSTOM"):
		return gapi.Invalid("Image type %q is not supported: use one of %v.", imageType, imageTypes)
	case c.channel() != noChannel && doc.Has(pool, "management") && !doc.Bool(pool, "management.autoUpgrade"):
		return gapi.Invalid("Auto_upgrade cannot be false when release_channel %s is set.", c.channel().name)
	case doc.String(config, "workloadMetadataConfig.mode") == "GKE_METADATA" && doc.String(c.doc, "workloadIdentityConfig.workloadPool") == "":
		return gapi.Invalid("Node pool %q can use GKE_METADATA only while the cluster has Workload Identity.", pool["name"])
	}
	return cmp.Or(
		c.checkZones(doc.List[string](pool, "locations")), checkAutoscaling(doc.Child(pool, "autoscaling")),
		checkDiskPerformance(config), checkScopes(config), checkLabels(doc.Child(config, "resourceLabels")),
	)
}

func checkAutoscaling(autoscaling object) error {
	low, high := doc.Int(autoscaling, "minNodeCount"), doc.Int(autoscaling, "maxNodeCount")
	totalLow, totalHigh := doc.Int(autoscaling, "totalMinNodeCount"), doc.Int(autoscaling, "totalMaxNodeCount")
	switch {
	case (low != 0 || high != 0) && (totalLow != 0 || totalHigh != 0):
		return gapi.Invalid("The total_*_node_count limits and the per-zone limits are mutually exclusive.")
	case doc.Bool(autoscaling, "autoprovisioned") && !doc.Bool(autoscaling, "enabled"):
		return gapi.Invalid("A node pool cannot be autoprovisioned while its autoscaling is disabled.")
	case !doc.Bool(autoscaling, "enabled"):
		return nil
	case low+totalLow < 0 || high+totalHigh < max(1, low+totalLow):
		return gapi.Invalid("The maximum node count must be positive and not less than the minimum, which must not be negative.")
	}
	return nil
}

func checkName(field, name string) error {
	if !namePattern.MatchString(name) {
		return gapi.Invalid("%s %q must be at most 40 lowercase letters, digits and hyphens, start with a letter and not end with a hyphen.", field, name)
	}
	return nil
}

func checkCIDR(block string) error {
	if prefix, err := netip.ParsePrefix(block); err != nil || prefix != prefix.Masked() {
		return gapi.Invalid("%q is not a valid CIDR range.", block)
	}
	return nil
}

func checkScopes(config object) error {
	for _, scope := range doc.List[string](config, "oauthScopes") {
		if !strings.HasPrefix(scope, "https://") {
			return gapi.Invalid("OAuth scope %q is not a URL.", scope)
		}
	}
	return nil
}

func checkLabels(labels object) error {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if value, _ := labels[key].(string); !labelKeyPattern.MatchString(key) || !labelValuePattern.MatchString(value) {
			return gapi.Invalid("Invalid resource label %q: %q. Use at most 63 lowercase letters, digits, '_' and '-', and start the key with a letter.", key, value)
		}
	}
	return nil
}
