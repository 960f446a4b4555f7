package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/rollout"
	"cloudkube/clusters/internal/schema"
)

// rolloutOptions holds what the upgrade playbook tells a step, apart from each host's variables.
type rolloutOptions struct {
	Batch any `option:"upgrade_batch" default:"1"`
	// Soak is a pause before the gates are checked.
	Soak     int  `option:"soak" default:"0"`
	Upgraded bool `option:"upgraded" default:"false"`
}

// survey reads every cluster before the first upgrade, and returns the table and the order of the rollout.
func (s *playbookStep) survey(ctx context.Context) (ansible.Result, error) {
	batchSize, err := rollout.BatchSize(jsondoc.Text(s.Rollout.Batch), len(s.hosts))
	if err != nil {
		return nil, schema.OptionErrorf("upgrade_batch", "%v", err)
	}
	hosts, err := s.readClusters(ctx)
	if err != nil {
		return nil, err
	}
	refuseRepeats(hosts)
	schedule := rollout.Plan(lo.Map(hosts, func(h *upgradeHost, _ int) *rollout.Cluster { return &h.Cluster }), batchSize)
	patterns := lo.Associate(s.hosts, func(h host) (string, string) { return h.name, h.pattern })
	rows := [][]string{{"CLUSTER", "RING", "VERSION", "PATH", "BLOCKERS"}}
	for _, c := range schedule.Clusters {
		findings := lo.Map(c.Findings(), func(f rollout.Finding, _ int) string { return lo.Ternary(f.Stops, "", "(warning) ") + f.String() })
		rows = append(rows, s.printable([]string{
			c.Host, strconv.Itoa(c.Ring), cell(cmp.Or(c.Info.Version, "unknown")), cell(describePath(c)), cell(cmp.Or(strings.Join(findings, "; "), "none")),
		}))
	}
	taskFiles := lo.Uniq(lo.Compact(lo.FlatMap(hosts, func(h *upgradeHost, _ int) []string { return []string{h.variables.Before, h.variables.After} })))
	result := ansible.Result{"lines": append(table(rows), s.printable(summarize(hosts))...), "task_files": taskFiles, "rollout": jsondoc.Object{
		"hosts":   lo.Map(schedule.Clusters, func(c *rollout.Cluster, _ int) string { return patterns[c.Host] }),
		"batches": append([]int{}, schedule.Batches...),
		"soaks": lo.Associate(schedule.Soaks, func(soak rollout.Soak) (string, any) {
			return soak.Before.Host, jsondoc.Object{"seconds": int(soak.Length.Seconds()), "hosts": lo.Map(soak.Earlier, func(c *rollout.Cluster, _ int) string { return c.Host })}
		}),
	}}
	if err := s.judge(hosts); err != nil {
		result["problem"] = s.task.Printable("Nothing was upgraded, because of:\n" + err.Error())
	}
	return result, nil
}

// refuseRepeats stops a cluster that two hosts put in different rings, since it would go with the earlier one.
func refuseRepeats(hosts []*upgradeHost) {
	first := map[any]*upgradeHost{}
	for _, h := range hosts {
		if other, id := first[h.identity["id"]], h.identity["id"]; other == nil {
			first[id] = h
		} else if id != nil && other.Ring != h.Ring {
			h.Err = fmt.Errorf("it is the same cluster as %s, which is in ring %d", other.Host, other.Ring)
		}
	}
}

// summarize counts the clusters, and shows what guards them, so that a variable which Ansible did not pick up stands out.
func summarize(hosts []*upgradeHost) []string {
	count := fmt.Sprintf("Clusters to upgrade: %d of %d", lo.CountBy(hosts, func(h *upgradeHost) bool { return h.Pending() && !h.Stopped() }), len(hosts))
	if stopped := lo.CountBy(hosts, (*upgradeHost).Stopped); stopped > 0 {
		count += fmt.Sprintf(", and %d blocked", stopped)
	}
	inForce := func(variable string, of func(upgradeVariables) []string) string {
		all := lo.FlatMap(hosts, func(h *upgradeHost, _ int) []string { return lo.Uniq(lo.Compact(of(h.variables))) })
		users := lo.CountValues(all)
		shown := lo.Map(lo.Uniq(all), func(value string, _ int) string {
			return value + lo.Ternary(users[value] < len(hosts), fmt.Sprintf(" (for %d of %d)", users[value], len(hosts)), "")
		})
		return variable + ": " + cmp.Or(strings.Join(shown, ", "), "none")
	}
	return []string{
		count,
		inForce("upgrade_require", func(v upgradeVariables) []string {
			return lo.Map(v.Require, func(gate rollout.Gate, _ int) string { return string(gate) })
		}),
		inForce("upgrade_before", func(v upgradeVariables) []string { return []string{v.Before} }),
		inForce("upgrade_after", func(v upgradeVariables) []string { return []string{v.After} }),
	}
}

func describePath(c *rollout.Cluster) string {
	switch {
	case len(c.Info.Path) > 0:
		return strings.Join(c.Info.Path, " > ")
	case c.Info.Path == nil:
		return "none"
	case c.Pending():
		return "nodes only"
	}
	return "up to date"
}

// gates checks the hosts' gates, after any soak. For one host, it also returns what the tasks of its upgrade need.
func (s *playbookStep) gates(ctx context.Context) (ansible.Result, error) {
	if o := s.task.ReconcileOptions(0); s.Rollout.Soak > 0 && !s.task.CheckMode {
		length := time.Duration(s.Rollout.Soak) * time.Second
		o.Progress(fmt.Sprintf("the earlier rings soak for %s", length))
		if o.Clock.Sleep(ctx, length) != nil {
			return nil, context.Cause(ctx)
		}
	}
	hosts, err := s.readClusters(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.judge(hosts); err != nil {
		return nil, fmt.Errorf("the rollout stops here, because of:\n%w", err)
	}
	if len(hosts) != 1 {
		return nil, nil
	}
	h := hosts[0]
	return ansible.Result{"pending": h.Pending(), "cluster": h.identity, "version": h.Info.Version, "before": h.variables.Before, "after": h.variables.After}, nil
}

// judge warns of the findings that do not stop the rollout, and returns those that do.
func (s *playbookStep) judge(hosts []*upgradeHost) error {
	var stops []error
	var warnings grouped
	unhealthy := false
	for _, h := range hosts {
		for _, text := range h.warnings {
			warnings.add(h.Host, text)
		}
		for _, finding := range h.Findings() {
			if finding.Stops {
				stops = append(stops, fmt.Errorf("- %s: %s", h.Host, finding))
				unhealthy = unhealthy || finding.Gate == rollout.Healthy && h.Refusal == "" && h.Pending()
			} else {
				warnings.add(h.Host, finding.String())
			}
		}
		if h.NodesErr != nil && !h.Requires(rollout.NodesReady) {
			warnings.add(h.Host, "nodes_ready is not checked, because the nodes cannot be read from Kubernetes; requiring that gate shows why")
		}
	}
	warnings.warn(s.task)
	if unhealthy {
		stops = append(stops, errors.New("if an upgrade that failed is the cause, run this again for that cluster alone, without healthy in upgrade_require"))
	}
	return errors.Join(stops...)
}
