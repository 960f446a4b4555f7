package gke

import (
	"cmp"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// telemetry is logging or monitoring, each set by an older service name or a newer config.
type telemetry struct {
	name       string
	components []string
	// leftWhenOff is what an update to "none" leaves enabled.
	leftWhenOff []string
}

var (
	logging    = telemetry{name: "logging", components: []string{"SYSTEM_COMPONENTS", "WORKLOADS"}}
	monitoring = telemetry{
		name: "monitoring",
		components: []string{
			"SYSTEM_COMPONENTS", "STORAGE", "HPA", "POD", "DAEMONSET", "DEPLOYMENT",
			"STATEFULSET", "CADVISOR", "KUBELET", "DCGM", "JOBSET",
		},
		leftWhenOff: []string{"APISERVER", "SCHEDULER", "CONTROLLER_MANAGER"},
	}
)

func (t telemetry) service() string { return t.name + ".googleapis.com/kubernetes" }

func (t telemetry) componentConfig() string { return t.name + "Config.componentConfig" }

func (c *cluster) buildTelemetry() error {
	byService := doc.Has(c.doc, "loggingService") || doc.Has(c.doc, "monitoringService")
	byConfig := doc.Has(c.doc, logging.componentConfig()) || doc.Has(c.doc, monitoring.componentConfig())
	if byService && byConfig {
		return gapi.Invalid("Cannot specify logging_config or monitoring_config together with logging_service or monitoring_service.")
	}
	for _, t := range []telemetry{logging, monitoring} {
		if doc.Has(c.doc, t.componentConfig()) {
			t.deriveService(c)
			continue
		}
		t.leftWhenOff = nil
		if err := t.setService(c, cmp.Or(doc.String(c.doc, t.name+"Service"), t.service())); err != nil {
			return err
		}
	}
	return nil
}

func (t telemetry) setService(c *cluster, value any) error {
	components := t.components
	switch value {
	case t.service():
		if c.doc[t.name+"Service"] == value && doc.Has(c.doc, t.componentConfig()) {
			return nil
		}
	case "none":
		components = t.leftWhenOff
	case t.name + ".googleapis.com":
		return gapi.Invalid("Legacy %s is not supported in this version: use %s.", t.name, t.service())
	default:
		return gapi.Invalid("Unknown %s service %q.", t.name, value)
	}
	c.doc[t.name+"Service"] = value
	doc.Set(c.doc, t.componentConfig(), object{"enableComponents": components})
	return nil
}

func (t telemetry) setConfig(c *cluster, value any) error {
	setMembers(doc.Ensure(c.doc, t.name+"Config"), value)
	if doc.Has(asObject(value), "componentConfig") {
		t.deriveService(c)
	}
	return nil
}

func (t telemetry) deriveService(c *cluster) {
	c.doc[t.name+"Service"] = t.service()
	if len(doc.List[string](c.doc, t.componentConfig()+".enableComponents")) == 0 {
		c.doc[t.name+"Service"] = "none"
	}
}
