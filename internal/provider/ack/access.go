package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// shortestKubeconfig is the least lifetime that ACK issues.
const shortestKubeconfig = 15 * time.Minute

// access reaches a cluster's Kubernetes API with a short-lived kubeconfig, which is issued on first use.
type access struct {
	*home
	env     cloud.Env
	private *bool
	client  *kube.Client
	expiry  time.Time
}

func (a *access) connect(ctx context.Context) (*kube.Client, error) {
	if a.client != nil && time.Until(a.expiry) > time.Minute {
		return a.client, nil
	}
	public, _ := endpoints(a.last.Object)
	private := public == ""
	if a.private != nil {
		private = *a.private
	}
	kubeconfig, expiry, err := a.Kubeconfig(ctx, a.id, private, shortestKubeconfig)
	if err != nil {
		return nil, fmt.Errorf("get a kubeconfig: %w", err)
	}
	a.expiry = expiry
	a.client, err = kube.FromIssued(kubeconfig, a.env, "private_endpoint")
	return a.client, err
}

// adminRole is the ClusterRole and the binding of role_policy: EnsureAdminRoleAndBinding.
type adminRole struct{ *access }

const rbacGroup = "rbac.authorization.k8s.io"

func (adminRole) String() string { return "role_policy" }

func (r adminRole) Plan(ctx context.Context, _ reconcile.Observation) ([]reconcile.Step, error) {
	if r.missing() {
		return nil, nil
	}
	client, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	uid, _, _ := strings.Cut(client.User, "-")
	if uid == "" {
		return nil, errors.New("the kubeconfig names no user to bind the role to; give role_policy: None")
	}
	name := "ros:application-admin:" + uid
	role, roleErr := client.Get(ctx, rbacPath("clusterroles", name))
	binding, err := client.Get(ctx, rbacPath("clusterrolebindings", name))
	if err = cmp.Or(roleErr, err); err != nil {
		return nil, forbidden(err)
	}

	var steps []reconcile.Step
	add := func(path, before, method, target string, object jsondoc.Object) {
		steps = append(steps, reconcile.Step{
			Name:    fmt.Sprintf("write the %s %s", object["kind"], name),
			Changes: []schema.Change{{Path: "role_policy." + path, Before: before, After: name}},
			Start: reconcile.Synchronous(func(ctx context.Context) error {
				_, err := client.Send(ctx, method, target, object)
				return forbidden(err)
			}),
		})
	}
	manifest := func(kind string, spec jsondoc.Object) jsondoc.Object {
		spec["apiVersion"], spec["kind"], spec["metadata"] = rbacGroup+"/v1", kind, jsondoc.Object{"name": name}
		return spec
	}
	if all := []any{"*"}; role == nil {
		add("cluster_role", "absent", http.MethodPost, rbacPath("clusterroles"), manifest("ClusterRole", jsondoc.Object{"rules": []any{
			jsondoc.Object{"apiGroups": all, "resources": all, "verbs": all}, jsondoc.Object{"nonResourceURLs": all, "verbs": all},
		}}))
	}
	caller := jsondoc.Object{"apiGroup": rbacGroup, "kind": "User", "name": client.User}
	switch subjects := jsondoc.GetAs[[]any](binding, "subjects"); {
	case binding == nil:
		add("cluster_role_binding", "absent", http.MethodPost, rbacPath("clusterrolebindings"), manifest("ClusterRoleBinding", jsondoc.Object{
			"roleRef": jsondoc.Object{"apiGroup": rbacGroup, "kind": "ClusterRole", "name": name}, "subjects": []any{caller},
		}))
	case !slices.ContainsFunc(subjects, func(subject any) bool { return jsondoc.Equal(subject, caller) }):
		binding["subjects"] = append(subjects, caller)
		add("cluster_role_binding", "without the caller", http.MethodPut, rbacPath("clusterrolebindings", name), binding)
	}
	return steps, nil
}

func rbacPath(segments ...string) string {
	return "/apis/" + rbacGroup + "/v1/" + cloud.Path(segments...)
}

// forbidden adds what to do when Kubernetes refuses the caller, whatever RAM allows it.
func forbidden(err error) error {
	if refusal, ok := errors.AsType[*cloud.Error](err); ok && refusal.Code == "Forbidden" {
		refusal.Advice = "Kubernetes lets nobody grant rights that they lack: have the cluster's owner grant this caller RBAC rights, " +
			"and give role_policy: None if those are only to read"
	}
	return err
}
