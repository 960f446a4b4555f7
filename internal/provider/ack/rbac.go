package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// minKubeconfigLifetime is the shortest that ACK issues.
const minKubeconfigLifetime = 15 * time.Minute

// kubeAccess reaches a cluster's Kubernetes API with a short-lived kubeconfig, which is issued on first use.
type kubeAccess struct {
	*clusterScope
	env     cloud.Env
	private *bool
	client  *kube.Client
	expiry  time.Time
	// newCluster tells that the plan was made before the cluster, and so without the names of the role and the binding.
	newCluster bool
}

// connect returns nil if the cluster does not exist.
func (a *kubeAccess) connect(ctx context.Context) (*kube.Client, error) {
	if a.missing() || a.unborn() {
		return nil, nil
	}
	if a.client != nil && time.Until(a.expiry) > time.Minute {
		return a.client, nil
	}
	public, _ := endpoints(a.last.Object)
	private := public == ""
	if a.private != nil {
		private = *a.private
	}
	kubeconfig, expiry, err := a.Kubeconfig(ctx, a.id, private, minKubeconfigLifetime)
	if err != nil {
		return nil, fmt.Errorf("get a kubeconfig: %w", err)
	}
	a.expiry = expiry
	a.client, err = kube.FromIssued(kubeconfig, a.env, "private_endpoint")
	return a.client, err
}

// adminRole is the ClusterRole and the binding of role_policy: EnsureAdminRoleAndBinding.
type adminRole struct{ *kubeAccess }

const (
	rbacGroup = "rbac.authorization.k8s.io"
	// callerUnknown stands for the caller's id, which only a cluster's kubeconfig tells.
	callerUnknown = "CALLER"
)

func (adminRole) String() string { return "role_policy" }

func (r adminRole) Plan(ctx context.Context, _ reconcile.Observation) ([]reconcile.Step, error) {
	if _, err := r.readCached(ctx); err != nil {
		return nil, err
	}
	if r.newCluster = r.newCluster || r.unborn(); r.unborn() {
		return r.steps(callerUnknown, &kube.Client{}, nil, nil), nil
	}
	client, err := r.connect(ctx)
	if client == nil {
		return nil, err
	}
	uid, _, _ := strings.Cut(client.User, "-")
	if uid == "" {
		return nil, errors.New("the kubeconfig names no user to bind the role to; give role_policy: None")
	}
	role, roleErr := client.Get(ctx, rbacRef("clusterroles", uid))
	binding, err := client.Get(ctx, rbacRef("clusterrolebindings", uid))
	if err = cmp.Or(roleErr, err); err != nil {
		return nil, forbidden(err)
	}
	return r.steps(uid, client, role, binding), nil
}

func rbacRef(resource, uid string) kube.ObjectRef {
	return kube.ObjectRef{GroupVersion: rbacGroup + "/v1", Resource: resource, Name: "ros:application-admin:" + uid}
}

// steps writes what is missing of the live role and binding, which are nil if absent.
func (r adminRole) steps(uid string, client *kube.Client, role, binding jsondoc.Object) (steps []reconcile.Step) {
	name := rbacRef("", uid).Name
	save := func(kind, before string, object jsondoc.Object) {
		object = jsondoc.AsObject(jsondoc.Overlay(jsondoc.Object{"apiVersion": rbacGroup + "/v1", "kind": kind, "metadata": jsondoc.Object{"name": name}}, object))
		steps = append(steps, reconcile.Step{
			ID: schema.SnakeCase(kind), Name: fmt.Sprintf("write the %s %s", kind, name),
			Changes: []schema.Change{{Path: "role_policy." + schema.SnakeCase(kind), Before: before, After: lo.Ternary(r.newCluster, "present", name)}},
			Start: reconcile.Synchronous(func(ctx context.Context) error {
				return forbidden(client.Save(ctx, rbacRef(strings.ToLower(kind)+"s", uid), object))
			}),
		})
	}
	if all := []any{"*"}; role == nil {
		save("ClusterRole", "absent", jsondoc.Object{"rules": []any{
			jsondoc.Object{"apiGroups": all, "resources": all, "verbs": all}, jsondoc.Object{"nonResourceURLs": all, "verbs": all},
		}})
	}
	caller := jsondoc.Object{"apiGroup": rbacGroup, "kind": "User", "name": client.User}
	switch subjects := jsondoc.AsList(binding["subjects"]); {
	case binding == nil:
		save("ClusterRoleBinding", "absent", jsondoc.Object{
			"roleRef": jsondoc.Object{"apiGroup": rbacGroup, "kind": "ClusterRole", "name": name}, "subjects": []any{caller},
		})
	case !slices.ContainsFunc(subjects, func(subject any) bool { return jsondoc.Equal(subject, caller) }):
		binding["subjects"] = append(subjects, caller)
		save("ClusterRoleBinding", "without the caller", binding)
	}
	return steps
}

// forbidden adds what to do when Kubernetes refuses the caller, whatever RAM allows it.
func forbidden(err error) error {
	if cloudErr, ok := errors.AsType[*cloud.Error](err); ok && cloudErr.Code == "Forbidden" {
		cloudErr.Advice = "Kubernetes lets nobody grant rights that they lack: have the cluster's owner grant this caller RBAC rights, " +
			"and give role_policy: None if those are only to read"
	}
	return err
}
