package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// addon is one add-on of one cluster.
type addon struct {
	*clusterScope
	seen      bool // it has been installed during this task
	owners    *ownership
	addonName string
	desired   jsondoc.Object
	rollout   rollout
}

var addonPhases = map[string]reconcile.Phase{
	"initial": reconcile.Creating, "active": reconcile.Ready, "updating": reconcile.Busy, "upgrading": reconcile.Busy,
	"unhealthy": reconcile.Degraded, "deleting": reconcile.Deleting, "deleted": reconcile.Absent,
}

func (a *addon) String() string { return fmt.Sprintf("add-on %s of %s", a.addonName, a.clusterScope) }

func (a *addon) Observe(ctx context.Context) (reconcile.Observation, error) {
	if parent, err := a.readCached(ctx); err != nil || a.missing() {
		return parent, err
	}
	if a.unborn() {
		return a.predictInstance(ctx)
	}
	instance, err := a.addonInstance(ctx, a.addonName)
	observed, err := reconcile.NewObservation(instance, err, "state", addonPhases)
	observed.Derived, observed.Stalled = jsondoc.Object{"config": configOf(instance)}, a.stalled(ctx, observed)
	a.seen = a.seen || observed.Object != nil
	return observed, err
}

// configOf reads an instance's config, which is JSON inside a string.
func configOf(instance jsondoc.Object) jsondoc.Object {
	return jsondoc.Clone(jsondoc.AsObject(jsondoc.ParseOrNil([]byte(jsondoc.GetAs[string](instance, "config")))))
}

// entry returns the catalogue's entry for a version, or nil if that version is not on offer.
func (a *addon) entry(ctx context.Context, version string) (jsondoc.Object, error) {
	target, err := a.catalogueTarget(ctx)
	if err != nil {
		return nil, err
	}
	entry, err := a.Get(ctx, alibaba.DescribeAddon.Request(lo.Assign(target, jsondoc.Object{"version": version}), a.addonName))
	if alibaba.CodeOf(err) == alibaba.AddonNotFound {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the catalogue: %w", err)
	}
	return entry, nil
}

// entryOrLatest falls back to the latest entry, because an installed version can have left the catalogue.
func (a *addon) entryOrLatest(ctx context.Context, version string) (jsondoc.Object, error) {
	entry, err := a.entry(ctx, version)
	if entry == nil && err == nil && version != "" {
		return a.entry(ctx, "")
	}
	return entry, err
}

func supports(entry jsondoc.Object, action string) bool {
	return slices.Contains(jsondoc.GetAs[[]any](entry, "supported_actions"), any(action))
}

// compareVersions orders two add-on versions by their leading numbers. It ignores what follows a hyphen.
func compareVersions(a, b any) int {
	numbers := func(version any) string {
		core, _, _ := strings.Cut(strings.TrimPrefix(jsondoc.Text(version), "v"), "-")
		return core
	}
	return semver.Compare(numbers(a), numbers(b))
}

func sameVersion(a, b any) bool {
	return strings.TrimPrefix(jsondoc.Text(a), "v") == strings.TrimPrefix(jsondoc.Text(b), "v")
}

// newer returns the entry's record of a later version, or nil.
func newer(entry jsondoc.Object, version any) jsondoc.Object {
	return lo.FindOrElse(jsondoc.Objects(entry["newer_versions"]), nil, func(later jsondoc.Object) bool { return sameVersion(later["version"], version) })
}

func (a *addon) Resolve(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	if observed.Phase == reconcile.Absent {
		return nil, nil
	}
	if a.owners.isForeign(a.addonName) {
		version := catalogueVersion(jsondoc.GetAs[string](desired, "version"))
		if !jsondoc.IsSubset(jsondoc.AsObject(desired["config"]), configOf(observed.Object)) || version != "" && compareVersions(observed.Object["version"], version) < 0 {
			a.warn(a.addonName + " differs from the task, and is left alone because it was there before and installed_ignore is true")
		}
		clear(desired)
	}
	if err := a.resolveVersion(ctx, desired, observed); err != nil || observed.Predicted {
		return nil, err
	}
	return a.checkLastRollout(ctx, jsondoc.AsObject(desired["config"]), observed)
}

func (a *addon) resolveVersion(ctx context.Context, desired jsondoc.Object, observed reconcile.Observation) error {
	requested, installed := jsondoc.GetAs[string](desired, "version"), observed.Object["version"]
	if requested == "" || sameVersion(requested, installed) {
		delete(desired, "version")
		return nil
	}
	entry, err := a.entry(ctx, catalogueVersion(requested))
	switch {
	case err != nil:
		return err
	case entry != nil && entry["version"] == installed:
		delete(desired, "version")
	case newer(entry, installed) != nil || compareVersions(installed, cmp.Or(entry["version"], any(requested))) > 0:
		a.warn(fmt.Sprintf("%s runs %s, which is newer than %s; nothing is downgraded", a.addonName, installed, requested))
		delete(desired, "version")
	case entry != nil:
		desired["version"] = entry["version"]
	}
	return nil
}

// catalogueVersion turns latest into "", which is how the catalogue is asked for its latest.
func catalogueVersion(version string) string {
	if strings.EqualFold(version, semver.Latest) {
		return ""
	}
	return version
}

func (a *addon) PlanCreate(ctx context.Context, _, body jsondoc.Object) ([]reconcile.Step, error) {
	version, config := catalogueVersion(jsondoc.GetAs[string](body, "version")), jsondoc.GetAs[jsondoc.Object](body, "config")
	install := reconcile.Step{ID: "install", Name: "install " + a.addonName, ReadLag: readLag, Preview: jsondoc.Object{"name": a.addonName}}
	if a.missing() {
		return []reconcile.Step{install}, a.errMissing()
	}
	entry, err := a.entryOrLatest(ctx, version)
	switch {
	case err != nil:
		return nil, err
	case entry == nil:
		return nil, a.unknown(ctx)
	case version != "" && !sameVersion(entry["version"], version):
		return nil, fmt.Errorf("version %s is not on offer; the latest is %s", version, entry["version"])
	case !supports(entry, "Install"):
		return nil, errors.New("ACK does not let it be installed on this cluster")
	}
	if err := a.checkConfig(entry, config, nil); err != nil {
		return nil, err
	}
	version = jsondoc.Text(entry["version"])
	install.Preview["version"] = version
	install.Start = a.startBatch(alibaba.InstallAddons, withConfig(jsondoc.Object{"name": a.addonName, "version": version}, config))
	return a.owners.withClaim(a.addonName, install)
}

// warnIfMisspelt tells a task that found nothing to uninstall of a name that ACK does not know. It is a courtesy, so it never fails.
func (a *addon) warnIfMisspelt(ctx context.Context) error {
	if a.seen || a.missing() {
		return nil
	}
	if catalogue, err := a.catalogue(ctx); err == nil && jsondoc.Find(catalogue, "name", a.addonName) == nil {
		a.warn(fmt.Sprintf("ACK has no add-on %s for this cluster, so nothing was uninstalled", a.addonName))
	}
	return nil
}

func (a *addon) unknown(ctx context.Context) error {
	catalogue, err := a.catalogue(ctx)
	if err != nil {
		return fmt.Errorf("read the catalogue: %w", err)
	}
	if meant := schema.Suggest(a.addonName, jsondoc.Pluck(catalogue, "name")); meant != "" {
		return fmt.Errorf("ACK has no such add-on; did you mean %s?", meant)
	}
	return errors.New("ACK has no such add-on for this cluster; ali_cs_cluster_addons_info lists those that it has")
}

func (a *addon) PlanUpdate(ctx context.Context, observed reconcile.Observation, calls []schema.Call) ([]reconcile.Step, error) {
	call := calls[0]
	version, named := jsondoc.GetAs[string](call.Body, "version"), jsondoc.GetAs[jsondoc.Object](a.desired, "config")
	// Each top-level key that the task names is sent with its whole value, because how deep ACK merges is not documented.
	config := jsondoc.GetAs[jsondoc.Object](call.Body, "config")
	maps.DeleteFunc(config, func(key string, _ any) bool { return !lo.HasKey(named, key) })
	entry, err := a.entryOrLatest(ctx, jsondoc.Text(observed.Object["version"]))
	if err == nil && version != "" {
		entry, err = a.upgradeTarget(ctx, entry, observed.Object["version"], version)
		version = jsondoc.Text(entry["version"])
	}
	if err == nil && config != nil {
		err = a.checkConfig(entry, config, configOf(observed.Object))
	}
	step := reconcile.Step{ID: "upgrade/" + version, Name: fmt.Sprintf("upgrade %s to %s", a.addonName, version), Changes: call.Changes, ReadLag: readLag}
	step.Start = a.startBatch(alibaba.UpgradeAddons, withConfig(jsondoc.Object{"component_name": a.addonName, "next_version": version, "policy": "overwrite"}, config))
	if version == "" {
		step.ID, step.Name = "configure", "configure "+a.addonName
		step.Start = a.followRollout(a.startWhenIdle(alibaba.ModifyAddon.Request(withConfig(jsondoc.Object{}, config), a.id, a.addonName)))
		// An entry without a schema says nothing of an add-on that has a config all the same.
		if err == nil && !supports(entry, "Modify") && schemaOf(entry) != "" {
			err = errors.New("ACK does not let its config be changed")
		}
	}
	return []reconcile.Step{step}, err
}

// upgradeTarget returns the entry of version, if ACK allows the upgrade from the entry that is installed.
func (a *addon) upgradeTarget(ctx context.Context, from jsondoc.Object, installed any, version string) (jsondoc.Object, error) {
	later := newer(from, version)
	switch {
	case later == nil && from["version"] == installed:
		choices := jsondoc.Pluck(jsondoc.Objects(from["newer_versions"]), "version")
		return nil, fmt.Errorf("version %s is not an upgrade of %s; the upgrades are %s", version, installed, jsondoc.Format(choices))
	case later != nil && later["upgradable"] != true:
		return nil, fmt.Errorf("it cannot be upgraded to %s on this cluster; that needs Kubernetes %v", version, later["minimum_cluster_version"])
	case later != nil:
		version = jsondoc.Text(later["version"])
	}
	target, err := a.entry(ctx, version)
	if target == nil && err == nil {
		err = fmt.Errorf("version %s is not on offer", version)
	}
	return target, err
}

func (a *addon) PlanDelete(ctx context.Context, observed reconcile.Observation) ([]reconcile.Step, error) {
	if a.owners.isForeign(a.addonName) {
		return nil, nil
	}
	entry, err := a.entryOrLatest(ctx, jsondoc.Text(observed.Object["version"]))
	if err != nil {
		return nil, err
	}
	if entry != nil && !supports(entry, "Uninstall") {
		if a.tornDown {
			return nil, nil // it goes with its cluster
		}
		return nil, errors.New("it is a system add-on, which ACK cannot uninstall; take it off the list, or give installed_ignore: true")
	}
	body := jsondoc.Object{"name": a.addonName}
	if cleanUp := a.desired["cleanup_cloud_resources"]; cleanUp != nil {
		body["cleanup_cloud_resources"] = cleanUp
	} else if a.addonName == "ack-virtual-node" {
		return nil, errors.New("cleanup_cloud_resources must say whether its cloud resources go with it")
	}
	return []reconcile.Step{{
		ID: "uninstall", Name: "uninstall " + a.addonName,
		// The ownership tag is removed only once the add-on is gone, so even wait: false waits for that.
		NeedsFollowUp: a.owners.owns(a.addonName),
		Start:         a.startBatch(alibaba.UninstallAddons, body),
	}}, nil
}

// startBatch sends a batch of one add-on, because ACK does not document the order or the atomicity of a longer one.
func (a *addon) startBatch(action alibaba.Action, entry jsondoc.Object) reconcile.StartFunc {
	return a.startWhenIdle(action.Request([]any{entry}, a.id))
}

// withConfig adds a config, if it is not empty, as JSON inside a string. ACK merges it into the add-on's current one.
func withConfig(body, config jsondoc.Object) jsondoc.Object {
	if len(config) > 0 {
		body["config"] = jsondoc.Format(config)
	}
	return body
}
