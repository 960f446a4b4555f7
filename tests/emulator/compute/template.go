package compute

import (
	"regexp"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

func (s *Service) insertTemplate(r *request) (any, error) {
	if err := s.claimName(r); err != nil {
		return nil, err
	}
	nodeType := doc.String(r.body, "nodeType")
	if (nodeType != "") == doc.Has(r.body, "nodeTypeFlexibility") {
		return nil, invalid("resource.nodeType", nodeType, "Exactly one of nodeType and nodeTypeFlexibility must be specified.")
	}
	if nodeType != "" && !nodeTypePattern.MatchString(nodeType) {
		return nil, invalid("resource.nodeType", nodeType, "Must be the name of a node type.")
	}
	for _, disk := range doc.List[object](r.body, "disks") {
		if diskType := doc.String(disk, "diskType"); !namePattern.MatchString(diskType) {
			return nil, invalid("resource.disks.diskType", diskType, "Must be the name of a disk type.")
		}
	}
	for _, key := range []string{"description", "nodeType", "nodeAffinityLabels", "accelerators", "disks"} {
		if text := doc.Text(r.body[key]); text == `""` || text == "{}" || text == "[]" {
			delete(r.body, key)
		}
	}
	for path, unspecified := range map[string]string{
		"cpuOvercommitType": "CPU_OVERCOMMIT_TYPE_UNSPECIFIED", "serverBinding.type": "SERVER_BINDING_TYPE_UNSPECIFIED",
	} {
		if doc.Get(r.body, path) == unspecified {
			doc.Delete(r.body, path)
		}
	}
	doc.Default(r.body, object{"serverBinding.type": "RESTART_NODE_ON_ANY_SERVER"})
	return s.insert(r, &resource{ID: r.id, doc: r.body}), nil
}

func (s *Service) deleteTemplate(_ *request, t *resource) (effect, error) {
	for _, id := range s.sortedIDs() {
		if g := s.resources[id]; g.doc["nodeTemplate"] == t.link() || g.nextTemplate == t.link() {
			return nil, inUse("node_template", t.path(), id.path())
		}
	}
	return func(time.Time) { delete(s.resources, t.ID) }, nil
}

var templatePattern = regexp.MustCompile(`^(?:(?:https?://[^/]+/compute/\w+/|/)?projects/([^/]+)/)?regions/([^/]+)/nodeTemplates/([^/]+)$`)

// wantedTemplate finds the template that a request names for its group.
func (s *Service) wantedTemplate(r *request) (*resource, error) {
	reference := doc.String(r.body, "nodeTemplate")
	parts := templatePattern.FindStringSubmatch(reference)
	switch {
	case reference == "":
		return nil, missing("resource.nodeTemplate")
	case parts == nil:
		return nil, invalid("resource.nodeTemplate", reference, "The URL is malformed.")
	case parts[2] != gapi.RegionOf(r.id.location):
		return nil, invalid("resource.nodeTemplate", reference, "The node template must be in the region of the node group.")
	case parts[1] == "":
		parts[1] = r.id.project
	}
	return s.findIdle(TemplateID(s.Projects.ID(parts[1]), parts[2], parts[3]))
}

// template returns the document of a group's template, or nil if an edit broke the link.
func (s *Service) template(g *resource) object {
	parts := templatePattern.FindStringSubmatch(doc.String(g.doc, "nodeTemplate"))
	if parts == nil {
		return nil
	}
	return s.Get(TemplateID(parts[1], parts[2], parts[3]))
}

func (s *Service) setTemplate(r *request, g *resource) (effect, error) {
	t, err := s.wantedTemplate(r)
	if err != nil {
		return nil, err
	}
	if err := checkScaleIn(g.doc, t.doc); err != nil {
		return nil, err
	}
	g.nextTemplate = t.link()
	return func(time.Time) { g.doc["nodeTemplate"] = t.link() }, nil
}
