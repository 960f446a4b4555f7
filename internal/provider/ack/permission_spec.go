package ack

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Permission is one role that a RAM user or RAM role has on an ACK cluster. All of its options say which grant is meant, so it has no fields.
var Permission = &provider.Kind{
	Module: "ali_cs_permission", Noun: "permission", Provider: Provider, Role: provider.RolePermission, Timeout: 30 * time.Minute,
	Address:  provider.Address{Name: "uid", ClusterName: "cluster_name", ClusterID: "cluster_id", Location: "alicloud_region"},
	Fields:   sync.OnceValue(func() *schema.Field { return &schema.Field{Kind: schema.Block} }),
	NewSpec:  func() provider.Spec { return &permissionSpec{} },
	NewQuery: func() provider.Query { return &permissionQuery{} },
	NotNull:  provider.LifecycleNotNull(provider.NotNull{Option: "namespace"}, provider.NotNull{Option: "is_custom"}),
	InStack:  provider.StackRules{Option: "permissions", Tier: provider.Member, GoesWithCluster: true},
}

const adminRoleName = "admin"

var (
	predefinedRoles = []string{adminRoleName, "admin-view", "ops", "dev", "restricted"}
	// namespacedRoles are the predefined ones that ACK grants on a single namespace.
	namespacedRoles = []string{"dev", "restricted"}
)

type permissionSpec struct {
	User      userOption    `option:",squash"`
	RoleName  string        `option:"role_name" required:"true" format:"trimmed"`
	IsCustom  bool          `option:"is_custom" default:"false"`
	Namespace string        `option:"namespace" format:"lower"`
	IsRAMRole *bool         `option:"is_ram_role"`
	Parent    parentOptions `option:",squash"`
}

// userOption names a RAM user or a RAM role.
type userOption struct {
	// UID is not declared as text, whose advice for a decimal number is about versions.
	UID any `option:"uid" required:"true"`
	id  string
}

func (o *userOption) validate() error {
	o.id = strings.TrimSpace(jsondoc.Text(o.UID))
	switch _, isText := o.UID.(string); {
	case o.UID == nil, regexp.MustCompile(`^[0-9]{1,32}$`).MatchString(o.id):
		return nil
	case !isText && jsondoc.Number(o.UID) > 0:
		return schema.OptionErrorf("uid", "arrived as the decimal number %.80s, which may have lost digits; quote it", o.id)
	}
	return schema.OptionErrorf("uid", "needs the id of a RAM user or RAM role, which is all digits, not %.80q", o.id)
}

func (o *permissionSpec) Validate(r *provider.Request) error {
	return errors.Join(o.User.validate(), o.validateRole(r), o.validateNamespace(r), o.Parent.validate(r.Env))
}

// validateRole never guesses that a role is custom, because a misspelt one would then be granted, and give no right.
func (o *permissionSpec) validateRole(r *provider.Request) error {
	predefined := strings.ReplaceAll(strings.ToLower(o.RoleName), "_", "-")
	switch {
	case r.Empty["role_name"]:
		return schema.OptionErrorf("role_name", "must not be empty")
	case o.RoleName == "":
		return nil // the decoder has said why
	case o.IsCustom && (strings.ContainsAny(o.RoleName, "/%") || strings.Trim(o.RoleName, ".") == ""):
		return schema.OptionErrorf("role_name", "is not the name of a ClusterRole: %.80q", o.RoleName)
	case o.IsCustom:
		return nil
	case !slices.Contains(predefinedRoles, predefined):
		meant := schema.Suggest(predefined, predefinedRoles)
		return schema.OptionErrorf("role_name", "needs one of %s, not %.80q%s For a ClusterRole of that name, give is_custom: true",
			strings.Join(predefinedRoles, ", "), o.RoleName, lo.Ternary(meant == "", ".", "; did you mean "+meant+"?"))
	}
	if o.RoleName = predefined; o.Namespace != "" && !r.Absent() && !slices.Contains(namespacedRoles, predefined) {
		return schema.OptionErrorf("namespace", "cannot be given with the role %s; on one namespace, ACK grants %s or a custom role", predefined, strings.Join(namespacedRoles, ", "))
	}
	return nil
}

func (o *permissionSpec) validateNamespace(r *provider.Request) error {
	switch {
	case r.Empty["namespace"]:
		// A variable that was not set must not widen the grant.
		return schema.OptionErrorf("namespace", "is empty; to mean the whole cluster, omit the option")
	case o.Namespace != "" && !regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`).MatchString(o.Namespace):
		return schema.OptionErrorf("namespace", "must be one namespace's name, of at most 63 letters, digits and hyphens, not %.80q", o.Namespace)
	}
	return nil
}

func (o *permissionSpec) Bind(r *provider.Request) provider.Binding {
	p := &permission{
		clusterScope: o.Parent.scope, uid: o.User.id, isRAMRole: o.IsRAMRole,
		wanted: alibaba.Grant{Namespace: o.Namespace, Role: o.RoleName, Custom: o.IsCustom}, revoking: r.Absent(),
	}
	target := r.Target(string(provider.RolePermission))
	target.Resource, target.Schema, target.Desired, target.KeepsNodes = p, Permission.Fields(), jsondoc.Object{}, true
	b := provider.Binding{Job: reconcile.Job{Targets: []reconcile.Target{target}}, Connection: p, PartName: p.path()}
	if r.Absent() {
		b.Checks = append(b.Checks, p.mustExist(true), p.warnOfRemainingRights)
	}
	b.AddFacts = func(facts jsondoc.Object, _ reconcile.Result) {
		maps.Copy(facts, lo.Assign(grantFacts(p.uid, p.grant()), p.clusterFacts()))
	}
	return b
}
