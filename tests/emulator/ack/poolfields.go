package ack

import (
	"cmp"
	"fmt"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	maxNodes         = 2000
	scalingType      = "auto_scaling.type"
	minInstances     = "auto_scaling.min_instances"
	maxInstances     = "auto_scaling.max_instances"
	loginPassword    = "scaling_group.login_password"
	instanceTypes    = "scaling_group.instance_types"
	instancePatterns = "scaling_group.instance_patterns"
	taints           = "kubernetes_config.taints"
)

func (c *cluster) newPool(body object, now time.Time) (*pool, error) {
	if err := c.settleAutoPool(body); err != nil {
		return nil, err
	}
	p := &pool{id: "np" + aliapi.Hex(32), clusterID: c.id, doc: project(poolModel, body)}
	doc.Default(p.doc, object{
		"nodepool_info.nodepool_id": p.id, "nodepool_info.type": "ess", "nodepool_info.is_default": false,
		"nodepool_info.region_id": c.doc["region_id"], "nodepool_info.resource_group_id": c.doc["resource_group_id"],
		"nodepool_info.created": timestamp(now), "nodepool_info.updated": timestamp(now),

		"scaling_group.scaling_group_id": "asg-" + aliapi.Hex(20),
		"scaling_group.image_type":       "AliyunLinux3", "scaling_group.image_id": images[0].id,
		"scaling_group.platform": "AliyunLinux", "scaling_group.system_disk_category": "cloud_efficiency",
		"scaling_group.system_disk_size": defaultDiskSize, "scaling_group.data_disks": []any{}, "scaling_group.tags": []any{},
		"scaling_group.spot_strategy": "NoSpot", "scaling_group.multi_az_policy": "PRIORITY", "scaling_group.scaling_policy": "release",
		"scaling_group.security_group_ids": []any{c.doc["security_group_id"]}, "scaling_group.key_pair": "",
		"scaling_group.ram_role_name": c.doc["worker_ram_role_name"], "scaling_group.login_as_non_root": false,
		"scaling_group.soc_enabled": false, "scaling_group.security_hardening_os": false, "scaling_group.auto_renew": false,

		"kubernetes_config.runtime": "containerd", "kubernetes_config.runtime_version": runtimeVersions[0],
		"kubernetes_config.cpu_policy": "none", "kubernetes_config.cms_enabled": false, "kubernetes_config.unschedulable": false,
		"kubernetes_config.labels": []any{}, taints: []any{}, "kubernetes_config.user_data": "",

		autoscaled: false, scalingType: "cpu", minInstances: 0, maxInstances: 0,
		"status.state": "active",
	})
	doc.Default(kubelet(p.doc), object{"version": c.version()})
	for _, component := range doc.List[object](p.doc, "node_components") {
		if doc.Has(component, "config") {
			component["config_revision"] = "1"
		}
	}
	if doc.Bool(body, autoscaled) && doc.Int(body, desiredSize) > 0 {
		return nil, sizeConflict()
	}
	if doc.Has(body, "count") {
		doc.Default(p.doc, object{desiredSize: body["count"]})
	}
	if doc.Has(body, scalingType) && !doc.Bool(body, autoscaled) {
		doc.Set(p.doc, scalingType, "")
	}
	p.password = doc.String(body, loginPassword)
	if err := c.settlePool(p.doc, body); err != nil {
		return nil, err
	}
	resize(p.doc, p.allowedSize(p.doc, doc.Int(p.doc, desiredSize)))
	countNodes(p.doc, doc.Int(p.doc, totalNodes))
	return p, nil
}

// settlePool checks a pool that a request made or changed, and adds what follows from its fields.
func (c *cluster) settlePool(document, body object) error {
	if err := c.checkPool(document, body); err != nil {
		return err
	}
	doc.Delete(document, loginPassword) // The reply's model has it, but never in clear.
	for _, taint := range doc.List[object](document, taints) {
		doc.Default(taint, object{"effect": "NoSchedule", "value": ""})
	}
	for _, disk := range doc.List[object](document, "scaling_group.data_disks") {
		doc.Default(disk, object{"category": "cloud_efficiency", "size": defaultDiskSize, "encrypted": "false"})
	}
	managed := doc.Bool(document, "management.enable")
	doc.Default(document, object{
		"management.enable": false, "management.auto_repair": managed, "management.auto_upgrade": managed, "management.auto_vul_fix": managed,
	})
	settleImage(document, doc.String(body, imageID), doc.String(body, imageType))
	dropIdleFields(document)
	addPoolLabels(document)
	c.addPoolTags(document)
	return nil
}

// dropIdleFields forgets the settings that mean nothing beside the others.
func dropIdleFields(document object) {
	group := doc.Child(document, "scaling_group")
	if group["instance_charge_type"] != "PrePaid" {
		doc.Patch(group, object{"period": nil, "period_unit": nil, "auto_renew": false, "auto_renew_period": nil})
	}
	if !systemDiskMayBe(group, "cloud_essd") {
		delete(group, "system_disk_performance_level")
	}
	if !systemDiskMayBe(group, autoDisk) {
		doc.Patch(group, object{"system_disk_provisioned_iops": nil, "system_disk_bursting_enabled": nil})
	}
	if !doc.Bool(document, autoscaled) {
		group["scaling_policy"] = "release"
	}
}

// instanceType is a pool's first type, or else one with the family and the cores of its first pattern.
func instanceType(document object) string {
	patterns := doc.List[object](document, instancePatterns)
	if first := cmp.Or(doc.List[string](document, instanceTypes)...); first != "" || len(patterns) == 0 {
		return first
	}
	family := cmp.Or(cmp.Or(doc.List[string](patterns[0], "instance_type_families")...), "ecs.g7")
	switch cores := cmp.Or(doc.Int(patterns[0], "cores"), doc.Int(patterns[0], "min_cpu_cores")); {
	case cores <= 2:
		return family + ".large"
	case cores <= 4:
		return family + ".xlarge"
	default:
		return fmt.Sprintf("%s.%dxlarge", family, (cores+3)/4)
	}
}

func sizeConflict() error {
	return aliapi.Invalid("The size of a node pool cannot be set while auto_scaling is enabled.")
}

// allowedSize returns the size that autoscaling, if it is on, brings a pool to. Its limits leave out attached nodes.
func (p *pool) allowedSize(document object, size int) int {
	if !doc.Bool(document, autoscaled) {
		return size
	}
	attached := len(only(p.nodes, func(n *node) bool { return n.attached }))
	return attached + min(max(size-attached, doc.Int(document, minInstances)), doc.Int(document, maxInstances))
}

// resize gives no desired size to a pool that has none.
func resize(document object, size int) {
	if doc.Has(document, desiredSize) {
		doc.Set(document, desiredSize, size)
	}
	doc.Set(document, totalNodes, size)
}

func countNodes(document object, nodes int) {
	doc.Patch(doc.Ensure(document, "status"), object{
		"total_nodes": nodes, "healthy_nodes": nodes, "serving_nodes": nodes,
		"initial_nodes": 0, "failed_nodes": 0, "offline_nodes": 0, "removing_nodes": 0,
	})
}

// kubelet returns the node component that tells a pool's version, and adds it if it is missing.
func kubelet(document object) object {
	for _, component := range doc.List[object](document, "node_components") {
		if component["name"] == "kubelet" {
			return component
		}
	}
	component := object{"name": "kubelet"}
	document["node_components"] = append(doc.List[any](document, "node_components"), component)
	return component
}
