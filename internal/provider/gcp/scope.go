package gcp

import (
	"cmp"
	"errors"
	"fmt"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/schema"
)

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

// Where names the scope in messages.
func (s Scope) Where() string { return fmt.Sprintf("in %s of project %s", s.Location, s.Project) }

// Ref refers to a resource in the scope. cluster is empty for one that no cluster holds.
func (s Scope) Ref(name, cluster string) provider.Ref {
	return provider.Ref{Name: name, ClusterName: cluster, Project: s.Project, Location: s.Location}
}
