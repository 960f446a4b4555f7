package ack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	auditPath      = "audit_log_config"
	componentsPath = "controlplane_log_components"
	logProjectPath = "controlplane_log_project"
	logDaysPath    = "controlplane_log_ttl"
)

// logSettings are the options that a call of their own reads.
var logSettings = []struct {
	options []string
	read    alibaba.Action
	values  func(reply jsondoc.Object) jsondoc.Object
}{
	{[]string{auditPath}, alibaba.GetAuditLog, func(reply jsondoc.Object) jsondoc.Object {
		enabled := reply["audit_enabled"] == true
		return jsondoc.Object{auditPath: jsondoc.Object{"enabled": enabled, "sls_project_name": lo.Ternary(enabled, reply["sls_project_name"], nil)}}
	}},
	{[]string{componentsPath, logProjectPath, logDaysPath}, alibaba.GetControlPlaneLog, func(reply jsondoc.Object) jsondoc.Object {
		if jsondoc.IsZero(reply["components"]) {
			return jsondoc.Object{componentsPath: []any{}, "aliuid": reply["aliuid"]}
		}
		return jsondoc.Object{componentsPath: reply["components"], logProjectPath: reply["log_project"], logDaysPath: jsondoc.Text(reply["log_ttl"]), "aliuid": reply["aliuid"]}
	}},
}

// readLogs returns the live values of the log options that wanted picks. Those that the caller may not read are returned as denied.
func (c *cluster) readLogs(ctx context.Context, wanted func(option string) bool) (live jsondoc.Object, denied []string, err error) {
	for _, setting := range logSettings {
		if !slices.ContainsFunc(setting.options, wanted) {
			continue
		}
		what := strings.Join(lo.Filter(setting.options, func(option string, _ int) bool { return wanted(option) }), ", ")
		switch reply, err := c.Get(ctx, setting.read.Request(nil, c.id)); {
		case alibaba.IsForbidden(err):
			if err := c.skipCheck(ctx, what, err); err != nil {
				return nil, nil, err
			}
			denied = append(denied, setting.options...)
		case err != nil:
			return nil, nil, fmt.Errorf("read %s: %w", what, err)
		default:
			live = lo.Assign(live, setting.values(reply))
		}
	}
	return live, denied, nil
}

// resolveLogs reads the log settings that the task names, and takes out of desired those that can have no effect.
func (c *cluster) resolveLogs(ctx context.Context, desired jsondoc.Object) (jsondoc.Object, error) {
	live, denied, err := c.readLogs(ctx, func(option string) bool { return desired[option] != nil })
	jsondoc.Remove(desired, denied...)
	c.account = jsondoc.Text(live["aliuid"])
	if jsondoc.Effective(desired, live, auditPath+".enabled") != true {
		c.ignore(desired, "is ignored while the audit log is off", auditPath+".sls_project_name")
	}
	if jsondoc.IsZero(jsondoc.Effective(desired, live, componentsPath)) {
		c.ignore(desired, "is ignored while "+componentsPath+" is empty", logProjectPath, logDaysPath)
	}
	return live, err
}

// ignore takes settings out of desired, with a warning.
func (c *cluster) ignore(desired jsondoc.Object, reason string, paths ...string) {
	for _, path := range paths {
		if !jsondoc.IsZero(jsondoc.Get(desired, path)) {
			c.warn(path + " " + reason)
		}
		jsondoc.Remove(desired, path)
	}
}

func (c *cluster) planAudit(call schema.Call) reconcile.Step {
	config := jsondoc.AsObject(call.Body["config"])
	body := jsondoc.Object{"disable": config["enabled"] != true}
	if project := config["sls_project_name"]; config["enabled"] == true && !jsondoc.IsZero(project) {
		body["sls_project_name"] = project
	}
	return c.lagging(call, c.startWhenIdle(alibaba.UpdateAuditLog.Request(body, c.id)))
}

func (c *cluster) planControlPlaneLogs(call schema.Call) reconcile.Step {
	body := lo.OmitBy(call.Body, func(_ string, value any) bool { return value == "" })
	if c.account != "" {
		body["aliuid"] = c.account
	}
	return c.lagging(call, c.startWhenIdle(alibaba.UpdateControlPlaneLog.Request(body, c.id)))
}

// lagging is the step of a write that may return no task to wait for, so that only later reads show its end.
func (c *cluster) lagging(call schema.Call, start reconcile.StartFunc) reconcile.Step {
	step := reconcile.StepFor(call, start)
	step.ReadLag = readLag
	step.Cleanup = func(ctx context.Context) error {
		tasks, _ := c.Tasks(ctx, c.id) // they only explain a failure
		latest := lo.MaxBy(tasks, func(a, b jsondoc.Object) bool { return jsondoc.Text(a["created"]) > jsondoc.Text(b["created"]) })
		if cause := jsondoc.GetAs[string](latest, "error.message"); cause != "" {
			return fmt.Errorf("the cluster's latest task, %s, failed: %s", latest["task_id"], cause)
		}
		return nil
	}
	return step
}
