package modules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
)

// drift compares each host's cluster with its spec, and returns the report's lines and the hosts at fault.
func (s *playbookStep) drift(ctx context.Context) (ansible.Result, error) {
	slices.SortStableFunc(s.hosts, func(a, b host) int { return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) })
	f, withoutSpec := s.inventoryFleet(fleetLimits{}, true)
	for _, m := range f.Members {
		m.Options.ExpectDrift = true
	}
	f.Plan(ctx)
	f.passOnWarnings()
	f.maskSecrets(jsondoc.Strings(s.Vaulted))
	if slices.ContainsFunc(s.hosts, func(h host) bool { return lo.HasKey(h.variables, "fleet_file") }) {
		s.task.Warn("fleet_file is not compared, only each host's cluster_spec; the playbook plan shows how a fleet file differs")
	}

	rows := [][]string{{"CLUSTER", "RESOURCE", "PATH", "HAVE", "WANT"}}
	drifted, unreadable := []string{}, []string{}
	var lines, unlisted, errs []string
	for _, m := range f.Members {
		for _, c := range m.Outcome.Drift {
			rows = append(rows, s.printable([]string{m.ID, cell(c.Resource), cell(c.Path), cell(c.Before), cell(c.After)}))
		}
		if len(m.Outcome.Drift) > 0 {
			drifted = append(drifted, m.ID)
		}
		if pools := lo.Map(m.Outcome.Unlisted, func(pool string, _ int) string { return cell(pool) }); len(pools) > 0 {
			unlisted = append(unlisted, fmt.Sprintf("Pools of %s that its spec does not list: %s", m.ID, strings.Join(pools, ", ")))
		}
		if m.Err != nil {
			unreadable, errs = append(unreadable, m.ID), append(errs, fmt.Sprintf("Could not compare %s: %v", m.ID, m.Err))
		}
	}
	if len(drifted) > 0 {
		lines = table(rows)
	}
	lines = append(lines, fmt.Sprintf("Clusters that differ: %d of %d", len(drifted), len(f.Members)))
	lines = slices.Concat(lines, describeWithoutSpec(withoutSpec), unlisted, errs)
	return ansible.Result{"lines": s.printable(lines), "drifted": drifted, "unreadable": unreadable}, nil
}

func describeWithoutSpec(hosts []string) []string {
	if len(hosts) == 0 {
		return nil
	}
	return []string{"No cluster_spec: " + strings.Join(hosts, ", ")}
}
