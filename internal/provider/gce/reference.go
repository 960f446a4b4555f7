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

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// reference is one of Crossplane's references or selectors, with its policy.
type reference struct {
	option     string
	name       string            // of a reference
	labels     map[string]string // of a selector
	always     bool              // resolve: Always, which overrides a literal value and the live one
	optional   bool
	isSelector bool
}

// referenceFor returns the block's reference or selector for the member base, or nil. Of both, the selector counts only with resolve: Always.
func referenceFor(block jsondoc.Object, base, prefix string) *reference {
	var chosen *reference
	for _, member := range []string{base + "Ref", base + "Selector"} {
		given, exists := block[member].(jsondoc.Object)
		ref := &reference{
			option: prefix + schema.SnakeCase(member), name: jsondoc.GetAs[string](given, "name"),
			labels:     lo.MapValues(jsondoc.GetAs[jsondoc.Object](given, "matchLabels"), func(value any, _ string) string { return jsondoc.Text(value) }),
			isSelector: member == base+"Selector", always: jsondoc.Get(given, "policy.resolve") == "Always", optional: jsondoc.Get(given, "policy.resolution") == "Optional",
		}
		if exists && (chosen == nil || ref.always) {
			chosen = ref
		}
	}
	return chosen
}

func (ref *reference) check(nameRule string) error {
	switch {
	case ref == nil:
		return nil
	case !ref.isSelector:
		return options.CheckName(ref.option+".name", nameRule, ref.name)
	case len(ref.labels) == 0:
		return schema.OptionErrorf(ref.option+".match_labels", "needs at least one label")
	}
	return nil
}

// pick chooses among the matches. It keeps the current target if that matches, and returns "" for none.
func (ref *reference) pick(matches []string, isCurrent func(string) bool) (string, error) {
	if current := slices.DeleteFunc(slices.Clone(matches), func(m string) bool { return !isCurrent(m) }); len(current) == 1 {
		return current[0], nil
	}
	if len(matches) > 1 {
		return "", schema.OptionErrorf(ref.option, "matches several: %s; add a label that tells them apart", strings.Join(matches, ", "))
	}
	return strings.Join(matches, ""), nil
}

// unresolved says what was looked for. labels is the field that a selector is matched against.
func (ref *reference) unresolved(noun, labels string) error {
	if ref.name != "" {
		return fmt.Errorf("%s: the %s %s %w", ref.option, noun, ref.name, reconcile.ErrDependencyMissing)
	}
	return fmt.Errorf("%s: a %s with the %s %s %w", ref.option, noun, labels, jsondoc.Format(ref.labels), reconcile.ErrDependencyMissing)
}

const templateLabels = "node_affinity_labels"

func (g *group) templates() collection {
	templates := g.collection
	templates.Collection, templates.Location, templates.resource = "regions", google.RegionOf(g.Location), "nodeTemplates"
	return templates
}

func checkTemplate(desired jsondoc.Object, region string) error {
	errs := []error{referenceFor(desired, "nodeTemplate", "").check("resource_name")}
	literal := jsondoc.GetAs[string](desired, "nodeTemplate")
	if parts := schema.LinkParts(literal); strings.Contains(literal, "/") && (parts["nodeTemplates"] == "" || parts["regions"] != region) {
		errs = append(errs, schema.OptionErrorf("node_template", "must be a template of the region %s, not %.200q", region, literal))
	} else if literal != "" {
		errs = append(errs, options.CheckName("node_template", "resource_name", path.Base(literal)))
	}
	return errors.Join(errs...)
}

// resolveTemplate sets the template's path in desired, or leaves it out if the group is to keep its template.
func (g *group) resolveTemplate(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) error {
	ref, literal := referenceFor(desired, "nodeTemplate", ""), jsondoc.GetAs[string](desired, "nodeTemplate")
	delete(desired, "nodeTemplateRef")
	delete(desired, "nodeTemplateSelector")
	if literal == "" && ref != nil {
		delete(desired, "nodeTemplate")
	}
	set := func(name string) { desired["nodeTemplate"] = g.templates().path(name) }
	if owner := schema.LinkParts(literal)["projects"]; literal != "" && (owner == "" || !google.ProjectsDiffer(owner, g.Project)) {
		set(path.Base(literal))
	}
	current := path.Base(jsondoc.GetAs[string](observed.Object, "nodeTemplate"))
	switch {
	case ref == nil, !ref.always && literal != "":
		return nil
	case !ref.always && observed.Object != nil:
		return g.warnOfKeptTemplate(ctx, ref, current)
	}
	matches, err := g.matchingTemplates(ctx, ref)
	if err != nil {
		return fmt.Errorf("%s: %w", ref.option, err)
	}
	name, err := ref.pick(matches, func(match string) bool { return match == current })
	switch {
	case err != nil:
		return err
	case name != "":
		set(name)
	case ref.optional:
		g.Warn(ref.unresolved("node template", templateLabels).Error())
	default:
		set(cmp.Or(ref.name, "unresolved")) // a placeholder, so that check mode can plan the creation
		return ref.unresolved("node template", templateLabels)
	}
	return nil
}

// warnOfKeptTemplate says where a reference or a selector that is not resolved again would give another template.
func (g *group) warnOfKeptTemplate(ctx context.Context, ref *reference, current string) error {
	if !ref.isSelector {
		if ref.name != current {
			g.Warn(fmt.Sprintf("%s names %s, but the group keeps %s; policy.resolve: Always would change it", ref.option, ref.name, current))
		}
		return nil
	}
	found, err := g.readTemplate(ctx, current)
	if found.Object != nil && !jsondoc.HasStrings(found.Object["nodeAffinityLabels"], ref.labels) {
		g.Warn(fmt.Sprintf("%s does not match the %s of %s, which the group keeps; policy.resolve: Always would change it", ref.option, templateLabels, current))
	}
	return err
}

// readTemplate serves only checks, so a template that the caller may not read has no phase and is left for the server to judge.
func (g *group) readTemplate(ctx context.Context, name string) (reconcile.Observation, error) {
	found, err := g.observeTemplate(ctx, name)
	if cloud.KindOf(err) == cloud.Denied {
		return reconcile.Observation{}, nil
	}
	return found, err
}

// checkTemplateExists keeps a task from failing on a new template after its other steps.
func (g *group) checkTemplateExists(ctx context.Context, link string) error {
	parts := schema.LinkParts(link)
	if parts["nodeTemplates"] == "" || google.ProjectsDiffer(parts["projects"], g.Project) {
		return nil
	}
	found, err := g.readTemplate(ctx, parts["nodeTemplates"])
	if err == nil && found.Phase == reconcile.Absent {
		return fmt.Errorf("node_template: the node template %s %w", parts["nodeTemplates"], reconcile.ErrDependencyMissing)
	}
	return err
}

func (g *group) matchingTemplates(ctx context.Context, ref *reference) ([]string, error) {
	if ref.name != "" {
		found, err := g.observeTemplate(ctx, ref.name)
		if err != nil || found.Phase == reconcile.Absent {
			return nil, err
		}
		return []string{ref.name}, nil
	}
	all, err := g.List(ctx, google.Request{API: google.Compute, Method: http.MethodGet, Path: g.templates().path()}, "items")
	for name, then := range g.predictedTemplates(ctx) {
		if then.Predicted {
			all = append(all, lo.Assign(then.Object, jsondoc.Object{"name": name}))
		}
	}
	matches := lo.Filter(all, func(candidate jsondoc.Object, _ int) bool {
		return jsondoc.HasStrings(candidate["nodeAffinityLabels"], ref.labels)
	})
	return slices.Sorted(slices.Values(jsondoc.Pluck(matches, "name"))), err
}
