package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Addons is a list of add-ons on an ACK cluster. Each is a target of its own.
var Addons = &provider.Kind{
	Module: "ali_cs_cluster_addons", Noun: "add-ons", Provider: Provider, Role: provider.RoleAddons, Timeout: time.Hour,
	Address:  provider.Address{ClusterName: "cluster_name", ClusterID: "cluster_id", Location: "alicloud_region"},
	Fields:   sync.OnceValue(specOfAddonSet.Build),
	NewSpec:  func() provider.Spec { return &addonsSpec{} },
	NewQuery: func() provider.Query { return &addonsQuery{} },
}

const ensureAdmin = "EnsureAdminRoleAndBinding"

type addonsSpec struct {
	InstalledIgnore bool                 `option:"installed_ignore" default:"false"`
	WaitUntil       []kube.WaitCondition `option:"wait_until" validate:"dive"`
	RolePolicy      string               `option:"role_policy" enum:"EnsureAdminRoleAndBinding,None"`
	ValidationMode  string               `option:"validation_mode" enum:"Basic,Strict" default:"Basic"`
	PrivateEndpoint *bool                `option:"private_endpoint"`
	Parent          parentOptions        `option:",squash"`
}

// desiredAddons returns the task's add-ons, followed by the names of those that only init_provider lists.
func desiredAddons(r *provider.Request) []jsondoc.Object {
	addons := jsondoc.Objects(r.Fields["addons"])
	for _, initial := range jsondoc.Objects(r.Initial["addons"]) {
		if jsondoc.Find(addons, "name", initial["name"]) == nil {
			addons = append(addons, jsondoc.Object{"name": initial["name"]})
		}
	}
	return addons
}

// waits tells whether any entry of wait_until applies to the task's state.
func (o *addonsSpec) waits(r *provider.Request) bool {
	return slices.ContainsFunc(o.WaitUntil, func(c kube.WaitCondition) bool { return c.Trigger(r.State) != reconcile.Never })
}

func (o *addonsSpec) Validate(r *provider.Request) error {
	errs := []error{o.Parent.validate(r.Env)}
	for i, entry := range desiredAddons(r) {
		option, name := fmt.Sprintf("addons[%d].name", i), jsondoc.Text(entry["name"])
		if o.InstalledIgnore && len(ownerTagPrefix+name) > maxTagKeyLength {
			errs = append(errs, schema.OptionErrorf(option, "is too long for the tag that installed_ignore needs"))
		}
		errs = append(errs, options.CheckName(option, "dotted_name", name))
	}
	if r.Fields["addons"] == nil && r.Initial["addons"] == nil {
		errs = append(errs, schema.OptionErrorf("addons", "is required"))
	}
	for i := range o.WaitUntil {
		errs = append(errs, o.WaitUntil[i].Validate(fmt.Sprintf("wait_until[%d]", i)))
	}
	if o.waits(r) && !r.Wait {
		errs = append(errs, schema.OptionErrorf("wait", "cannot be false together with wait_until"))
	}
	return errors.Join(errs...)
}

func (o *addonsSpec) Bind(r *provider.Request) provider.Binding {
	s := o.Parent.scope
	owners, api := &ownership{clusterScope: s, tracked: o.InstalledIgnore}, &kubeAccess{clusterScope: s, env: r.Env, private: o.PrivateEndpoint}
	b := provider.Binding{Connection: owners, AddFacts: func(facts jsondoc.Object, outcome reconcile.Result) {
		installed := slices.DeleteFunc(append([]jsondoc.Object{}, outcome.Objects...), func(object jsondoc.Object) bool { return object == nil })
		facts["cluster_id"], facts["addons"], facts["wait_until_data"] = s.id, installed, append([]any{}, outcome.ConditionValues...)
		facts["cluster_name"], facts["region_id"] = cmp.Or(jsondoc.GetAs[string](s.last.Object, "name"), s.name), s.Region
	}}
	var needs []string
	if o.RolePolicy == ensureAdmin || o.RolePolicy == "" && o.waits(r) {
		role := r.Target("role_policy")
		role.Dependent, role.NoWait = adminRole{api}, false
		b.Targets, needs = append(b.Targets, role), []string{role.ID}
	}
	for _, entry := range desiredAddons(r) {
		name := jsondoc.Text(entry["name"])
		target := r.Target("addons/" + name)
		resource := &addon{clusterScope: s, owners: owners, addonName: name, desired: entry}
		if target.Resource, target.Needs, target.KeepsNodes = resource, needs, true; r.Absent() {
			b.Checks = append(b.Checks, resource.warnIfMisspelt)
		}
		target.Schema, target.Desired, target.Initial = specOfDesiredAddon.Build(), entry, jsondoc.Find(jsondoc.Objects(r.Initial["addons"]), "name", name)
		target.Schema.Option = "addons." + name // the start of its changes' paths
		// Each add-on needs the one before it, because users list them in the order in which they depend on each other.
		b.Targets, owners.listed, needs = append(b.Targets, target), append(owners.listed, name), []string{target.ID}
	}
	if r.Absent() {
		b.Targets = append(b.Targets, r.Dependent("ownership_tags", owners, b.Targets))
	}
	b.Checks = append(b.Checks, s.mustExist(r.Absent()))
	for i := range o.WaitUntil {
		c := o.WaitUntil[i].Bind(fmt.Sprintf("wait_until[%d]", i), r.State, api.connect)
		if b.Conditions = append(b.Conditions, c); c.Trigger == reconcile.Never {
			continue
		}
		if b.Timeout = max(b.Timeout, c.Timeout); o.ValidationMode == "Strict" {
			b.Checks = append(b.Checks, o.WaitUntil[i].CheckKind(fmt.Sprintf("wait_until[%d]", i), api.connect), readable(c))
		}
	}
	return b
}

// mustExist is validation_mode: Basic. It checks the cluster even for a task without add-ons.
func (s *clusterScope) mustExist(absent bool) func(context.Context) error {
	return func(ctx context.Context) error {
		if s.last.Phase == "" {
			if _, err := s.read(ctx); err != nil {
				return err
			}
		}
		if s.forecast != nil {
			return nil // the stack's cluster speaks for itself
		}
		if s.missing() && !absent {
			return s.errMissing()
		} else if s.missing() && s.byName {
			s.warn(s.errMissing().Error())
		}
		return nil
	}
}

// readable is validation_mode: Strict. The server must answer, the caller may read, and the kind is not ambiguous.
// The object and its kind need not exist yet, because an add-on may bring them.
func readable(c reconcile.Condition) func(context.Context) error {
	return func(ctx context.Context) error {
		if _, _, err := c.Evaluate(ctx); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		return nil
	}
}
