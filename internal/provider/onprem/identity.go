package onprem

import (
	"errors"
	"slices"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

type placeOptions struct {
	Location string         `option:"location" aliases:"region" format:"lower" profile:"location,region"`
	Google   google.Options `option:",squash" profile:"*"`
}

// recordOptions holds what the cluster and the pool module share.
type recordOptions struct {
	Name           string       `option:"name" required:"true" format:"link_path"`
	ValidateOnly   bool         `option:"validate_only" default:"false"`
	Enroll         bool         `option:"enroll" default:"false"`
	DeletionPolicy string       `option:"deletion_policy" enum:"delete,unenroll" default:"delete"`
	Place          placeOptions `option:",squash"`
}

func (o recordOptions) unenrolls() bool { return o.DeletionPolicy == "unenroll" }

func (o recordOptions) binding(resource ansible.Managed, r record) ansible.Binding {
	return ansible.Binding{
		Resource: resource, Nodeless: o.unenrolls(), Job: reconcile.Job{ServerDryRun: o.ValidateOnly},
		Report: func(result ansible.Result, _ reconcile.Result) {
			if result["name"] != nil {
				result["id"], result["project"], result["location"] = result["name"], r.Project, r.location
			}
		},
	}
}

// identity is what a reference says of a resource. The parts that it leaves out are empty.
type identity struct {
	project, location string
	ids               []string
}

// parseIdentity reads a full resource name, or the last parts of project/location/ids.
func parseIdentity(option, reference string, collections ...string) (identity, error) {
	parts := strings.Split(reference, "/")
	keys := append([]string{"projects", "locations"}, collections...)
	if named := schema.LinkParts(reference); len(parts) == 2*len(keys) && len(named) == len(keys) {
		parts = nil
		for _, key := range keys {
			parts = append(parts, named[key])
		}
	}
	if missing := len(keys) - len(parts); missing >= 0 && !slices.Contains(parts, "") {
		parts = append(make([]string, missing), parts...)
		return identity{project: parts[0], location: parts[1], ids: parts[2:]}, nil
	}
	return identity{ids: make([]string, len(collections))},
		schema.OptionErrorf(option, "needs a short id, a full resource name, or the id after LOCATION/ or PROJECT/LOCATION/")
}

// bind completes an identity from the task's options. What the task states twice must agree.
func (o placeOptions) bind(t *ansible.Task, option string, who identity) (record, error) {
	var problems []error
	if who.project != "" {
		problems = append(problems, ansible.CheckName(option, "gcp_project", who.project))
		if given := o.Google.Project; given != "" && t.Explicit("project") && google.ProjectsDiffer(given, who.project) {
			problems = append(problems, schema.OptionErrorf(option, "is in the project %s, but project is %s", who.project, given))
		}
		o.Google.Project = who.project
	}
	switch {
	case who.location == "" && o.Location == "":
		problems = append(problems, schema.OptionErrorf("location", "is required: the region that holds the cloud's record"))
	case who.location == "":
	case o.Location != "" && t.Explicit("location") && o.Location != who.location:
		problems = append(problems, schema.OptionErrorf(option, "is in %s, but location is %s", who.location, o.Location))
	default:
		o.Location = who.location
	}
	if everywhere := o.Location == "-" && who.ids == nil; !everywhere {
		problems = append(problems, ansible.CheckName("location", "gcp_location", o.Location))
	}
	client, err := google.New(o.Google, t.Host())
	return record{Client: client, location: o.Location, warn: t.Warn}, errors.Join(append(problems, client.NeedProject(), err)...)
}

func checkID(option, id string, longest int) error {
	if len(id) > longest {
		return schema.OptionErrorf(option, "must be at most %d characters long", longest)
	}
	return ansible.CheckName(option, "resource_name", id)
}

func checkAnnotations(want jsondoc.Object) error {
	const most = 256 << 10
	size := 0
	for key, value := range jsondoc.GetAs[jsondoc.Object](want, "annotations") {
		size += len(key) + len(jsondoc.Text(value))
	}
	if size > most {
		return schema.OptionErrorf("annotations", "hold %d bytes in keys and values, and at most %d are allowed", size, most)
	}
	return nil
}

// required returns a problem for each path that a creation lacks. A path in a list counts for each entry,
// and one whose block is marked with ? counts only if that block is given.
func required(root *schema.Field, body jsondoc.Object, paths ...string) error {
	var problems []error
	for _, path := range paths {
		parents := []any{body}
		block, member, conditional := strings.Cut(path, "?.")
		if parent := jsondoc.Get(body, block); !conditional {
			member = path
		} else if entries, isList := parent.([]any); isList {
			parents = entries
		} else if parents = []any{parent}; parent == nil {
			continue
		}
		if slices.ContainsFunc(parents, func(parent any) bool { return jsondoc.IsZero(jsondoc.Get(parent, member)) }) {
			problems = append(problems, schema.OptionErrorf(root.Find(strings.Replace(path, "?", "", 1)).OptionPath(), "is required at creation"))
		}
	}
	return errors.Join(problems...)
}
