package ack

import (
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

// resource is something in another cloud service that a cluster uses.
type resource struct {
	// kind is a key of resourceTypes.
	kind, id string
	// creator is user, system or addon.
	creator string
}

var (
	resourceTypes = map[string]string{
		"VPC": "ALIYUN::ECS::VPC", "SecurityGroup": "ALIYUN::ECS::SecurityGroup", "NatGateway": "ALIYUN::VPC::NatGateway",
		"SLB": "ALIYUN::SLB::LoadBalancer", "ALB": "ALIYUN::ALB::LoadBalancer",
		"SLS_Data": "ALIYUN::SLS::Project", "SLS_ControlPlane": "ALIYUN::SLS::Project", "PrivateZone": "ALIYUN::PVTZ::Zone",
	}
	keptByDefault = []string{"ALB", "SLS_Data", "SLS_ControlPlane", "PrivateZone"}
	deleteOptions = append([]string{"SLB"}, keptByDefault...)
)

func (c *cluster) addResources(body object) {
	creator := func(field string) string {
		if doc.String(body, field) != "" {
			return "user"
		}
		return "system"
	}
	c.resources = []resource{
		{"VPC", doc.String(c.doc, "vpc_id"), creator("vpcid")},
		{"SecurityGroup", doc.String(c.doc, "security_group_id"), creator("security_group_id")},
	}
	c.ensureResource("SLB", "system")
	if doc.Bool(body, "snat_entry") {
		c.ensureResource("NatGateway", "system")
	}
	if slices.Contains(doc.List[string](body, "service_discovery_types"), "PrivateZone") {
		c.ensureResource("PrivateZone", "system")
	}
}

func (c *cluster) ensureResource(kind, creator string) {
	prefixes := map[string]string{"SLB": "lb-", "ALB": "alb-", "NatGateway": "ngw-", "SLS_Data": "k8s-log-", "SLS_ControlPlane": "k8s-log-"}
	if !slices.ContainsFunc(c.resources, func(r resource) bool { return r.kind == kind }) {
		c.resources = append(c.resources, resource{kind, prefixes[kind] + aliapi.Hex(20), creator})
	}
}

func listResources(r *request) (any, error) {
	views := []object{}
	for _, res := range r.cluster.resources {
		if res.creator == "addon" && !r.flag("with_addon_resources") {
			continue
		}
		own, optional := res.creator != "user", slices.Contains(deleteOptions, res.kind)
		view := object{
			"cluster_id": r.cluster.id, "created": r.cluster.doc["created"], "state": "CREATE_COMPLETE",
			"instance_id": res.id, "resource_type": resourceTypes[res.kind], "creator_type": res.creator, "auto_create": 0,
			"delete_behavior": object{"delete_by_default": own && !slices.Contains(keptByDefault, res.kind), "changeable": optional},
		}
		if own {
			view["auto_create"] = 1
		}
		if optional {
			view["extra_info"] = object{"type": res.kind}
		}
		views = append(views, view)
	}
	return views, nil
}

func (s *Service) deleteCluster(r *request) (any, error) {
	c := r.cluster
	kept, err := keptResources(r)
	if err != nil {
		return nil, err
	}
	if slices.Contains(busyStates, c.state()) {
		return nil, c.idle()
	}
	if doc.Bool(c.doc, "deletion_protection") {
		return nil, refuse("ErrorClusterDeletionProtection", "Cluster %s has deletion protection on.", c.id)
	}
	if s.quirks.DependencyRefusals != 0 {
		s.quirks.DependencyRefusals = max(s.quirks.DependencyRefusals-1, -1)
		return nil, refuse("DependencyViolation.Resource", "Load balancers or network interfaces of cluster %s are still attached.", c.id)
	}
	return s.start(r, &task{
		kind: "cluster_delete", clusterState: "deleting",
		apply: func() error {
			for _, p := range c.pools {
				s.dropNodes(c, p, p.nodes, removal{cause: r.Action, release: true})
			}
			if slices.ContainsFunc(s.removed[c.id], func(n RemovedNode) bool { return !n.Released }) {
				kept = append(kept, "ECS")
			}
			slices.Sort(kept)
			s.leftovers[c.id] = kept
			return s.remove(c)
		},
		abandon: func(failed bool) {
			if failed {
				c.doc["state"] = "delete_failed"
			}
		},
	}), nil
}

// keptResources returns the kinds that ACK made and that a delete request spares.
func keptResources(r *request) ([]string, error) {
	options, optionsErr := queryList[object](r, "delete_options")
	ids, idsErr := queryList[string](r, "retain_resources")
	if err := firstError(optionsErr, idsErr); err != nil {
		return nil, err
	}
	retain := map[string]bool{"SLB": r.flag("keep_slb")}
	for _, kind := range keptByDefault {
		retain[kind] = true
	}
	for _, option := range options {
		if err := firstError(
			required(option, "resource_type", "delete_mode"),
			oneOf(option, "resource_type", deleteOptions...), oneOf(option, "delete_mode", "delete", "retain"),
		); err != nil {
			return nil, err
		}
		retain[doc.String(option, "resource_type")] = option["delete_mode"] == "retain"
	}
	var kept []string
	for _, res := range r.cluster.resources {
		if res.creator != "user" && (r.flag("retain_all_resources") || retain[res.kind] || slices.Contains(ids, res.id)) {
			kept = append(kept, res.kind)
		}
	}
	return kept, nil
}
