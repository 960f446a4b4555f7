package ack

import (
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

func (s *Service) modifyCluster(r *request) (any, error) {
	c, token := r.cluster, doc.String(r.body, "client_token")
	if reply := c.replies[token]; reply != nil && token != "" {
		return reply, nil
	}
	delete(r.body, "client_token")
	if err := firstError(c.idle(), s.checkModify(c, r.body)); err != nil {
		return nil, err
	}
	apply := func() error {
		before := doc.Clone(c.doc)
		s.applyModify(c, r.body)
		s.judgeCluster(c, before)
		return nil
	}
	if fault := r.OperationFault(); fault.Kind != "" || needsTask(r.body) {
		c.replies[token] = s.startWithFault(r, &task{kind: "cluster_modify", clusterState: "updating", apply: apply}, fault)
		return c.replies[token], nil
	}
	c.replies[token] = taskReply(r, "")
	return c.replies[token], apply()
}

// needsTask is false for changes that touch only ACK's own records.
func needsTask(body object) bool {
	for field := range body {
		if field != "cluster_name" && field != "deletion_protection" {
			return true
		}
	}
	return false
}

func (s *Service) checkModify(c *cluster, body object) error {
	if len(body) == 0 {
		return aliapi.Invalid("The request changes nothing.")
	}
	if name, ok := body["cluster_name"].(string); ok {
		if s.nameTaken(name, c) {
			return refuse("ErrorClusterNameAlreadyExist", "Another cluster is named %s.", name)
		}
		if err := checkName(name); err != nil {
			return err
		}
	}
	if doc.Has(body, "cluster_spec") && c.basic() {
		return aliapi.Invalid("cluster_spec changes only between Pro tiers. Migrate a Basic cluster first.")
	}
	if body["enable_rrsa"] == false && c.rrsa() && s.quirks.KeepRRSA {
		return aliapi.Invalid("RRSA cannot be turned off.")
	}
	return firstError(
		oneOf(body, "cluster_spec", proSpecs...), atMost(body, "vswitch_ids", 5),
		oneOf(body, "api_server_custom_cert_sans.action", "overwrite", "append"), checkSettings(body),
	)
}

func (s *Service) applyModify(c *cluster, body object) {
	balancers := doc.List[object](c.doc, loadBalancers)
	for field, value := range project(clusterModel, body) {
		if value != "" {
			c.doc[field] = value
		}
	}
	if name, ok := body["cluster_name"]; ok {
		c.doc["name"] = name
	}
	if enabled, ok := body["enable_rrsa"].(bool); ok {
		c.setRRSA(enabled)
	}
	if sans := doc.Child(body, "api_server_custom_cert_sans"); sans != nil {
		names := doc.List[string](sans, "subject_alternative_names")
		if sans["action"] == "append" {
			names = append(c.sans(), names...)
		}
		c.setSANs(names)
	}
	if doc.Has(body, "control_plane_endpoints_config") {
		s.settleEndpoints(c, balancers)
	}
	if public, ok := body["api_server_eip"].(bool); ok {
		s.setEndpoints(c, public)
	}
	c.keepUnreported(body)
	settleCluster(c.doc)
}

func (s *Service) migrateCluster(r *request) (any, error) {
	c := r.cluster
	if err := c.idle(); err != nil {
		return nil, err
	}
	if !c.basic() {
		return nil, aliapi.Invalid("Only a Basic cluster can be migrated.")
	}
	return s.start(r, &task{kind: "cluster_migrate", clusterState: "migrating", apply: func() error {
		c.doc["cluster_spec"] = proSpecs[0]
		return nil
	}}), nil
}

func (s *Service) upgradeCluster(r *request) (any, error) {
	c, version := r.cluster, doc.String(r.body, "next_version")
	if err := firstError(c.idle(), required(r.body, "next_version")); err != nil {
		return nil, err
	}
	if targets := upgradeTargets(c.version()); !slices.Contains(targets, version) {
		return nil, aliapi.Invalid("%s cannot be upgraded to %s, only to one of %v.", c.version(), version, targets)
	}
	return s.startWithFault(r, &task{kind: "cluster_upgrade", clusterState: "upgrading", apply: func() error {
		c.doc["current_version"] = version
		if !doc.Bool(r.body, "master_only") && !s.quirks.NodesStayBehind {
			for _, p := range c.pools {
				kubelet(p.doc)["version"] = version
				wanted := setup{versionKey: version}
				s.upgradeNodes(c, p, behind(p.nodes, wanted), wanted, r.Action)
			}
		}
		return nil
	}}, s.upgradeFault(r, nil, true)), nil
}
