package gke

import (
	"context"
	"encoding/base64"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud/kube"
	"cloudkube/clusters/internal/connection"
	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

// kubeconfigEntry is the context that kubectl_path keeps.
type kubeconfigEntry struct {
	cluster *cluster
	path    string
	context string
}

func (k *kubeconfigEntry) String() string { return "kubectl_path" }

// check reports a file that cannot be merged into before the cluster is touched.
func (k *kubeconfigEntry) check() error {
	if _, err := kube.ReadContext(k.path, k.context); err != nil {
		return field.Problemf("kubectl_path", "%v", err)
	}
	return nil
}

func (k *kubeconfigEntry) Plan(_ context.Context, have reconcile.Observation) ([]reconcile.Step, error) {
	stored, err := kube.ReadContext(k.path, k.context)
	if err != nil {
		return nil, err
	}
	wanted := kube.Context{Name: k.context, Resource: k.cluster.name("clusters", k.cluster.id), Identity: k.cluster.Identity()}
	if have.Phase == reconcile.Absent {
		if stored == nil || stored.Resource != wanted.Resource {
			return nil, nil
		}
		return k.step("remove", "present", "absent", func(context.Context) error { return kube.RemoveContext(k.path, k.context) }), nil
	}
	if wanted.Server, wanted.Authority = apiServer(have.Object); wanted.Server == "" && !have.Predicted {
		k.cluster.warn("kubectl_path was not written, because the cluster has no endpoint yet")
		return nil, nil
	}
	before := "absent"
	if stored != nil {
		if stored.Serves(wanted, time.Now()) {
			return nil, nil
		}
		before = "outdated"
	}
	return k.step("write", before, "present", func(ctx context.Context) error {
		token, err := k.cluster.Token(ctx)
		if err != nil {
			return err
		}
		wanted.Token, wanted.Expiry = token.Value, token.Expiry
		return kube.WriteContext(k.path, wanted)
	}), nil
}

func (k *kubeconfigEntry) step(verb, before, after string, do func(context.Context) error) []reconcile.Step {
	return []reconcile.Step{{
		Name:    verb + " the kubeconfig context " + k.context,
		Changes: []field.Change{{Path: "kubectl_path", Before: before, After: after}},
		Start:   reconcile.AtOnce(do),
	}}
}

// apiServer returns a cluster's default address, and its CA unless a public one signs for that address.
func apiServer(live field.Object) (server, authority string) {
	endpoint := field.GetAs[string](live, "endpoint")
	dnsName := field.GetAs[string](live, "controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint")
	switch {
	case dnsName != "" && (endpoint == dnsName || field.Get(live, "controlPlaneEndpointsConfig.ipEndpointsConfig.enabled") == false):
		return "https://" + dnsName, ""
	case endpoint == "":
		return "", ""
	}
	return "https://" + endpoint, field.GetAs[string](live, "masterAuth.clusterCaCertificate")
}

func (c *cluster) ConnectionDetails(have reconcile.Observation) connection.Details {
	server, authority := apiServer(have.Object)
	pem, _ := base64.StdEncoding.DecodeString(field.GetAs[string](have.Object, "masterAuth.clusterCaCertificate"))
	return connection.Details{Names: []string{"gke:" + c.name("clusters", c.id)}, Data: map[string]string{
		"endpoint": server, "clusterCA": string(pem),
		"kubeconfig": kube.ViaGooglePlugin(strings.Join([]string{"gke", c.Project, c.location, c.id}, "_"), server, authority),
	}}
}
