package ack

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

// staleTime limits how long after ModifyClusterAddon the first read shows the old state.
const staleTime = time.Minute

// addon is an installed add-on.
type addon struct {
	version, config string
	// state is set by tests only. Empty is active.
	state string
	// stale is what the next read returns, if it comes before staleUntil.
	stale      object
	staleUntil time.Time
}

func (c *cluster) putAddon(name string, a *addon) {
	c.addons[name] = a
	if kind := findEntry(name).Resource; kind != "" {
		c.ensureResource(kind, "addon")
	}
}

func (c *cluster) addonState(name string) string {
	for _, t := range c.running {
		if slices.Contains(t.addons, name) {
			return t.addonState
		}
	}
	if a := c.addons[name]; a != nil && a.state != "" {
		return a.state
	}
	return "active"
}

func (c *cluster) addonView(name string) object {
	return object{
		"name": name, "version": c.addons[name].version, "state": c.addonState(name), "config": c.addons[name].config,
		"logging": object{"capable": false, "enabled": false},
	}
}

func (c *cluster) installed(name string) error {
	if c.addons[name] == nil {
		return notFound("AddonNotFound", "Add-on %q is not installed in cluster %s.", name, c.id)
	}
	return nil
}

// entry lets an add-on that has a config take another, even if its schema is empty.
func (c *cluster) entry(name string) entry {
	e := findEntry(name)
	if a := c.addons[name]; a != nil && a.config != "" && e.Properties == nil {
		e.FreeForm = true
	}
	return e
}

// addonIdle refuses a write during any task, another add-on's included.
func (c *cluster) addonIdle(name string) error {
	switch {
	case c.state() != running:
		return aliapi.WrongState(aliapi.ClusterStatusForbidden, c.state())
	case len(c.running) > 0 || slices.Contains(busyStates, c.addonState(name)):
		return aliapi.WrongState(aliapi.ClusterStatusForbidden, "updating")
	}
	return nil
}

func listAddons(r *request) (any, error) {
	views := []object{}
	for _, name := range slices.Sorted(maps.Keys(r.cluster.addons)) {
		views = append(views, object{"name": name, "version": r.cluster.addons[name].version, "state": r.cluster.addonState(name)})
	}
	return object{"addons": views}, nil
}

func (s *Service) getAddon(r *request) (any, error) {
	name := r.PathValue("addon")
	if err := r.cluster.installed(name); err != nil {
		if code := s.quirks.AbsentAddonCode; code != "" {
			err = notFound(code, "The resource is not found.")
		}
		return nil, err
	}
	if a := r.cluster.addons[name]; r.Now.Before(a.staleUntil) {
		a.staleUntil = time.Time{}
		return a.stale, nil
	}
	return r.cluster.addonView(name), nil
}

func listAddonObjects(r *request) (any, error) {
	name := r.PathValue("addon")
	return object{"kubernetes_objects": []object{
		{"group": "apps", "version": "v1", "kind": "Deployment", "namespace": addonNamespace, "name": name},
	}}, r.cluster.installed(name)
}

// planBatch checks every member of a batch before any takes effect. A nil plan changes nothing.
func planBatch(r *request, nameField string, plan func(name string, item object) (*addon, error)) (map[string]*addon, error) {
	if len(r.items) == 0 {
		return nil, missing("A list of add-ons")
	}
	plans := map[string]*addon{}
	for _, item := range r.items {
		name := doc.String(item, nameField)
		if _, repeated := plans[name]; repeated {
			return nil, aliapi.Invalid("Add-on %s is listed twice.", name)
		}
		wanted, err := plan(name, item)
		if err := firstError(required(item, nameField), r.cluster.addonIdle(name), err); err != nil {
			return nil, err
		}
		plans[name] = wanted
	}
	return plans, nil
}

// addonTask runs step for each member of a batch.
func addonTask(kind, state string, plans map[string]*addon, step func(name string, wanted *addon) error) *task {
	names := slices.Sorted(maps.Keys(plans))
	return &task{kind: "cluster_addon_" + kind, addonState: state, addons: names, apply: func() error {
		var errs []error
		for _, name := range names {
			errs = append(errs, step(name, plans[name]))
		}
		return errors.Join(errs...)
	}}
}

func (c *cluster) planInstall(name string, item object) (*addon, error) {
	e := findEntry(name)
	version := cmp.Or(doc.String(item, "version"), e.latest(c.version()))
	if err := e.offers(version); err != nil {
		return nil, err
	}
	switch {
	case c.addons[name] != nil:
		return nil, refuse("AddonAlreadyInstalled", "Add-on %s is installed already.", name)
	case !e.runsOn(version, c.version()):
		return nil, aliapi.Invalid("Add-on %s %s needs Kubernetes %s.", name, version, e.Needs[version])
	}
	return e.configured(version, "", doc.String(item, "config"))
}

func (s *Service) installAddons(r *request) (any, error) {
	c := r.cluster
	plans, err := planBatch(r, "name", c.planInstall)
	if err != nil {
		return nil, err
	}
	t := addonTask("install", "initial", plans, func(name string, wanted *addon) error {
		if wanted == nil {
			return nil
		}
		c.putAddon(name, wanted)
		return s.deploy(name, wanted.version, s.readyTime)
	})
	t.abandon = func(bool) {
		for name := range plans {
			delete(c.addons, name)
		}
	}
	for name, wanted := range plans {
		if wanted != nil {
			c.addons[name] = wanted
		}
	}
	return s.start(r, t), nil
}

// rollOut is the step of an upgrade or a new config.
func (s *Service) rollOut(c *cluster) func(string, *addon) error {
	return func(name string, wanted *addon) error {
		if wanted == nil {
			return nil
		}
		c.addons[name].version, c.addons[name].config = wanted.version, wanted.config
		if reason := s.quirks.FailedRollouts[name]; reason != "" {
			return errors.New(reason)
		}
		return s.deploy(name, wanted.version, s.readyTime)
	}
}

func (s *Service) upgradeAddons(r *request) (any, error) {
	c := r.cluster
	plans, err := planBatch(r, "component_name", func(name string, item object) (*addon, error) {
		e, next := c.entry(name), doc.String(item, "next_version")
		if err := firstError(c.installed(name), required(item, "next_version"), e.offers(next), oneOf(item, "policy", "overwrite", "canary")); err != nil {
			return nil, err
		}
		current := c.addons[name]
		if !slices.Contains(e.newer(current.version), next) || !e.runsOn(next, c.version()) {
			return nil, aliapi.Invalid("Add-on %s cannot be upgraded from %s to %s.", name, current.version, next)
		}
		if err := oneOf(item, "version", current.version); err != nil {
			return nil, err
		}
		return e.configured(next, current.config, doc.String(item, "config"))
	})
	if err != nil {
		return nil, err
	}
	for name := range plans {
		c.addons[name].staleUntil = time.Time{}
	}
	return s.start(r, addonTask("upgrade", "upgrading", plans, s.rollOut(c))), nil
}

func (s *Service) modifyAddon(r *request) (any, error) {
	c, name := r.cluster, r.PathValue("addon")
	e := c.entry(name)
	if err := firstError(c.installed(name), c.addonIdle(name), e.supports("Modify"), required(r.body, "config")); err != nil {
		return nil, err
	}
	current := c.addons[name]
	wanted, err := e.configured(current.version, current.config, doc.String(r.body, "config"))
	if err != nil {
		return nil, err
	}
	current.stale, current.staleUntil = c.addonView(name), r.Now.Add(staleTime)
	s.start(r, addonTask("modify", "updating", map[string]*addon{name: wanted}, s.rollOut(c)))
	return noBody(), nil
}

func (s *Service) uninstallAddons(r *request) (any, error) {
	c := r.cluster
	plans, err := planBatch(r, "name", func(name string, item object) (*addon, error) {
		err := firstError(c.installed(name), findEntry(name).supports("Uninstall"))
		if err == nil && name == "ack-virtual-node" {
			err = required(item, "cleanup_cloud_resources")
		}
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	return s.start(r, addonTask("uninstall", "deleting", plans, func(name string, _ *addon) error {
		delete(c.addons, name)
		return s.undeploy(name)
	})), nil
}
