package gce

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// NodeTemplate is the module gcp_compute_node_template.
var NodeTemplate = ansible.Resource[templateOptions]{
	Name: "gcp_compute_node_template", Timeout: 20 * time.Minute, Body: templateSchema,
	Bind: func(t *ansible.Task, o *templateOptions, _ jsondoc.Object) (ansible.Binding, error) {
		templates, err := newCollection(t, o.Google, "regions", o.Region, "nodeTemplates")
		return ansible.Binding{Resource: template{member{templates, o.Name}}, Nodeless: true}, err
	},
}.Module()

type templateOptions struct {
	Name   string         `option:"name" required:"true" format:"trimmed" validate:"max=63,resource_name"`
	Region string         `option:"region" required:"true" format:"link_name" profile:"region,location"`
	Google google.Options `option:",squash" profile:"*"`
}

type template struct{ member }

func (t template) String() string { return t.describe("node template") }

func (t template) Observe(ctx context.Context) (reconcile.Observation, error) { return t.read(ctx) }

func (t template) PlanCreate(_ context.Context, _, body jsondoc.Object) ([]reconcile.Step, error) {
	if jsondoc.IsZero(body["nodeType"]) && jsondoc.IsZero(body["nodeTypeFlexibility"]) {
		return nil, schema.OptionErrorf("node_type", "is required to create a template, unless node_type_flexibility is given")
	}
	body["name"] = t.name
	return []reconcile.Step{{Name: "create", Preview: t.preview(body), Start: t.write(http.MethodPost, t.path(), nil, body)}}, nil
}

func (template) PlanUpdate(context.Context, reconcile.Observation, []schema.Call) ([]reconcile.Step, error) {
	return nil, errors.New("a template cannot change")
}

func (t template) PlanDelete(ctx context.Context, _ reconcile.Observation) ([]reconcile.Step, error) {
	staying, leaving, err := t.users(ctx)
	if err != nil {
		return nil, err
	}
	if len(staying) > 0 {
		return nil, fmt.Errorf("it is in use by the node group %s; delete that first, or give it another template", strings.Join(staying, ", "))
	}
	step := reconcile.Step{Name: "delete", Start: t.write(http.MethodDelete, t.path(t.name), nil, nil)}
	if len(leaving) > 0 {
		step.Start = reconcile.Blocked("the node group " + strings.Join(leaving, ", ") + " is still being deleted")
	}
	return []reconcile.Step{step}, nil
}

// users returns the groups that use the template. A caller who may not list them gets the server's own refusal later.
func (t template) users(ctx context.Context) (staying, leaving []string, err error) {
	request := google.Request{API: google.Compute, Method: http.MethodGet, Path: cloud.Path("projects", t.Project, "aggregated", "nodeGroups")}
	err = t.Pages(ctx, request, func(page jsondoc.Object) {
		for _, zone := range jsondoc.GetAs[jsondoc.Object](page, "items") {
			for _, group := range jsondoc.Objects(jsondoc.Get(zone, "nodeGroups")) {
				used := schema.LinkParts(jsondoc.Text(group["nodeTemplate"]))
				if used["nodeTemplates"] != t.name || used["regions"] != t.place || google.ProjectsDiffer(used["projects"], t.Project) {
					continue
				}
				name := fmt.Sprintf("%s in %s", group["name"], schema.LinkParts(jsondoc.Text(group["selfLink"]))["zones"])
				if group["status"] == "DELETING" {
					leaving = append(leaving, name)
				} else {
					staying = append(staying, name)
				}
			}
		}
	})
	if cloud.KindOf(err) == cloud.Denied {
		return nil, nil, nil
	}
	return staying, leaving, err
}
