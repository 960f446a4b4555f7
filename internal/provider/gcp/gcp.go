// Package gcp holds what Google's providers share: their options, and the project and location of a resource.
package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/schema"
)

// Cloud is Google Cloud.
var Cloud = &provider.Cloud{
	ActionGroup: "gcp",
	NewOptions:  func() provider.CloudOptions { return &Options{} },
	NewFilter:   func() provider.InventoryFilter { return &inventoryFilter{} },
}

// Options holds the options of every Google module.
type Options struct {
	Google google.Options `option:",squash" profile:"*"`
}

// Scope implements provider.CloudOptions.
func (o *Options) Scope() string { return o.Google.Project }

// client returns a client for a project, or for "" the one that the credentials name. All projects share one token.
func (o Options) client(project string, env cloud.Env) (*google.Client, error) {
	o.Google.Project = ""
	client, err := google.New(o.Google, env)
	return client.In(cmp.Or(project, client.Project)), err
}

type inventoryFilter struct {
	Projects  []string `option:"projects" format:"trimmed" validate:"dive,gcp_project"`
	Locations []string `option:"locations" format:"lower" validate:"dive,gcp_location"`
}

func (f *inventoryFilter) Scopes() []string { return f.Projects }

func (f *inventoryFilter) Covers(location string) bool {
	return len(f.Locations) == 0 || slices.Contains(f.Locations, location) || slices.Contains(f.Locations, google.RegionOf(location))
}

// ClusterLister makes a Provider's NewClusterLister of a function that lists every location of a project.
func ClusterLister(list func(context.Context, Scope) (provider.ClusterList, error)) func(provider.CloudOptions, string, cloud.Env) (provider.ClusterLister, error) {
	return func(o provider.CloudOptions, project string, env cloud.Env) (provider.ClusterLister, error) {
		client, err := o.(*Options).client(project, env)
		everywhere := Scope{Client: client, Collection: "locations", Location: "-", Warn: env.Warn}
		return func(ctx context.Context) (provider.ClusterList, error) { return list(ctx, everywhere) }, err
	}
}

// ParseLink splits a path, a URL or a registered result's link into its parts, and also returns it as text.
func ParseLink(given any) (link string, parts map[string]string) {
	link = strings.TrimSpace(jsondoc.Text(given))
	if result, registered := given.(jsondoc.Object); registered {
		link = cmp.Or(jsondoc.GetAs[string](result, "selfLink"), jsondoc.GetAs[string](result, "name"))
	}
	return link, schema.LinkParts(link)
}

// RefOf returns the name, the project and the location in a link's parts. It reports false if they lack the collection.
func RefOf(parts map[string]string, collection string) (provider.Ref, bool) {
	ref := provider.Ref{Name: parts[collection], Project: parts["projects"], Location: cmp.Or(parts["locations"], parts["zones"], parts["regions"])}
	return ref, ref.Name != "" && ref.Project != ""
}

// Scope is one zone or region of one project, with the client that reaches it.
type Scope struct {
	*google.Client
	Collection string // what the API calls the location in a path: locations, zones or regions
	Location   string
	Warn       func(string)
}

// NewScope loads the credentials, and sends nothing. The Scope is usable for messages even after an error.
func (o Options) NewScope(d options.Decoded, location string) (Scope, error) {
	client, err := o.client(o.Google.Project, d.Env)
	return Scope{Client: client, Collection: "locations", Location: location, Warn: d.Warn}, errors.Join(client.NeedProject(), err)
}

// NewScopeOf is NewScope where an option's path, ref, may name the project and the location too.
// The path overrides a profile and the environment, and must agree with the task's own project and location.
func (o Options) NewScopeOf(d options.Decoded, location, option string, ref provider.Ref) (Scope, error) {
	var errs []error
	if given := o.Google.Project; ref.Project != "" {
		errs = append(errs, options.CheckName(option, "gcp_project", ref.Project))
		if given != "" && d.Explicit("project") && google.ProjectsDiffer(given, ref.Project) {
			errs = append(errs, schema.OptionErrorf(option, "is in the project %s, but project is %s", ref.Project, given))
		}
		o.Google.Project = ref.Project
	}
	if ref.Location != "" && location != "" && d.Explicit("location") && location != ref.Location {
		errs = append(errs, schema.OptionErrorf(option, "is in %s, but location is %s", ref.Location, location))
	}
	scope, err := o.NewScope(d, cmp.Or(ref.Location, location))
	return scope, errors.Join(append(errs, err)...)
}

// Path returns the escaped path of the scope, or of something below it.
func (s Scope) Path(below ...string) string {
	return cloud.Path(append([]string{"projects", s.Project, s.Collection, s.Location}, below...)...)
}

// Everywhere widens the scope to all locations of its project, for a list.
func (s Scope) Everywhere() Scope {
	s.Location = "-"
	return s
}

// Where names the scope in messages.
func (s Scope) Where() string { return fmt.Sprintf("in %s of project %s", s.Location, s.Project) }

// Ref refers to a resource in the scope. cluster is empty for one that no cluster holds.
func (s Scope) Ref(name, cluster string) provider.Ref {
	return provider.Ref{Name: name, ClusterName: cluster, Project: s.Project, Location: s.Location}
}
