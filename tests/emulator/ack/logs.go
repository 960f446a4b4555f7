package ack

import (
	"cmp"
	"strconv"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/aliauth"
	"cloudkube/clusters/tests/emulator/doc"
)

func (c *cluster) initLogs(body object) {
	c.setAudit(doc.Bool(body, "audit_log_config.enabled"), doc.String(body, "audit_log_config.sls_project_name"))
	c.setControlPlaneLog(doc.List[string](body, "controlplane_log_components"),
		doc.String(body, "controlplane_log_project"), doc.String(body, "controlplane_log_ttl"))
}

func (c *cluster) logProject(given string) string { return cmp.Or(given, "k8s-log-"+c.id) }

func (c *cluster) setAudit(enabled bool, project string) {
	c.audit = object{"audit_enabled": enabled, "sls_project_name": ""}
	if enabled {
		c.audit["sls_project_name"] = c.logProject(project)
	}
}

func (c *cluster) setControlPlaneLog(components []string, project, days string) {
	c.controlPlaneLog = object{"aliuid": aliauth.Account, "components": []string{}, "log_project": "", "log_ttl": ""}
	if len(components) > 0 {
		doc.Patch(c.controlPlaneLog, object{"components": components, "log_project": c.logProject(project), "log_ttl": cmp.Or(days, "30")})
		c.ensureResource("SLS_ControlPlane", "system")
	}
}

func getAudit(r *request) (any, error) { return r.cluster.audit, nil }

func getControlPlaneLog(r *request) (any, error) { return r.cluster.controlPlaneLog, nil }

// Logs returns what the calls that read a cluster's audit log and control plane logs would, or nil.
func (s *Service) Logs(id string) doc.Object {
	if c := s.find(id); c != nil {
		return doc.Clone(object{"audit": c.audit, "control_plane": c.controlPlaneLog})
	}
	return nil
}

func (s *Service) updateAudit(r *request) (any, error) {
	if err := r.cluster.idle(); err != nil {
		return nil, err
	}
	return s.start(r, &task{kind: "cluster_audit_update", clusterState: "updating", apply: func() error {
		r.cluster.setAudit(!doc.Bool(r.body, "disable"), doc.String(r.body, "sls_project_name"))
		return nil
	}}), nil
}

func checkRetention(body object, path string) error {
	days := doc.String(body, path)
	if n, _ := strconv.Atoi(days); days != "" && (n < 1 || n > 3000) {
		return aliapi.Invalid("%s must be from 1 to 3000.", path)
	}
	return nil
}

func (s *Service) updateControlPlaneLog(r *request) (any, error) {
	if err := firstError(r.cluster.idle(), checkRetention(r.body, "log_ttl")); err != nil {
		return nil, err
	}
	return s.start(r, &task{kind: "cluster_log_update", clusterState: "updating", apply: func() error {
		r.cluster.setControlPlaneLog(doc.List[string](r.body, "components"), doc.String(r.body, "log_project"), doc.String(r.body, "log_ttl"))
		return nil
	}}), nil
}
