package ack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	poolCheck    = "NodePoolUpgrade"
	errorLevel   = "error"
	warningLevel = "warning"
)

var (
	checkTypes = []string{"ClusterUpgrade", "MasterUpgrade", "ClusterMigrate", poolCheck}
	// checkGroups are the items of every check, by group. Their names are made up.
	checkGroups = map[string][]string{
		"ClusterResources":     {"APIServerSLB", "VSwitch"},
		"ClusterComponents":    {"ComponentVersions", "DeprecatedAPIs"},
		"ClusterConfiguration": {"NodeDiskSpace", "NodeStatus"},
	}
)

// Finding is an item that pre-checks do not pass.
type Finding struct {
	// Target is the id or name of a cluster or pool. Empty is all.
	Target string `json:"target"`
	Name   string `json:"name"`
	// Level is error, the default, or warning.
	Level   string `json:"level"`
	Message string `json:"message"`
}

func (f Finding) level() string { return cmp.Or(f.Level, errorLevel) }

// precheck only reads, so it is no task and leaves its cluster free.
type precheck struct {
	core.Job
	id, kind, target string
	// outcome holds the members of the reply that are known at the end.
	outcome object
}

// findings returns what a check of a pool finds, or of the cluster if the pool is nil.
func (s *Service) findings(c *cluster, p *pool) []Finding {
	targets := []string{"", c.id, doc.String(c.doc, "name")}
	if p != nil {
		targets = []string{"", p.id, doc.String(p.doc, "nodepool_info.name")}
	}
	return slices.DeleteFunc(slices.Clone(s.quirks.CheckFindings), func(f Finding) bool { return !slices.Contains(targets, f.Target) })
}

// obstacles words the findings that stop an upgrade, or returns "".
func obstacles(findings []Finding, ignoreWarnings bool) string {
	var names []string
	for _, f := range findings {
		if f.level() == errorLevel || !ignoreWarnings {
			names = append(names, f.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "The pre-check did not pass: " + strings.Join(names, ", ") + "."
}

// upgradeFault is the fault of an upgrade's task, which begins with a check of its own.
func (s *Service) upgradeFault(r *request, p *pool, ignoreWarnings bool) core.Fault {
	if message := obstacles(s.findings(r.cluster, p), ignoreWarnings); message != "" {
		return core.Fault{Kind: core.FaultOperationError, Message: message}
	}
	return r.OperationFault()
}

func (s *Service) runCheck(r *request) (any, error) {
	c := r.cluster
	if err := firstError(required(r.body, "type"), oneOf(r.body, "type", checkTypes...)); err != nil {
		return nil, err
	}
	if state := c.state(); state == "initial" || state == "deleting" {
		return nil, c.idle()
	}
	k := &precheck{
		id:   fmt.Sprintf("%d-%s-clustercheck-%s", r.Now.UnixNano(), c.id, aliapi.Hex(6)),
		kind: doc.String(r.body, "type"), target: doc.String(r.body, "target"),
	}
	var p *pool
	if k.kind == poolCheck {
		var err error
		if p, err = c.findPool(k.target); err != nil {
			return nil, firstError(required(r.body, "target"), err)
		}
	}
	k.Job = r.StartJob(s.taskTime, func() { k.outcome = s.checkOutcome(k.Fault, s.findings(c, p)) })
	c.checks = append(c.checks, k)
	return object{"check_id": k.id, "request_id": aliapi.RequestID()}, nil
}

func (s *Service) checkOutcome(fault core.Fault, findings []Finding) object {
	if fault.Kind == core.FaultOperationError {
		return object{"status": "Failed", "message": cmp.Or(fault.Message, "task failed")}
	}
	outcome := object{"status": "Succeeded", "message": "task succeed", "check_items": checkItems(findings)}
	if obstacles(findings, true) != "" && !s.quirks.ChecksAlwaysSucceed {
		outcome["status"], outcome["message"] = "Failed", "task failed"
	}
	return outcome
}

// checkItems puts a finding in place of the item of its name. One with a new name joins the last group.
func checkItems(findings []Finding) map[string][]object {
	items, groups := map[string][]object{}, map[string]string{}
	for group, names := range checkGroups {
		for _, name := range names {
			if groups[name] = group; !slices.ContainsFunc(findings, func(f Finding) bool { return f.Name == name }) {
				items[group] = append(items[group], object{"name": name, "level": "normal", "message": ""})
			}
		}
	}
	for _, f := range findings {
		group := cmp.Or(groups[f.Name], "ClusterConfiguration")
		items[group] = append(items[group], object{"name": f.Name, "level": f.level(), "message": f.Message})
	}
	return items
}

func (k *precheck) view() object {
	view := object{"check_id": k.id, "type": k.kind, "status": "Running", "message": "", "created_at": k.Start.UTC().Format(time.RFC3339Nano)}
	if k.Done {
		doc.Patch(view, k.outcome)
		view["finished_at"] = k.End.UTC().Format(time.RFC3339Nano)
	}
	return view
}

func getCheck(r *request) (any, error) {
	for _, k := range r.cluster.checks {
		if k.id == r.PathValue("check") {
			return k.view(), nil
		}
	}
	return nil, notFound("ErrorCheckNotFound", "Check %s is not found.", r.PathValue("check"))
}

func listChecks(r *request) (any, error) {
	kind, target := r.query.Get("type"), r.query.Get("target")
	if err := oneOf(object{"type": kind}, "type", checkTypes...); err != nil {
		return nil, err
	}
	views := []object{}
	for _, k := range slices.Backward(r.cluster.checks) {
		if cmp.Or(kind, k.kind) == k.kind && cmp.Or(target, k.target) == k.target {
			view := k.view()
			delete(view, "check_items")
			views = append(views, view)
		}
	}
	return object{"checks": views}, nil
}

func (s *Service) allChecks() []*precheck {
	var checks []*precheck
	for _, c := range s.clusters {
		checks = append(checks, c.checks...)
	}
	return checks
}
