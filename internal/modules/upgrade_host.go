package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/rollout"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/stack"
)

// upgradeVariables holds those of the upgrade playbook's variables that can differ by host.
type upgradeVariables struct {
	Version      any            `option:"upgrade_version"`
	Ring         int            `option:"upgrade_ring" default:"0"`
	Soak         int            `option:"upgrade_soak" unit:"seconds" default:"0" validate:"min=0"`
	Require      []rollout.Gate `option:"upgrade_require"`
	Before       string         `option:"upgrade_before" format:"path"`
	After        string         `option:"upgrade_after" format:"path"`
	Endpoint     string         `option:"upgrade_endpoint" enum:"public,private,dns"`
	NodesTimeout int            `option:"upgrade_nodes_timeout" unit:"seconds" default:"60" validate:"min=0"`
}

// upgradeHost reads one cluster of a rollout.
type upgradeHost struct {
	rollout.Cluster
	variables upgradeVariables
	task      *crossCloudTask
	resource  provider.Managed
	// identity names the cluster to the tasks that upgrade it.
	identity jsondoc.Object
	warnings []string
}

// readClusters checks the variables of all hosts, and then reads their clusters. Each keeps the error of its own read.
func (s *playbookStep) readClusters(ctx context.Context) ([]*upgradeHost, error) {
	s.task.ShareClients(stack.ParallelReads)
	var bad grouped
	hosts := lo.Map(s.hosts, func(h host, _ int) *upgradeHost {
		bound := &upgradeHost{}
		for _, err := range options.Split(bound.bind(s, h)) {
			bad.add(h.name, err.Error())
		}
		return bound
	})
	if lines := bad.lines(); len(lines) > 0 {
		return nil, errors.New(strings.Join(lines, "\n"))
	}
	projectOf := func(h *upgradeHost) string { return jsondoc.Text(h.task.args["project"]) }
	stack.ReadAll(ctx, hosts, projectOf, func(ctx context.Context, h *upgradeHost) { h.Err = h.read(ctx) })
	return hosts, context.Cause(ctx)
}

func (h *upgradeHost) bind(s *playbookStep, given host) error {
	address, err := given.address()
	if err != nil {
		return err
	}
	task, v := s.task.WithWarnings(func(text string) { h.warnings = lo.Uniq(append(h.warnings, text)) }), &h.variables
	own := lo.PickBy(given.variables, func(name string, _ any) bool { return strings.HasPrefix(name, "upgrade_") })
	errs := options.Decode(options.Of(v), own, task.Env(), v).Errors
	errs = append(errs, v.validate(own)...)
	h.Cluster = rollout.Cluster{
		Host: given.name, Target: jsondoc.Text(v.Version), Ring: v.Ring, Soak: time.Duration(v.Soak) * time.Second, Require: v.Require, JustUpgraded: s.Rollout.Upgraded,
	}
	if !lo.Contains(providerName("").Choices(), jsondoc.Text(address["provider"])) {
		return errors.Join(append(errs, schema.OptionErrorf("cluster_provider", "needs one of %s", strings.Join(providerName("").Choices(), ", ")))...)
	}
	spec, t := upgradeInfoDecoder.decode(task, address)
	ref, err := t.clusterRef(spec.Cluster, spec.Provider, spec.Location, false)
	if h.task = t; err == nil && t.badOptions() == nil {
		h.resource, err = t.open(registry.Kinds.Find(ref.Provider, provider.RoleCluster), ref)
	}
	if h.resource != nil && !jsondoc.IsZero(given.variables["cluster_spec"]) {
		h.readPolicies(given, s.task)
	}
	return errors.Join(append(errs, options.Split(cmp.Or(t.badOptions(), err))...)...)
}

// readPolicies notes what the host's spec does not let be updated. A mistake in the spec only warns, as the upgrade needs nothing else of it.
func (h *upgradeHost) readPolicies(given host, task *ansible.Task) {
	bound, err := given.bindSpec(task.WithWarnings(func(string) {}), false)
	if err != nil {
		h.warnings = append(h.warnings, "the management_policies of cluster_spec are not heeded, because it is not valid; the playbook drift shows why")
		return
	}
	var kept bool
	if kept, h.Kept = bound.NotUpdatable(); kept {
		h.Refusal = "in cluster_spec, its management_policies lack Update"
	}
}

// validate also makes the paths of the task files absolute, since Ansible would look for them beside the collection's playbook.
func (v *upgradeVariables) validate(given jsondoc.Object) (errs []error) {
	switch text, isText := v.Version.(string); {
	case v.Version == nil:
		errs = append(errs, schema.OptionErrorf("upgrade_version", "is required; give a version such as '1.33'"))
	case !isText:
		errs = append(errs, schema.OptionErrorf("upgrade_version", "needs text, not %s. Quote it, because YAML and INI read 1.30 as the number 1.3", jsondoc.Format(v.Version)))
	case !regexp.MustCompile(`^[0-9]+[.][0-9]+([.][0-9][-.0-9a-z]*)?$`).MatchString(text):
		errs = append(errs, schema.OptionErrorf("upgrade_version", "needs a version such as '1.33' or '1.33.5', not %q", text))
	}
	for _, name := range []string{"upgrade_ring", "upgrade_soak", "upgrade_require"} {
		if value, set := given[name]; set && value == nil {
			errs = append(errs, schema.OptionErrorf(name, "has no value; give one, or remove the variable. In an inventory's compose, its expression may have failed"))
		}
	}
	for _, hook := range []lo.Entry[string, *string]{{Key: "upgrade_before", Value: &v.Before}, {Key: "upgrade_after", Value: &v.After}} {
		if *hook.Value == "" {
			continue
		}
		*hook.Value, _ = filepath.Abs(*hook.Value)
		if info, err := os.Stat(*hook.Value); err != nil || info.IsDir() {
			errs = append(errs, schema.OptionErrorf(hook.Key, "there is no task file %s", *hook.Value))
		}
	}
	return errs
}

func (h *upgradeHost) read(ctx context.Context) (err error) {
	defer reconcile.Recover(&err)
	observed, err := h.task.observe(ctx, h.resource)
	if observed.Phase == reconcile.Deleting {
		return fmt.Errorf("the %s is being deleted", h.resource)
	}
	if err == nil {
		h.Info, err = h.task.upgradeInfo(ctx, h.resource, observed, h.Target)
	}
	if err != nil {
		return err
	}
	if observed.Phase == reconcile.Failed && !observed.UpdatableWhenFailed {
		h.Refusal = "it has failed, and takes no upgrade"
	}
	facts := h.resource.NameFacts()
	ref := registry.Kinds.ParseRef(facts)
	h.identity = jsondoc.Object{"id": cmp.Or(facts["selfLink"], facts["cluster_id"], facts["name"]), "name": ref.Name, "project": ref.Project, "location": ref.Location}
	h.UnreadyNodes, h.NodesErr = h.readNodes(ctx, observed)
	return nil
}

// readNodes says which nodes are not Ready. If the gate is required they get some time, since one may just be joining.
// Otherwise it takes one short look, because the controller may have no route to the cluster.
func (h *upgradeHost) readNodes(ctx context.Context, observed reconcile.Observation) (string, error) {
	const glance, interval, lifetime = 5 * time.Second, 2 * time.Second, 15 * time.Minute
	issuer, _ := h.resource.(kube.KubeconfigIssuer)
	source, err := issuer.KubeconfigSource(observed, kube.Access{Endpoint: h.variables.Endpoint, Lifetime: lifetime})
	if err != nil || source.Server == "" {
		return "", cmp.Or(schema.Below("upgrade_", err), fmt.Errorf("the cluster has no %s endpoint", cmp.Or(h.variables.Endpoint, "usable")))
	}
	session := &kube.Session{Env: h.task.Env(), Option: "upgrade_endpoint", Issue: source.Issue}
	look := func(ctx context.Context) (string, error) { return session.UnreadyNodes(ctx, h.Info.Nodes) }
	if !h.Requires(rollout.NodesReady) {
		ctx, cancel := context.WithTimeout(ctx, glance)
		defer cancel()
		return look(ctx)
	}
	clock := h.task.options.Clock
	for deadline := clock.Now().Add(time.Duration(h.variables.NodesTimeout) * time.Second); ; {
		unready, err := reconcile.Retry(ctx, h.task.options, look)
		if unready == "" || !clock.Now().Before(deadline) || clock.Sleep(ctx, interval) != nil {
			return unready, err
		}
	}
}
