package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/ack"
	"cloudkube/clusters/internal/provider/gke"
	"cloudkube/clusters/internal/provider/onprem"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Inventory is what the inventory plugin runs. It is no module.
var Inventory = ansible.Tool[inventoryOptions]{Name: "cluster_inventory", Bind: bindInventory}.Module()

// sourcesAtOnce hides the requests' latency, and stays well inside the APIs' read quotas.
const sourcesAtOnce = 16

type inventoryOptions struct {
	Projects  []string          `option:"projects" format:"trimmed" validate:"dive,gcp_project"`
	Locations []string          `option:"locations" format:"lower" validate:"dive,gcp_location"`
	Regions   []string          `option:"alicloud_regions" format:"lower" validate:"dive,resource_name"`
	Providers []string          `option:"providers" enum:"gke,bare_metal,ack"`
	Labels    map[string]string `option:"labels"`
	OnError   string            `option:"on_error" enum:"fail,warn" default:"fail"`
	Clouds    clouds            `option:",squash"`
}

// source is one provider in one project or region.
type source struct {
	provider, scope string
	survey          func(ctx context.Context) (ansible.Survey, error)
	found           ansible.Survey
	err             error
}

func bindInventory(t *ansible.Task, o *inventoryOptions) (ansible.Work, error) {
	wants := func(provider string) bool { return len(o.Providers) == 0 || slices.Contains(o.Providers, provider) }
	if len(o.Projects)+len(o.Regions) == 0 {
		o.Projects, o.Regions = []string{o.Clouds.Google.Project}, []string{o.Clouds.Alibaba.Region}
	}
	distinct := func(scopes []string) []string {
		return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(scopes))), func(scope string) bool { return scope == "" })
	}
	var sources []*source
	var problems []error
	if projects := distinct(o.Projects); len(projects) > 0 && (wants(providerGKE) || wants(providerBareMetal)) {
		client, err := google.New(o.Clouds.Google, t.Host())
		problems = append(problems, err)
		for _, project := range projects {
			for provider, survey := range map[string]func(context.Context, *google.Client) (ansible.Survey, error){providerGKE: gke.Survey, providerBareMetal: onprem.Survey} {
				if wants(provider) {
					sources = append(sources, &source{provider: provider, scope: project, survey: func(ctx context.Context) (ansible.Survey, error) {
						return survey(ctx, client.In(project))
					}})
				}
			}
		}
	}
	for _, region := range distinct(o.Regions) {
		if options := o.Clouds.Alibaba; wants(providerACK) {
			options.Region = region
			client, err := alibaba.New(options, t.Host())
			problems = append(problems, err)
			sources = append(sources, &source{provider: providerACK, scope: region, survey: func(ctx context.Context) (ansible.Survey, error) {
				return ack.Survey(ctx, client)
			}})
		}
	}
	if len(sources) == 0 {
		problems = append(problems, schema.OptionErrorf("projects", "or alicloud_regions must name something that the chosen providers can list"))
	}
	slices.SortFunc(sources, func(a, b *source) int {
		return cmp.Or(cmp.Compare(a.provider, b.provider), cmp.Compare(a.scope, b.scope))
	})
	return func(ctx context.Context, s reconcile.Session) (ansible.Result, error) {
		if err := surveyAll(ctx, s, sources); err != nil {
			return nil, err
		}
		return o.report(t, sources)
	}, errors.Join(problems...)
}

func surveyAll(ctx context.Context, s reconcile.Session, sources []*source) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("the timeout of %.0f s ran out", s.Timeout.Seconds()))
	defer cancel()
	slots := make(chan struct{}, sourcesAtOnce)
	var running sync.WaitGroup
	for _, one := range sources {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			one.err = reconcile.Retry(ctx, s, func(ctx context.Context) (err error) {
				one.found, err = one.survey(ctx)
				return err
			})
		})
	}
	running.Wait()
	if errors.Is(ctx.Err(), context.Canceled) {
		return context.Cause(ctx)
	}
	return nil
}

func (o *inventoryOptions) covers(location string) bool {
	return len(o.Locations) == 0 || slices.Contains(o.Locations, location) || slices.Contains(o.Locations, google.RegionOf(location))
}

func (o *inventoryOptions) report(t *ansible.Task, sources []*source) (ansible.Result, error) {
	var gaps, disabled []string
	hosts := []jsondoc.Object{}
	for _, one := range sources {
		// An unreachable entry is a location's name or its path.
		missed := slices.DeleteFunc(one.found.Unreachable, func(l string) bool { return !o.covers(l[strings.LastIndex(l, "/")+1:]) })
		switch {
		case errors.Is(one.err, cloud.ErrAPIDisabled) && len(o.Providers) == 0:
			disabled = append(disabled, one.provider+" in "+one.scope)
		case one.err != nil:
			gaps = append(gaps, fmt.Sprintf("%s in %s: %v", one.provider, one.scope, one.err))
		case len(missed) > 0:
			gaps = append(gaps, fmt.Sprintf("%s in %s: these locations did not answer: %s", one.provider, one.scope, strings.Join(missed, ", ")))
		}
		hosts = append(hosts, o.hosts(one)...)
	}
	if len(gaps) > 0 && o.OnError == "fail" {
		return nil, fmt.Errorf("the list of clusters would be incomplete (on_error: warn accepts that):\n- %s", strings.Join(gaps, "\n- "))
	}
	for _, gap := range gaps {
		t.Warn("the list of clusters is incomplete: " + gap)
	}
	if len(disabled) > 0 {
		t.Warn("skipped, because the API is not enabled (providers chooses which are listed): " + strings.Join(disabled, ", "))
	}
	return ansible.Result{"clusters": hosts, "complete": len(gaps) == 0}, nil
}

var statusWords = map[reconcile.Phase]string{
	reconcile.Ready: "ready", reconcile.Creating: "creating", reconcile.Busy: "busy",
	reconcile.Deleting: "deleting", reconcile.Degraded: "degraded", reconcile.Failed: "failed",
}

func (o *inventoryOptions) hosts(one *source) []jsondoc.Object {
	hostName := func(c ansible.Summary) string {
		parts := slices.DeleteFunc([]string{one.provider, c.Project, c.Location, c.Name}, func(part string) bool { return part == "" })
		// A colon, as in a domain-scoped project, would split a host pattern.
		return strings.NewReplacer(":", "_", " ", "_", ",", "_").Replace(strings.Join(parts, "_"))
	}
	uses := map[string]int{}
	for _, c := range one.found.Clusters {
		uses[hostName(c)]++
	}
	var hosts []jsondoc.Object
	for _, c := range one.found.Clusters {
		if one.provider != providerACK && !o.covers(c.Location) || !google.HasLabels(c.Labels, o.Labels) {
			continue
		}
		host := hostName(c)
		if uses[host] > 1 {
			host += "_" + c.ID
		}
		hosts = append(hosts, jsondoc.Object{
			"host": host, "provider": one.provider, "name": c.Name, "id": c.ID, "project": c.Project, "location": c.Location,
			"version": c.Version, "status": cmp.Or(statusWords[c.Phase], "unknown"), "provider_status": c.Status,
			"labels": jsondoc.Clone(c.Labels), "endpoint": c.Endpoint,
		})
	}
	slices.SortFunc(hosts, func(a, b jsondoc.Object) int {
		return strings.Compare(jsondoc.Text(a["host"]), jsondoc.Text(b["host"]))
	})
	return hosts
}
