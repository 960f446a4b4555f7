package gke

import (
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// companions are the only sets of ClusterUpdate fields that may share a call:
// those that the reference names, and those that gcloud sends.
var companions = [][]string{
	{"desiredLoggingService", "desiredMonitoringService"},
	{"desiredLoggingConfig", "desiredMonitoringConfig"},
	{"desiredNodePoolId", "desiredNodePoolAutoscaling"},
	{"desiredNodePoolId", "desiredNodeVersion", "desiredImageType", "desiredImage", "desiredImageProject"},
	twoStepFields,
	{"additionalPodRangesConfig", "removedAdditionalPodRangesConfig"},
}

// poolFields are the ClusterUpdate fields that act on one pool, with their names in a pool update.
var poolFields = map[string]string{
	"desiredNodeVersion": "nodeVersion", "desiredImageType": "imageType", "desiredImage": "image",
	"desiredImageProject": "imageProject", "desiredNodePoolAutoscaling": "autoscaling",
}

// nodeRecreating are the cluster settings that reach nodes only by replacing them.
var nodeRecreating = []string{
	"addonsConfig.dnsCacheConfig.enabled", "networkPolicy.enabled",
	"shieldedNodes.enabled", "networkConfig.enableIntraNodeVisibility",
}

func clusterPlan(change mutation) plan {
	return plan{kind: "UPDATE_CLUSTER", change: func(c *cluster) error {
		before := doc.Clone(c.doc)
		err := change(c)
		if slices.ContainsFunc(nodeRecreating, func(path string) bool { return doc.Bool(before, path) != doc.Bool(c.doc, path) }) {
			c.outdated = c.poolNames()
		}
		return err
	}}
}

// sentFields returns the sorted keys that the protocol can tell from absent ones.
// Every boolean of the two update messages is optional, so false counts.
func sentFields(typeName string, body object) []string {
	nonZero := doc.Clone(body)
	types().OmitZeros(typeName, nonZero)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(body)), func(key string) bool {
		return nonZero[key] == nil && body[key] != false
	})
}

func checkEtag(request, resource object) error {
	if etag := doc.String(request, "etag"); etag != "" && etag != resource["etag"] {
		return gapi.Aborted("The etag does not match: the resource changed since it was read.")
	}
	return nil
}

func updateCluster(r *request, c *cluster) (plan, error) {
	update := doc.Child(r.body, "update")
	fields := without(sentFields("ClusterUpdate", update), []string{"etag"})
	together := func(group []string) bool { return len(without(fields, group)) == 0 }
	switch {
	case together([]string{"desiredNodePoolId"}):
		return plan{}, gapi.Invalid("Must specify a field to update.")
	case len(fields) > 1 && !slices.ContainsFunc(companions, together):
		return plan{}, gapi.Invalid("Only one update may be applied per request, but got %s.", strings.Join(fields, ", "))
	case len(fields) == 1 && together(companions[0]):
		return plan{}, gapi.Invalid("desired_logging_service and desired_monitoring_service can only be set together.")
	}
	if err := checkEtag(update, c.doc); err != nil {
		return plan{}, err
	}
	if poolFields[fields[0]] != "" || fields[0] == "desiredNodePoolId" {
		p, err := updatePoolOfCluster(c, update)
		p.members = fields
		return p, err
	}
	return planUpdate(update, fields), nil
}

func planUpdate(update object, fields []string) plan {
	p := clusterPlan(func(c *cluster) error {
		if slices.Equal(fields, twoStepFields) {
			return upgradeInTwoSteps(c, doc.String(update, fields[0]), doc.Child(update, fields[1]))
		}
		for _, field := range fields {
			apply := clusterUpdates[field]
			if apply == nil {
				return gapi.Invalid("The emulator does not implement %s.", field)
			}
			if err := apply(c, update[field]); err != nil {
				return err
			}
		}
		return nil
	})
	p.members = fields
	if fields[0] == "desiredMasterVersion" || fields[0] == "desiredEmulatedVersion" {
		p.kind = "UPGRADE_MASTER"
	}
	return p
}

func updatePoolOfCluster(c *cluster, update object) (plan, error) {
	name := doc.String(update, "desiredNodePoolId")
	if names := c.poolNames(); name == "" {
		if len(names) != 1 {
			return plan{}, gapi.Invalid("desired_node_pool_id must be specified unless the cluster has exactly one node pool.")
		}
		name = names[0]
	}
	r := &request{pool: name, body: object{}}
	for field, renamed := range poolFields {
		doc.Set(r.body, renamed, update[field])
	}
	if _, err := c.pool(name); err != nil {
		return plan{}, err
	}
	if doc.Has(r.body, "autoscaling") {
		return setPoolAutoscaling(r, c)
	}
	return updatePool(r, c)
}

// shortcut plans a :set call that does what one field of ClusterUpdate does.
func shortcut(key, field string) planner {
	return func(r *request, _ *cluster) (plan, error) {
		update := object{}
		doc.Set(update, field, r.body[key])
		if len(sentFields("ClusterUpdate", update)) == 0 {
			return plan{}, gapi.Invalid("Must specify %s.", key)
		}
		return planUpdate(update, []string{field}), nil
	}
}

func setLabels(r *request, c *cluster) (plan, error) {
	if doc.String(r.body, "labelFingerprint") != doc.String(c.doc, "labelFingerprint") {
		return plan{}, gapi.Precondition("Labels could not be set due to fingerprint mismatch.")
	}
	return clusterPlan(func(c *cluster) error { return replace("resourceLabels")(c, r.body["resourceLabels"]) }), nil
}

func setLegacyAbac(r *request, _ *cluster) (plan, error) {
	return clusterPlan(func(c *cluster) error { return replace("legacyAbac.enabled")(c, doc.Bool(r.body, "enabled")) }), nil
}

func setMaintenancePolicy(r *request, c *cluster) (plan, error) {
	current := doc.Child(c.doc, "maintenancePolicy")
	// A client may leave the version out only while there is no policy to overwrite.
	version := doc.String(r.body, "maintenancePolicy.resourceVersion")
	if version != doc.String(current, "resourceVersion") && (version != "" || len(current) > 1) {
		return plan{}, gapi.Aborted("The maintenance policy's resourceVersion does not match the current one.")
	}
	return clusterPlan(func(c *cluster) error {
		before := doc.Child(c.doc, exclusions)
		doc.Set(c.doc, "maintenancePolicy", r.body["maintenancePolicy"])
		return c.normaliseMaintenance(before)
	}), nil
}

func setNetworkPolicy(r *request, _ *cluster) (plan, error) {
	return clusterPlan(func(c *cluster) error {
		c.policyOnNodes = c.policyOnNodes || doc.Bool(c.doc, "networkPolicy.enabled")
		doc.Set(c.doc, "networkPolicy", r.body["networkPolicy"])
		return nil
	}), required(r.body, "networkPolicy")
}
