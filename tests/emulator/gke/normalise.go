package gke

import (
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const (
	scopePrefix         = "https://www.googleapis.com/auth/"
	privilegedAdmission = "autopilot.privilegedAdmissionConfig"
)

var defaultScopes = scopes("devstorage.read_only", "logging.write", "monitoring",
	"service.management.readonly", "servicecontrol", "trace.append")

func scopes(names ...string) []string {
	urls := make([]string, len(names))
	for i, name := range names {
		urls[i] = scopePrefix + name
	}
	return urls
}

// completeScopes adds what monitoring and logging need to a list that has nothing to cover them.
func (c *cluster) completeScopes(config object, standard []string) {
	given := doc.List[string](config, "oauthScopes")
	if len(given) == 0 {
		doc.Set(config, "oauthScopes", standard)
		return
	}
	need := func(scope string, covering ...string) {
		covering = scopes(append(covering, scope, "cloud-platform")...)
		if !slices.ContainsFunc(given, func(held string) bool { return slices.Contains(covering, held) }) {
			given = append(given, scopePrefix+scope)
		}
	}
	if c.doc["monitoringService"] == "none" {
		need("monitoring.write", "monitoring")
	} else {
		need("monitoring", "monitoring.write")
	}
	if c.doc["loggingService"] != "none" {
		need("logging.write", "logging.admin")
	}
	doc.Set(config, "oauthScopes", given)
}

// normaliseGroups drops a group that comes without its switch.
func (c *cluster) normaliseGroups() {
	if config := doc.Child(c.doc, "authenticatorGroupsConfig"); !doc.Bool(config, "enabled") {
		delete(config, "securityGroup")
	}
}

// normaliseAllowlists reads no paths as all of GKE's. One empty path allows none.
func (c *cluster) normaliseAllowlists() {
	if c.autopilot() || doc.Has(c.doc, privilegedAdmission) {
		doc.Default(c.doc, object{privilegedAdmission + ".allowlistPaths": []string{"gke://*"}})
	}
}

func (c *cluster) normaliseAddons() {
	if cloudRun := doc.Child(c.doc, "addonsConfig.cloudRunConfig"); cloudRun != nil {
		doc.Default(cloudRun, object{"loadBalancerType": "LOAD_BALANCER_TYPE_EXTERNAL"})
	}
}

// normaliseConfidentialNodes takes an instance type as the wish to turn them on.
func normaliseConfidentialNodes(config object) {
	types().OmitZeros("ConfidentialNodes", config)
	if doc.Has(config, "confidentialInstanceType") {
		config["enabled"] = true
	}
	if doc.Bool(config, "enabled") {
		doc.Default(config, object{"confidentialInstanceType": "SEV"})
	}
}

func (c *cluster) normaliseAutoscaling() {
	autoscaling := doc.Ensure(c.doc, "autoscaling")
	types().OmitZeros("ClusterAutoscaling", autoscaling)
	doc.Default(autoscaling, object{"autoscalingProfile": "BALANCED"})
	defaults := doc.Ensure(autoscaling, "autoprovisioningNodePoolDefaults")
	doc.Default(defaults, object{
		"imageType": imageTypes[0], "serviceAccount": "default",
		"management": object{"autoRepair": true, "autoUpgrade": true},
	})
	defaults["imageType"] = strings.ToUpper(doc.String(defaults, "imageType"))
	if defaults["minCpuPlatform"] == "automatic" {
		delete(defaults, "minCpuPlatform")
	}
	if settings := doc.Child(defaults, "upgradeSettings"); settings != nil {
		normaliseUpgradeSettings(settings)
	}
	if doc.Bool(autoscaling, "enableNodeAutoprovisioning") {
		c.completeScopes(defaults, scopes("userinfo.email", "cloud-platform"))
	} else {
		c.completeScopes(defaults, defaultScopes)
	}
}

func normaliseUpgradeSettings(settings object) {
	doc.Default(settings, object{"strategy": "SURGE"})
	if len(doc.Child(settings, "blueGreenSettings")) == 0 {
		delete(settings, "blueGreenSettings")
	}
}

func (c *cluster) normaliseTier() {
	tier := "STANDARD"
	if doc.String(c.doc, "enterpriseConfig.desiredTier") == "ENTERPRISE" {
		tier = "ENTERPRISE"
	}
	doc.Set(c.doc, "enterpriseConfig.clusterTier", tier)
}

func (c *cluster) normaliseEncryption(before object) error {
	config := doc.Ensure(c.doc, "databaseEncryption")
	state := "DECRYPTED"
	if config["state"] == "ENCRYPTED" || config["state"] == "ALL_OBJECTS_ENCRYPTION_ENABLED" {
		state = "ALL_OBJECTS_ENCRYPTION_ENABLED"
		if doc.String(config, "keyName") == "" {
			return gapi.Invalid("database_encryption.key_name is required to encrypt.")
		}
	} else {
		delete(config, "keyName")
	}
	config["state"], config["currentState"] = state, "CURRENT_STATE_"+state
	if old := doc.String(before, "keyName"); old != "" && old != config["keyName"] {
		config["decryptionKeys"] = []any{old}
	}
	return nil
}
