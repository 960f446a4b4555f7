package modules

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/stack"
)

// playbookStep is the task of the action playbook_step, which does for all hosts at once what the collection's playbooks need.
// Its options have the names of the playbooks' variables, so that an error names what the user wrote.
type playbookStep struct {
	Step string `option:"step" required:"true" enum:"drift,plan,apply,survey,gates"`
	// These come from the action. Fleet is what fleet_file holds, and Vaulted the values that were encrypted there or in a spec.
	Hosts   any  `option:"hosts"`
	Limited bool `option:"limited"`
	Fleet   any  `option:"fleet"`
	Vaulted any  `option:"vaulted"`

	Plan    planOptions    `option:",squash"`
	Rollout rolloutOptions `option:",squash"`

	task  *ansible.Task
	hosts []host
}

// host is one of the inventory's, with those of its variables that the step asks for.
type host struct {
	name string
	// pattern selects just this host, whatever characters its name has.
	pattern   string
	variables jsondoc.Object
	// err tells that a variable could not be evaluated.
	err error
}

func playbookModule() ansible.Module {
	m := ansible.Module{Name: "playbook_step", Schema: sync.OnceValue(func() *schema.Field { return options.Schema(nil, playbookStep{}) })}
	m.Run = func(ctx context.Context, t *ansible.Task, args jsondoc.Object) (ansible.Result, error) {
		s := &playbookStep{task: t}
		if err := options.Join(options.Decode(m.Schema(), args, t.Env(), s).Errors...); err != nil {
			return nil, err
		}
		for _, secret := range jsondoc.Strings(s.Vaulted) {
			t.Env().Conceal(strings.TrimSpace(secret))
		}
		var warnings grouped
		for _, given := range jsondoc.Objects(s.Hosts) {
			h := host{name: jsondoc.Text(given["name"]), pattern: jsondoc.Text(given["pattern"]), variables: jsondoc.AsObject(given["variables"])}
			if given["error"] != nil {
				h.err = errors.New(jsondoc.Text(given["error"]))
			}
			if lo.HasKey(h.variables, "cluster_provider") || h.err != nil {
				s.hosts = append(s.hosts, h)
			} else if lo.HasKey(h.variables, "cluster_spec") {
				warnings.add(h.name, "cluster_spec is not used, because the host has no cluster_provider")
			}
			if given["warning"] != nil {
				warnings.add(h.name, jsondoc.Text(given["warning"]))
			}
		}
		warnings.warn(t)
		return map[string]func(context.Context) (ansible.Result, error){
			"drift": s.drift, "plan": s.plan, "apply": s.apply, "survey": s.survey, "gates": s.gates,
		}[s.Step](ctx)
	}
	return m
}

// address returns the options that name the host's cluster to a module that works on every cloud, over its credentials.
func (h host) address() (jsondoc.Object, error) {
	v := h.variables
	auth := jsondoc.AsObject(v["cluster_auth"])
	switch {
	case h.err != nil:
		return nil, h.err
	case auth == nil && !jsondoc.IsZero(v["cluster_auth"]):
		return nil, schema.OptionErrorf("cluster_auth", "needs a mapping of options")
	case jsondoc.IsZero(v["cluster_id"]) && jsondoc.IsZero(v["cluster_name"]):
		return nil, schema.OptionErrorf("cluster_name", "is required, unless cluster_id is given")
	}
	named := jsondoc.Object{
		"provider": v["cluster_provider"], "project": v["cluster_project"], "location": v["cluster_location"],
		"cluster": lo.Ternary(jsondoc.IsZero(v["cluster_id"]), v["cluster_name"], v["cluster_id"]),
	}
	return lo.Assign(jsondoc.Clone(auth), lo.OmitBy(named, func(_ string, value any) bool { return jsondoc.IsZero(value) })), nil
}

// bindSpec makes a stack of the host's cluster_spec.
func (h host) bindSpec(task *ansible.Task, onlyObserve bool) (*stack.Stack, error) {
	args, err := h.address()
	if err != nil {
		return nil, err
	}
	args["spec"] = jsondoc.Clone(h.variables["cluster_spec"])
	spec, t := driftDecoder.decode(task, args)
	if err := t.badOptions(); err != nil {
		return nil, err
	}
	return spec.bind(t, onlyObserve)
}

// inventoryFleet makes a stack of each host's cluster_spec, and also returns the names of the clusters that have none.
func (s *playbookStep) inventoryFleet(limits fleetLimits, onlyObserve bool) (f *fleet, withoutSpec []string) {
	f = newFleet(s.task, limits)
	for _, h := range s.hosts {
		if !lo.HasKey(h.variables, "cluster_spec") && h.err == nil {
			withoutSpec = append(withoutSpec, h.name)
			continue
		}
		m := f.add(h.name, h.name, func(task *ansible.Task) (*stack.Stack, error) { return h.bindSpec(task, onlyObserve) })
		m.Project = jsondoc.Text(h.variables["cluster_project"])
	}
	return f, withoutSpec
}

// printable prepares lines for the terminal.
func (s *playbookStep) printable(lines []string) []string {
	return lo.Map(lines, func(line string, _ int) string { return s.task.Printable(line) })
}
