package gke

import (
	"cmp"
	"encoding/base64"
	"strings"

	"cloudkube/clusters/internal/cloud/kube"
	"cloudkube/clusters/internal/connection"
	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

func (c *cluster) Route(have reconcile.Observation, access connection.Access) (connection.Route, error) {
	target := kube.Context{Resource: c.name("clusters", c.id)}
	var err error
	if target.Server, target.Authority = apiServer(have.Object, access.Endpoint); target.Server == "" && have.Object["endpoint"] != nil {
		err = field.Problemf("endpoint", "the cluster's %s endpoint is turned off", access.Endpoint)
	}
	return connection.WithToken(target, access, c.Identity(), c.Token), err
}

// apiServer returns an endpoint's address, or "" if it is off, and its CA unless a public one signs for it.
func apiServer(live field.Object, endpoint string) (server, authority string) {
	config := field.Get(live, "controlPlaneEndpointsConfig")
	address, dnsName := field.GetAs[string](live, "endpoint"), field.GetAs[string](config, "dnsEndpointConfig.endpoint")
	byIP := field.Get(config, "ipEndpointsConfig.enabled") != false && address != dnsName
	switch {
	case endpoint == connection.DNS && field.Get(config, "dnsEndpointConfig.allowExternalTraffic") != true:
		return "", ""
	case (endpoint == connection.DNS || endpoint == "" && !byIP) && dnsName != "":
		return "https://" + dnsName, ""
	case !byIP, endpoint == connection.Public && field.GetAs[bool](live, "privateClusterConfig.enablePrivateEndpoint"):
		return "", ""
	case endpoint == connection.Private:
		address = cmp.Or(field.GetAs[string](config, "ipEndpointsConfig.privateEndpoint"), field.GetAs[string](live, "privateClusterConfig.privateEndpoint"))
	}
	if address == "" {
		return "", ""
	}
	return "https://" + address, field.GetAs[string](live, "masterAuth.clusterCaCertificate")
}

func (c *cluster) ConnectionDetails(have reconcile.Observation) connection.Details {
	target := kube.Context{Name: strings.Join([]string{"gke", c.Project, c.location, c.id}, "_"), Plugin: true}
	target.Server, target.Authority = apiServer(have.Object, "")
	pem, _ := base64.StdEncoding.DecodeString(target.Authority)
	return connection.Details{
		Names: []string{"gke:" + c.name("clusters", c.id)},
		Data:  map[string]string{"endpoint": target.Server, "clusterCA": string(pem), "kubeconfig": target.Text()},
	}
}
