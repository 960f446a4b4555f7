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
		s.applyModify(c, r.body)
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
	if doc.Has(body, "cluster_spec") && c.doc["cluster_spec"] == basicSpec {
		return aliapi.Invalid("cluster_spec changes only between Pro tiers. Migrate a Basic cluster first.")
	}
	return firstError(oneOf(body, "cluster_spec", proSpecs...), atMost(body, "vswitch_ids", 5))
}

func (s *Service) applyModify(c *cluster, body object) {
	for field, value := range project(clusterModel, body) {
		if value != "" {
			c.doc[field] = value
		}
	}
	for field, path := range map[string]string{"cluster_name": "name", "enable_rrsa": "rrsa_config.enabled"} {
		if doc.Has(body, field) {
			doc.Set(c.doc, path, body[field])
		}
	}
	if public, ok := body["api_server_eip"].(bool); ok {
		s.setEndpoints(c, public)
	}
	settleCluster(c.doc)
}

func (s *Service) migrateCluster(r *request) (any, error) {
	c := r.cluster
	if err := c.idle(); err != nil {
		return nil, err
	}
	if c.doc["cluster_spec"] != basicSpec {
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
	return s.start(r, &task{kind: "cluster_upgrade", clusterState: "upgrading", apply: func() error {
		c.doc["current_version"] = version
		if !doc.Bool(r.body, "master_only") {
			for _, p := range c.pools {
				kubelet(p.doc)["version"] = version
			}
		}
		return nil
	}}), nil
}
