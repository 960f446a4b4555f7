package ack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// liveOptions returns the values that a cluster reports under other names, or that an older one has only in its parameters or meta_data.
func liveOptions(cluster jsondoc.Object) jsondoc.Object {
	public, _ := endpoints(cluster)
	live := jsondoc.Object{"vpcid": cluster["vpc_id"], "kubernetes_version": bareVersion(cluster["current_version"]), "endpoint_public_access": public != ""}
	meta := jsondoc.AsObject(jsondoc.ParseOrNil([]byte(jsondoc.GetAs[string](cluster, "meta_data"))))
	for name, fallback := range (jsondoc.Object{
		"service_cidr":   jsondoc.Get(cluster, "parameters.ServiceCIDR"),
		"container_cidr": jsondoc.Get(cluster, "parameters.ContainerCIDR"),
		"proxy_mode":     jsondoc.Get(cluster, "parameters.ProxyMode"),
		"node_cidr_mask": jsondoc.Get(meta, "Capabilities.NodeCIDRMask"),
		"rrsa_config":    meta["RRSAConfig"],
		"extra_sans":     meta["ExtraCertSAN"],
	}) {
		if jsondoc.IsZero(cluster[name]) && !jsondoc.IsZero(fallback) {
			live[name] = fallback
		}
	}
	if jsondoc.IsZero(cluster["cluster_spec"]) && cluster["cluster_type"] == managedType {
		live["cluster_spec"] = basicSpec
	}
	if meta != nil && cluster["extra_sans"] == nil && live["extra_sans"] == nil {
		live["extra_sans"] = []any{}
	}
	if capabilities := jsondoc.AsObject(meta["Capabilities"]); capabilities != nil {
		live["encryption_provider_key"] = lo.Ternary(capabilities["DisableEncryption"] == true, "", jsondoc.Text(capabilities["EncryptionKMSKeyId"]))
	}
	if project, reported := meta["AuditProjectName"].(string); reported {
		live["audit_log_config"] = jsondoc.Object{"enabled": project != "", "sls_project_name": project}
	}
	if logs := jsondoc.AsObject(meta["ControlPlaneLogConfig"]); logs != nil {
		live["controlplane_log_components"] = append([]any{}, jsondoc.AsList(logs["components"])...)
		live["controlplane_log_project"], live["controlplane_log_ttl"] = jsondoc.Text(logs["log_project"]), jsondoc.Text(logs["log_ttl"])
	}
	return live
}

// changeableElsewhere are the options of a creation that the console can change later, and this module cannot.
var changeableElsewhere = []string{
	"audit_log_config", "controlplane_log_components", "controlplane_log_project", "controlplane_log_ttl", "encryption_provider_key", "extra_sans",
}

// skipUnreported warns of the options that the reply gives nothing to compare with, and takes the fixed ones out of desired.
func (c *cluster) skipUnreported(desired, live jsondoc.Object) {
	for _, f := range Cluster.Fields().Fields {
		switch {
		case jsondoc.IsZero(desired[f.Name]):
		case f.Mode == schema.Immutable && jsondoc.IsZero(live[f.Name]):
			c.warn(fmt.Sprintf("%s is not checked, because ACK does not report it for this cluster", f.Option))
			delete(desired, f.Name)
		case slices.Contains(changeableElsewhere, f.Name) && live[f.Name] == nil && !c.creating:
			c.warn(f.Option + " is not checked or applied on an existing cluster; change it in the console, and give it under init_provider to end this warning")
		}
	}
}

// warnOfAddons warns where the option addons, which is used only at creation, differs from the cluster.
func (c *cluster) warnOfAddons(ctx context.Context, addons []any) error {
	if c.addonsChecked {
		return nil
	}
	for _, requested := range addons {
		name := jsondoc.GetAs[string](requested, "name")
		live, err := c.addonInstance(ctx, cmp.Or(map[string]string{flannel: runningFlannel}[name], name))
		if err != nil && cloud.KindOf(err) != cloud.NotFound {
			return fmt.Errorf("read the add-on %s: %w", name, err)
		}
		disabled, version := jsondoc.GetAs[bool](requested, "disabled"), jsondoc.GetAs[string](requested, "version")
		differs := disabled == (live != nil)
		if live != nil {
			differs = differs || !jsondoc.IsSubset(jsondoc.GetAs[jsondoc.Object](requested, "config"), configOf(live)) || version != "" && compareVersions(live["version"], version) < 0
		}
		// Flannel's name on a running cluster is not documented, so its absence proves nothing.
		if differs && (live != nil || name != flannel) {
			c.warn(fmt.Sprintf("addons counts at creation only, and %s differs from it; change that with ali_cs_cluster_addons", name))
		}
	}
	c.addonsChecked = true
	return nil
}

// warnOfPools warns where the pools differ from the option nodepools, or trail a control plane that has reached the task's version.
func (c *cluster) warnOfPools(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) error {
	requested, minimum := jsondoc.Objects(desired["nodepools"]), jsondoc.Text(desired["kubernetes_version"])
	running := bareVersion(observed.Object["current_version"])
	versioned := minimum != "" && !c.creating && mayHaveNodes(observed.Object)
	if c.poolsChecked || observed.Phase.Changing() || len(requested) == 0 && !versioned || versioned && !semver.AtLeast(running, minimum) {
		return nil
	}
	pools, err := c.poolsNamed(ctx, "")
	if err != nil {
		err = c.skipCheck(ctx, "the cluster's pools", err)
		c.poolsChecked = err == nil
		return err
	}
	c.poolsChecked = true
	for _, entry := range requested {
		c.compareNestedPool(entry, pools)
	}
	for _, live := range pools {
		name, version := jsondoc.Get(live, "nodepool_info.name"), kubeletVersion(live)
		switch {
		case !versioned || nodeCount(live) == 0:
		case version == "" && c.upgradeTarget != "":
			c.warn(fmt.Sprintf("ACK does not report the version of the pool %s, whose nodes may trail the control plane's %s; check them in the console", name, running))
		case version != "" && trails(version, running):
			c.warn(fmt.Sprintf("the nodes of the pool %s run %s, behind the control plane's %s; this module cannot upgrade them alone, so do that in the console",
				name, version, running))
		}
	}
	return nil
}

func (c *cluster) compareNestedPool(entry jsondoc.Object, pools []jsondoc.Object) {
	name := jsondoc.GetAs[string](entry, "nodepool_info.name")
	differences := []string{"it does not exist"}
	if live := jsondoc.Find(pools, "nodepool_info.name", name); live != nil {
		if failed := failedNodes(live); failed != "" {
			c.warn(fmt.Sprintf("in the pool %s, %s", name, failed))
		}
		entry, live = jsondoc.Clone(entry), withSize(live)
		dropIneffective(entry, live)
		changes := schema.Differ{KeepLabels: true}.Diff(NodePool.Fields(), entry, live)
		differences = lo.Map(changes, func(change schema.Change, _ int) string { return change.String() })
	}
	if len(differences) > 0 {
		c.warn(fmt.Sprintf("nodepools counts at creation only, so this is not applied to the pool %s: %s. ali_cs_node_pool would apply it", name, strings.Join(differences, "; ")))
	}
}
