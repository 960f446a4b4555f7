package gce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// pointer is a reference or a selector, with Crossplane's policy.
type pointer struct {
	option   string
	name     string            // of a reference
	labels   map[string]string // of a selector
	always   bool              // it outranks a literal value, and the live one
	optional bool
}

// pointerOf returns what block offers for the member base, or nil. A reference wins, unless the selector is Always.
func pointerOf(block jsondoc.Object, base, prefix string) *pointer {
	var chosen *pointer
	for _, member := range []string{base + "Ref", base + "Selector"} {
		given, exists := block[member].(jsondoc.Object)
		p := &pointer{
			option: prefix + schema.SnakeCase(member), name: jsondoc.GetAs[string](given, "name"), labels: map[string]string{},
			always: jsondoc.Get(given, "policy.resolve") == "Always", optional: jsondoc.Get(given, "policy.resolution") == "Optional",
		}
		for key, value := range jsondoc.GetAs[jsondoc.Object](given, "matchLabels") {
			p.labels[key] = jsondoc.Text(value)
		}
		if exists && (chosen == nil || p.always) {
			chosen = p
		}
	}
	return chosen
}

func (p *pointer) check(nameRule string) error {
	switch {
	case p == nil:
		return nil
	case strings.HasSuffix(p.option, "_ref"):
		return ansible.CheckName(p.option+".name", nameRule, p.name)
	case len(p.labels) == 0:
		return schema.OptionErrorf(p.option+".match_labels", "needs at least one label")
	}
	return nil
}

// pick chooses among the matches. It keeps the current target if that matches, and returns "" for none.
func (p *pointer) pick(matches []string, isCurrent func(string) bool) (string, error) {
	if current := slices.DeleteFunc(slices.Clone(matches), func(m string) bool { return !isCurrent(m) }); len(current) == 1 {
		return current[0], nil
	}
	if len(matches) > 1 {
		return "", schema.OptionErrorf(p.option, "matches several: %s; add a label that tells them apart", strings.Join(matches, ", "))
	}
	return strings.Join(matches, ""), nil
}

func (p *pointer) unresolved(noun string) error {
	if p.name != "" {
		return fmt.Errorf("%s: the %s %s %w", p.option, noun, p.name, reconcile.ErrDependencyMissing)
	}
	return fmt.Errorf("%s: a %s with the labels %s %w", p.option, noun, jsondoc.Format(p.labels), reconcile.ErrDependencyMissing)
}

func (g *group) templates() collection {
	templates := g.collection
	templates.scope, templates.place, templates.kind = "regions", google.RegionOf(g.place), "nodeTemplates"
	return templates
}

func (g *group) checkReferences(want jsondoc.Object) error {
	problems := []error{pointerOf(want, "nodeTemplate", "").check("resource_name"), checkShares(want)}
	literal := jsondoc.GetAs[string](want, "nodeTemplate")
	if parts := schema.LinkParts(literal); strings.Contains(literal, "/") && (parts["nodeTemplates"] == "" || parts["regions"] != g.templates().place) {
		problems = append(problems, schema.OptionErrorf("node_template", "must be a template of the region %s, not %.200q", g.templates().place, literal))
	} else if literal != "" {
		problems = append(problems, ansible.CheckName("node_template", "resource_name", path.Base(literal)))
	}
	return errors.Join(problems...)
}

// resolveTemplate leaves in want the template's path, or nothing if the live one is to stay.
func (g *group) resolveTemplate(ctx context.Context, want jsondoc.Object, have reconcile.Observation) error {
	p, literal := pointerOf(want, "nodeTemplate", ""), jsondoc.GetAs[string](want, "nodeTemplate")
	delete(want, "nodeTemplateRef")
	delete(want, "nodeTemplateSelector")
	set := func(name string) { want["nodeTemplate"] = g.templates().path(name) }
	if owner := schema.LinkParts(literal)["projects"]; literal != "" && (owner == "" || !google.ProjectsDiffer(owner, g.Project)) {
		set(path.Base(literal))
	}
	current := path.Base(jsondoc.GetAs[string](have.Object, "nodeTemplate"))
	switch {
	case p == nil, !p.always && literal != "":
		return nil
	case !p.always && have.Object != nil:
		if p.name != "" && p.name != current {
			g.warn(fmt.Sprintf("%s names %s, but the group keeps %s; policy.resolve: Always would change it", p.option, p.name, current))
		}
		return nil
	}
	matches, err := g.matchingTemplates(ctx, p)
	if err != nil {
		return fmt.Errorf("%s: %w", p.option, err)
	}
	name, err := p.pick(matches, func(match string) bool { return match == current })
	switch {
	case err != nil:
		return err
	case name != "":
		set(name)
	case p.optional:
		g.warn(p.unresolved("node template").Error())
	default:
		set(cmp.Or(p.name, "unresolved")) // for check mode, which goes on
		return p.unresolved("node template")
	}
	return nil
}

func (g *group) matchingTemplates(ctx context.Context, p *pointer) ([]string, error) {
	if p.name != "" {
		found, err := member{g.templates(), p.name}.read(ctx)
		if err != nil || found.Phase == reconcile.Absent {
			return nil, err
		}
		return []string{p.name}, nil
	}
	all, err := g.List(ctx, google.Request{API: google.Compute, Method: http.MethodGet, Path: g.templates().path()}, "items")
	var names []string
	for _, candidate := range all {
		if google.HasLabels(candidate["nodeAffinityLabels"], p.labels) {
			names = append(names, jsondoc.Text(candidate["name"]))
		}
	}
	return names, err
}
