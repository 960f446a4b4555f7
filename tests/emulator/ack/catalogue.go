package ack

import (
	_ "embed"
	"slices"
	"sync"

	"cloudkube/clusters/tests/emulator/doc"
)

const (
	flannel = "kube-flannel-ds"
	terway  = "terway-eniip"
)

// entry is an add-on on offer.
type entry struct {
	Name, Category              string
	Default, Managed, Removable bool
	// Versions are oldest first. Needs gives the oldest cluster that a version runs on.
	Versions []string
	Needs    map[string]string
	// Bundled is the version that a new cluster gets, if not the latest.
	Bundled string
	// Properties are those of the config's schema. Closed forbids others.
	Properties object
	Closed     bool
	// FreeForm takes any config, though its schema is empty.
	FreeForm bool
	// Resource is the kind of cloud resource that the add-on creates.
	Resource string
}

//go:embed catalogue.json
var catalogueJSON []byte

var catalogue = sync.OnceValue(func() []entry { return mustParse[[]entry](catalogueJSON) })

// findEntry returns an entry without versions or actions for an unknown name.
func findEntry(name string) entry {
	for _, e := range catalogue() {
		if e.Name == name {
			return e
		}
	}
	return entry{Name: name}
}

func (e entry) runsOn(version, clusterVersion string) bool {
	return !older(clusterVersion, e.Needs[version])
}

func (e entry) latest(clusterVersion string) string {
	for _, version := range slices.Backward(e.Versions) {
		if e.runsOn(version, clusterVersion) {
			return version
		}
	}
	return ""
}

// newer returns the versions after one. All are newer than one that has left the catalogue.
func (e entry) newer(version string) []string {
	return e.Versions[slices.Index(e.Versions, version)+1:]
}

func (e entry) offers(version string) error {
	if !slices.Contains(e.Versions, version) {
		return notFound("AddonNotFound", "Add-on %q with version %q is not in the catalogue.", e.Name, version)
	}
	return nil
}

func (e entry) actions() []string {
	actions := []string{"Install", "Upgrade"}
	if e.Properties != nil || e.FreeForm {
		actions = append(actions, "Modify")
	}
	if e.Removable {
		actions = append(actions, "Uninstall")
	}
	return actions
}

func (e entry) supports(action string) error {
	if !slices.Contains(e.actions(), action) {
		return refuse("AddonActionNotSupported", "Add-on %s does not support %s.", e.Name, action)
	}
	return nil
}

func (e entry) schema() object {
	return object{
		"$schema": "http://json-schema.org/draft-07/schema#", "type": "object",
		"properties": e.Properties, "additionalProperties": e.FreeForm || e.Properties != nil && !e.Closed,
	}
}

func (e entry) view(version string) object {
	view := object{
		"name": e.Name, "version": version, "category": e.Category, "architecture": []string{"amd64", "arm64"},
		"config_schema": "", "install_by_default": e.Default, "managed": e.Managed, "supported_actions": e.actions(),
	}
	if e.Properties != nil {
		view["config_schema"] = doc.Text(e.schema())
	}
	return view
}

// targetVersion returns the Kubernetes version that a catalogue call asks about.
func (s *Service) targetVersion(r *request) (string, error) {
	id := r.query.Get("cluster_id")
	if id == "" {
		return r.query.Get("cluster_version"), r.requireQuery("region_id", "cluster_type", "profile", "cluster_spec", "cluster_version")
	}
	if c := s.findFor(r, id); c != nil {
		return c.version(), nil
	}
	return "", clusterNotFound(id)
}

func (s *Service) listCatalogue(r *request) (any, error) {
	clusterVersion, err := s.targetVersion(r)
	var views []object
	for _, e := range catalogue() {
		views = append(views, e.view(e.latest(clusterVersion)))
	}
	return object{"addons": views}, err
}

func (s *Service) describeAddon(r *request) (any, error) {
	clusterVersion, err := s.targetVersion(r)
	e, version := findEntry(r.PathValue("addon")), r.query.Get("version")
	if version == "" {
		version = e.latest(clusterVersion)
	}
	if err := firstError(err, e.offers(version)); err != nil {
		return nil, err
	}
	view, newer := e.view(version), []object{}
	for _, next := range e.newer(version) {
		newer = append(newer, object{"version": next, "upgradable": e.runsOn(next, clusterVersion), "minimum_cluster_version": e.Needs[next]})
	}
	view["newer_versions"] = newer
	return view, nil
}
