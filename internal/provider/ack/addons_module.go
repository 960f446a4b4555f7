package ack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Addons is the module ali_cs_cluster_addons.
var Addons = ansible.Resource[addonsOptions]{
	Name: "ali_cs_cluster_addons", Timeout: time.Hour, Body: addonSetSchema, Bind: bindAddons,
}.Module()

const ensureAdmin = "EnsureAdminRoleAndBinding"

type addonsOptions struct {
	InstalledIgnore bool          `option:"installed_ignore" default:"false"`
	WaitUntil       []waitOption  `option:"wait_until" validate:"dive"`
	RolePolicy      string        `option:"role_policy" enum:"EnsureAdminRoleAndBinding,None"`
	ValidationMode  string        `option:"validation_mode" enum:"Basic,Strict" default:"Basic"`
	PrivateEndpoint *bool         `option:"private_endpoint"`
	Parent          parentOptions `option:",squash"`
}

func bindAddons(t *ansible.Task, o *addonsOptions, want jsondoc.Object) (ansible.Binding, error) {
	h, badParent := o.Parent.bind(t)
	problems := []error{badParent}
	owners := &ownership{home: h, tracked: o.InstalledIgnore}
	binding := ansible.Binding{Connection: owners}
	wishes, initial := jsondoc.Objects(want["addons"]), map[any]jsondoc.Object{}
	for _, entry := range jsondoc.Objects(t.Init["addons"]) {
		if initial[entry["name"]] = entry; !slices.ContainsFunc(wishes, func(wish jsondoc.Object) bool { return wish["name"] == entry["name"] }) {
			wishes = append(wishes, jsondoc.Object{"name": entry["name"]})
		}
	}
	for i, wish := range wishes {
		name := jsondoc.GetAs[string](wish, "name")
		problems = append(problems, owners.add(fmt.Sprintf("addons[%d].name", i), name))
		binding.Targets = append(binding.Targets, reconcile.Target{
			Resource: &addon{home: h, owners: owners, addonName: name, wish: wish}, Schema: addonSchema(name), Want: wish, Init: initial[name], Nodeless: true,
		})
	}
	if want["addons"] == nil && t.Init["addons"] == nil {
		problems = append(problems, schema.OptionErrorf("addons", "is required"))
	}
	binding.Checks = append(binding.Checks, h.mustExist(t))
	if t.Absent {
		binding.After = append(binding.After, owners)
	}

	api := &access{home: h, env: t.Host(), private: o.PrivateEndpoint}
	needsAPI := false
	for i, option := range o.WaitUntil {
		c, err := newCondition(api, option, fmt.Sprintf("wait_until[%d]", i), t.Absent)
		problems = append(problems, err)
		binding.Conditions = append(binding.Conditions, c)
		if c.When != reconcile.Never {
			needsAPI, binding.ExtraTime = true, max(binding.ExtraTime, c.Timeout)
			if o.ValidationMode == "Strict" {
				binding.Checks = append(binding.Checks, readable(c))
			}
		}
	}
	if needsAPI && !t.Wait {
		problems = append(problems, schema.OptionErrorf("wait", "cannot be false together with wait_until"))
	}
	if o.RolePolicy == ensureAdmin || o.RolePolicy == "" && needsAPI {
		binding.Before = append(binding.Before, adminRole{api})
	}
	binding.Report = func(result ansible.Result, outcome reconcile.Result) {
		installed := []any{}
		for _, object := range outcome.Objects {
			if object != nil {
				installed = append(installed, object)
			}
		}
		result["cluster_id"], result["addons"], result["wait_until_data"] = h.id, installed, append([]any{}, outcome.Seen...)
	}
	return binding, errors.Join(problems...)
}

// mustExist is the basic validation, which holds even for a task without add-ons.
func (h *home) mustExist(t *ansible.Task) func(context.Context) error {
	return func(ctx context.Context) error {
		if h.last.Phase == "" {
			if _, err := h.read(ctx); err != nil {
				return err
			}
		}
		if h.missing() && t.Absent {
			t.Warn(h.errMissing().Error())
		} else if h.missing() {
			return h.errMissing()
		}
		return nil
	}
}
