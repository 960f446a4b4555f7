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
	if meta != nil {
		key := lo.Ternary(jsondoc.Get(meta, "Capabilities.DisableEncryption") == true, "", jsondoc.GetAs[string](meta, "Capabilities.EncryptionKMSKeyId"))
		live[keyPath], live[unencryptedPath] = key, key == ""
	}
	return live
}

// fromMetadata are the changeable options that a cluster without meta_data does not report.
var fromMetadata = []string{keyPath, unencryptedPath, "extra_sans"}

// skipUnreported takes the options that the reply gives nothing to compare with out of desired, with a warning.
func (c *cluster) skipUnreported(desired, live jsondoc.Object) {
	for _, f := range Cluster.Fields().Fields {
		if f.Mode == schema.Immutable && f.Kind != schema.Block && jsondoc.IsZero(live[f.Name]) || slices.Contains(fromMetadata, f.Name) && live[f.Name] == nil {
			if !jsondoc.IsZero(desired[f.Name]) {
				c.warn(fmt.Sprintf("%s is not checked, because ACK does not report it for this cluster", f.Option))
			}
			delete(desired, f.Name)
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

// warnOfNestedPools warns where the pools differ from the option nodepools, which is used only at creation.
func (c *cluster) warnOfNestedPools(ctx context.Context, requested []jsondoc.Object, observed reconcile.Observation) error {
	if c.poolsChecked || observed.Phase.Changing() || len(requested) == 0 {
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
	return nil
}

func (c *cluster) compareNestedPool(entry jsondoc.Object, pools []jsondoc.Object) {
	name := jsondoc.GetAs[string](entry, poolNamePath)
	differences := []string{"it does not exist"}
	if live := jsondoc.Find(pools, poolNamePath, name); live != nil {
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
