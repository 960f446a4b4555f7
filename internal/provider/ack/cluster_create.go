package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// notInNestedPools are the pool's fields that the pools of a new cluster cannot have.
var notInNestedPools = []string{
	"kubernetes_config.pre_user_data", "kubernetes_config.unschedulable", "scaling_group.security_hardening_os", "scaling_group.soc_enabled",
	"management.auto_repair_policy.approval_required", "management.auto_vul_fix_policy.exclude_packages",
	"auto_mode", "management.auto_repair_policy.auto_repair_policy_id",
	"management.auto_upgrade_policy.auto_upgrade_os", "management.auto_upgrade_policy.auto_upgrade_runtime",
	"node_config.containerd_config", "node_config.node_os_config", "scaling_group.enable_high_density_mode", "scaling_group.system_disk_snapshot_policy_id",
}

func (c *cluster) PlanCreate(ctx context.Context, desired, body jsondoc.Object) ([]reconcile.Step, error) {
	if !c.byName {
		return nil, errors.New("it does not exist, and ACK chooses ids itself; to create a cluster, give name without cluster_id")
	}
	c.creating = true
	dropAutomatic(Cluster.Fields(), body)
	if !jsondoc.IsZero(desired[addressPath]) {
		delete(body, publicPath) // a creation would make an address of its own
	}
	body["name"], body["region_id"] = c.name, c.Region
	body["cluster_type"] = cmp.Or(jsondoc.GetAs[string](body, "cluster_type"), managedType)
	errs := []error{checkNewName("name", c.name), checkRanges(body), checkAutoMode(body), checkClusterValues(body, nil), checkClusterTags(jsondoc.Objects(body["tags"]), nil)}
	for i, nested := range jsondoc.Objects(body["nodepools"]) {
		errs = append(errs, c.prepareNestedPool(fmt.Sprintf("nodepools[%d].", i), nested))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	if err := c.resolveCreationVersion(ctx, body); err != nil {
		return nil, err
	}
	if err := c.checkFirstAddons(ctx, body); err != nil {
		return nil, err
	}
	preview := jsondoc.Clone(body)
	for _, addon := range jsondoc.Objects(body["addons"]) {
		if addon["config"] != nil {
			addon["config"] = jsondoc.Format(addon["config"])
		}
	}
	create := c.nameRefusal.guard(c.start(alibaba.CreateCluster.Request(body)))
	return []reconcile.Step{{ID: "create", Name: "create", Preview: preview, ReadLag: readLag, Start: create}}, nil
}

// dropAutomatic takes out of a creation's body the empty values that leave the choice to ACK.
func dropAutomatic(f *schema.Field, value any) {
	for _, block := range append(jsondoc.Objects(value), jsondoc.AsObject(value)) {
		for _, member := range f.Item().Fields {
			if member.ZeroIsAuto && jsondoc.IsZero(block[member.Name]) {
				delete(block, member.Name)
			} else if block[member.Name] != nil {
				dropAutomatic(member, block[member.Name])
			}
		}
	}
}

func checkAutoMode(body jsondoc.Object) error {
	if jsondoc.Get(body, autoModePath) == true && !isProSpec(jsondoc.Text(body["cluster_spec"])) {
		return schema.OptionErrorf("cluster_spec", "must be a Pro one, such as %s, for auto_mode", firstPro)
	}
	return nil
}

func checkRanges(body jsondoc.Object) error {
	// A range that is not given overlaps nothing.
	pods, _ := netip.ParsePrefix(jsondoc.Text(body["container_cidr"]))
	services, _ := netip.ParsePrefix(jsondoc.Text(body["service_cidr"]))
	if pods.Overlaps(services) {
		return schema.OptionErrorf("container_cidr", "%s overlaps service_cidr, which is %s", pods, services)
	}
	return nil
}

func (c *cluster) prepareNestedPool(prefix string, body jsondoc.Object) error {
	name := jsondoc.GetAs[string](body, poolNamePath)
	errs := []error{checkNewName(poolNamePath, name)}
	if name == "" {
		errs = append(errs, schema.OptionErrorf(poolNamePath, "is required to create a pool"))
	}
	for _, path := range notInNestedPools {
		if !jsondoc.IsZero(jsondoc.Get(body, path)) {
			errs = append(errs, schema.OptionErrorf(path, "cannot be given to a pool that is created with its cluster; create this one with ali_cs_node_pool"))
		}
		jsondoc.Remove(body, path)
	}
	if !jsondoc.IsZero(jsondoc.Get(body, passwordPath)) && !jsondoc.IsZero(jsondoc.Get(body, "scaling_group.key_pair")) {
		errs = append(errs, schema.OptionErrorf(passwordPath, "cannot be given together with key_pair"))
	}
	for _, note := range dropIneffective(body, nil) {
		c.warn(prefix + note)
	}
	return schema.Below(prefix, errors.Join(append(errs, prepareNewPool(body))...))
}

// nameRefusal is ACK's answer that a new cluster's name is taken.
type nameRefusal struct {
	err   error
	looks int
}

// guard does not send a creation again once its name was refused. Another run may have just made the cluster in this region,
// so that is looked for a few times before the refusal stands.
func (n *nameRefusal) guard(create reconcile.StartFunc) reconcile.StartFunc {
	const looks = 5
	return func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		if n.err == nil {
			operation, err := create(ctx, requestID)
			if !strings.HasSuffix(alibaba.CodeOf(err), alibaba.NameTaken) {
				return operation, err
			}
			n.err = err
		}
		if n.looks++; n.looks > looks {
			return nil, n.err
		}
		return nil, &cloud.Error{Kind: cloud.Busy, Message: "the name is taken, and no cluster in this region shows it yet"}
	}
}
