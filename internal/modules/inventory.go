package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// inventoryModule is what the inventory plugin runs. Playbooks cannot call it.
func inventoryModule() ansible.Module {
	return crossCloudModule(ansible.Module{Name: "cluster_inventory", ReadOnly: true, Timeout: defaultReadTimeout}, func() (crossCloudSpec, []any) {
		spec := &inventorySpec{filters: map[*provider.Cloud]provider.InventoryFilter{}}
		var filters []any
		for _, c := range registry.Kinds.Clouds() {
			spec.filters[c] = c.NewFilter()
			filters = append(filters, spec.filters[c])
		}
		return spec, filters
	})
}

// parallelLists hides the requests' latency, and stays well inside the APIs' read quotas.
const parallelLists = 16

type inventorySpec struct {
	Providers []providerName    `option:"providers"`
	Labels    map[string]string `option:"labels"`
	OnError   string            `option:"on_error" enum:"fail,warn" default:"fail"`
	filters   map[*provider.Cloud]provider.InventoryFilter
}

// source is one provider in one project or region.
type source struct {
	provider, scope string
	filter          provider.InventoryFilter
	list            provider.ClusterLister
	found           provider.ClusterList
	err             error
}

func (s *inventorySpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	// Where the inventory lists no project or region, each cloud's default one counts.
	listed := slices.ContainsFunc(registry.Kinds.Clouds(), func(c *provider.Cloud) bool { return len(s.filters[c].Scopes()) > 0 })
	var sources []*source
	errs := checkFilters(t, listed)
	for _, p := range registry.Kinds.ClusterProviders() {
		scopes := slices.Compact(slices.Sorted(slices.Values(s.filters[p.Cloud].Scopes())))
		if !listed {
			scopes = []string{t.clouds[p.Cloud].Scope()}
		}
		for _, scope := range scopes {
			if scope != "" && (len(s.Providers) == 0 || slices.Contains(s.Providers, providerName(p.Name))) {
				list, err := p.NewClusterLister(t.clouds[p.Cloud], scope, t.decoded.Env)
				sources, errs = append(sources, &source{provider: p.Name, scope: scope, filter: s.filters[p.Cloud], list: list}), append(errs, err)
			}
		}
	}
	if len(sources) == 0 {
		errs = append(errs, schema.OptionErrorf("projects", "or alicloud_regions must name something that the chosen providers can list"))
	}
	if err := options.Join(errs...); err != nil {
		return nil, err
	}
	slices.SortStableFunc(sources, func(a, b *source) int { return cmp.Compare(a.provider, b.provider) })
	if err := listAll(ctx, t.options, sources); err != nil {
		return nil, err
	}
	return s.report(t.Task, sources)
}

// checkFilters refuses a filter without a value. Dropping it would widen the list, and a playbook would act on all of it.
func checkFilters(t *crossCloudTask, scopesListed bool) (errs []error) {
	const advice = "has no value; give one, or remove the key"
	filters := []string{"locations", "providers"}
	if !scopesListed {
		filters = append(filters, "projects", "alicloud_regions") // the default project and region would take their place
	}
	for _, option := range filters {
		switch value, given := t.args[option]; {
		case jsondoc.AsList(value) != nil && t.decoded.Empty[option]:
			t.Warn(option + " is an empty list, which is read as if it were omitted")
		case given && (value == nil || t.decoded.Empty[option]):
			errs = append(errs, schema.OptionErrorf(option, advice))
		}
	}
	labels, given := t.args["labels"]
	if given && labels == nil {
		errs = append(errs, schema.OptionErrorf("labels", advice))
	}
	if text, isText := labels.(string); isText {
		labels = jsondoc.ParseOrNil([]byte(text))
	}
	for _, key := range slices.Sorted(maps.Keys(jsondoc.AsObject(labels))) {
		if jsondoc.AsObject(labels)[key] == nil {
			errs = append(errs, schema.OptionErrorf(fmt.Sprintf("labels[%q]", key), advice))
		}
	}
	if t.decoded.Empty["labels"] {
		t.Warn("labels is empty, so it does not narrow the list")
	}
	return errs
}

func listAll(ctx context.Context, o reconcile.Options, sources []*source) error {
	ctx, cancel := context.WithTimeoutCause(ctx, o.Timeout, fmt.Errorf("the timeout of %.0f s ran out", o.Timeout.Seconds()))
	defer cancel()
	var running errgroup.Group
	running.SetLimit(parallelLists)
	for _, src := range sources {
		running.Go(func() error {
			if src.found, src.err = reconcile.Retry(ctx, o, src.list); errors.Is(ctx.Err(), context.Canceled) {
				return context.Cause(ctx)
			}
			return nil
		})
	}
	return running.Wait()
}

func (s *inventorySpec) report(t *ansible.Task, sources []*source) (ansible.Result, error) {
	var incomplete, disabled []string
	hosts := []jsondoc.Object{}
	for _, src := range sources {
		// An unreachable entry is a location's name or its path.
		missed := slices.DeleteFunc(src.found.Unreachable, func(l string) bool { return !src.filter.Covers(path.Base(l)) })
		switch {
		case errors.Is(src.err, cloud.ErrAPIDisabled) && len(s.Providers) == 0:
			disabled = append(disabled, src.provider+" in "+src.scope)
		case src.err != nil:
			incomplete = append(incomplete, fmt.Sprintf("%s in %s: %v", src.provider, src.scope, src.err))
		case len(missed) > 0:
			incomplete = append(incomplete, fmt.Sprintf("%s in %s: these locations did not answer: %s", src.provider, src.scope, strings.Join(missed, ", ")))
		}
		hosts = append(hosts, s.hosts(src)...)
	}
	if len(incomplete) > 0 && s.OnError == "fail" {
		return nil, fmt.Errorf("the list of clusters would be incomplete (on_error: warn accepts that):\n- %s", strings.Join(incomplete, "\n- "))
	}
	for _, reason := range incomplete {
		t.Warn("the list of clusters is incomplete: " + reason)
	}
	if len(disabled) > 0 {
		t.Warn("skipped, because the API is not enabled (providers chooses which are listed): " + strings.Join(disabled, ", "))
	}
	return ansible.Result{"clusters": hosts, "complete": len(incomplete) == 0, "providers": providerName("").Choices()}, nil
}

var statusWords = map[reconcile.Phase]string{
	reconcile.Ready: "ready", reconcile.Creating: "creating", reconcile.Busy: "busy",
	reconcile.Deleting: "deleting", reconcile.Degraded: "degraded", reconcile.Failed: "failed",
}

// hostRune replaces all but the characters of a name. Ansible prints and templates a host's name,
// and a colon, as in a domain-scoped project, would split a host pattern.
func hostRune(r rune) rune {
	if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || r == '-' || r == '.' {
		return r
	}
	return '_'
}

func (s *inventorySpec) hosts(src *source) []jsondoc.Object {
	hostName := func(c provider.ClusterSummary) string {
		parts := lo.Compact([]string{src.provider, c.Project, c.Location, c.Name})
		return strings.Map(hostRune, strings.Join(parts, "_"))
	}
	uses := lo.CountValuesBy(src.found.Clusters, hostName)
	var hosts []jsondoc.Object
	for _, c := range src.found.Clusters {
		if !src.filter.Covers(c.Location) || !jsondoc.HasStrings(c.Labels, s.Labels) {
			continue
		}
		host := hostName(c)
		if uses[host] > 1 {
			host += "_" + c.ID
		}
		hosts = append(hosts, jsondoc.Object{
			"host": host, "provider": src.provider, "name": c.Name, "id": c.ID, "project": c.Project, "location": c.Location,
			"version": c.Version, "status": cmp.Or(statusWords[c.Phase], "unknown"), "provider_status": c.Status,
			"labels": jsondoc.Clone(c.Labels), "endpoint": c.Endpoint,
			"channel": lo.EmptyableToPtr(c.Channel), "node_pools": lo.Ternary(c.NodePools == nil, nil, poolList(c.NodePools)),
		})
	}
	slices.SortFunc(hosts, func(a, b jsondoc.Object) int {
		return strings.Compare(jsondoc.Text(a["host"]), jsondoc.Text(b["host"]))
	})
	return hosts
}
