package onprem

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/gapi"
)

// gatewayRoot stands in for Google's host, so that a client that dials it stays on this machine.
const gatewayRoot = "https://127.4.0.1/v1/"

// generateCredentials is Connect Gateway's call. The kubeconfig holds no secret.
func (s *Service) generateCredentials(call *core.Call) (any, error) {
	query, err := gapi.Query(call.URL.Query(),
		"kubernetesNamespace forceUseAgent? version operatingSystem applicationDefaultCredentials? impersonatedServiceAccount")
	if err != nil {
		return nil, err
	}
	project, location, id := call.PathValue("project"), call.PathValue("location"), call.PathValue("id")
	membership := "projects/" + s.projects.Number(project) + "/locations/" + location + "/memberships/" + id
	if !slices.ContainsFunc(append(s.under("", clusters), s.under("", admins)...), func(res *resource) bool {
		return !res.recordOnly && s.membership(res.doc, ownMembership) == membership
	}) {
		return nil, notFound(membership)
	}
	endpoint := gatewayRoot + membership
	name := "connectgateway_" + s.projects.ID(project) + "_" + location + "_" + id
	context := object{"cluster": name, "user": name}
	if namespace := query.Get("kubernetesNamespace"); namespace != "" {
		context["namespace"] = namespace
	}
	plugin := object{"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "gke-gcloud-auth-plugin", "provideClusterInfo": true}
	kubeconfig, err := yaml.Marshal(object{
		"apiVersion": "v1", "kind": "Config", "current-context": name,
		"clusters": []any{object{"name": name, "cluster": object{"server": endpoint}}},
		"contexts": []any{object{"name": name, "context": context}},
		"users":    []any{object{"name": name, "user": object{"exec": plugin}}},
	})
	return object{"endpoint": endpoint, "kubeconfig": kubeconfig}, err
}
