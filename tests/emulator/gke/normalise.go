package gke

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const scopePrefix = "https://www.googleapis.com/auth/"

var defaultScopes = scopes("devstorage.read_only", "logging.write", "monitoring",
	"service.management.readonly", "servicecontrol", "trace.append")

func scopes(names ...string) []string {
	urls := make([]string, len(names))
	for i, name := range names {
		urls[i] = scopePrefix + name
	}
	return urls
}

// completeScopes adds monitoring to a list that has nothing to cover it.
func completeScopes(config object, standard []string) {
	given := doc.List[string](config, "oauthScopes")
	covering := scopes("monitoring", "monitoring.write", "cloud-platform")
	switch {
	case len(given) == 0:
		doc.Set(config, "oauthScopes", standard)
	case len(without(covering, given)) == len(covering):
		doc.Set(config, "oauthScopes", append(given, covering[0]))
	}
}

func (c *cluster) normaliseAddons() {
	if cloudRun := doc.Child(c.doc, "addonsConfig.cloudRunConfig"); cloudRun != nil {
		doc.Default(cloudRun, object{"loadBalancerType": "LOAD_BALANCER_TYPE_EXTERNAL"})
	}
}

func normaliseConfidentialNodes(config object) {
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
		completeScopes(defaults, scopes("userinfo.email", "cloud-platform"))
	} else {
		completeScopes(defaults, defaultScopes)
	}
}

func normaliseUpgradeSettings(settings object) {
	doc.Default(settings, object{"strategy": "SURGE"})
	if len(doc.Child(settings, "blueGreenSettings")) == 0 {
		delete(settings, "blueGreenSettings")
	}
}

func (c *cluster) normaliseFleet() {
	project := doc.String(c.doc, "fleet.project")
	if project == "" {
		delete(c.doc, "fleet")
		return
	}
	doc.Set(c.doc, "fleet.membership",
		fmt.Sprintf("//gkehub.googleapis.com/projects/%s/locations/%s/memberships/%s", project, c.region(), c.Name))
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

// windowKinds returns the recurring windows that are set; exclusions do not count.
func windowKinds(window object) []string {
	kinds := []string{"dailyMaintenanceWindow", "recurringWindow", "recurringMaintenanceWindow"}
	return slices.DeleteFunc(kinds, func(kind string) bool { return !doc.Has(window, kind) })
}

func normaliseWindow(window object) error {
	if kinds := windowKinds(window); len(kinds) > 1 {
		return gapi.Invalid("Only one of %s may be set.", strings.Join(kinds, " and "))
	}
	if daily := doc.Child(window, "dailyMaintenanceWindow"); daily != nil {
		start, err := time.Parse("15:04", doc.String(daily, "startTime"))
		if err != nil {
			return gapi.Invalid("daily_maintenance_window.start_time %q must have the form HH:MM.", doc.String(daily, "startTime"))
		}
		daily["startTime"], daily["duration"] = start.Format("15:04"), "PT4H0M0S"
	}
	periods := []any{doc.Get(window, "recurringWindow.window")}
	for _, exclusion := range doc.Child(window, "maintenanceExclusions") {
		periods = append(periods, exclusion)
	}
	for _, period := range periods {
		start, _ := time.Parse(time.RFC3339, doc.String(asObject(period), "startTime"))
		end, _ := time.Parse(time.RFC3339, doc.String(asObject(period), "endTime"))
		if !end.IsZero() && !end.After(start) {
			return gapi.Invalid("The end time of a maintenance window or exclusion must be after its start time.")
		}
	}
	return nil
}
