package gke

import (
	"cmp"
	"encoding/base64"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

func (c *cluster) KubeconfigSource(observed reconcile.Observation, access kube.Access) (kube.KubeconfigSource, error) {
	target := kube.Context{Resource: c.name("clusters", c.id)}
	var err error
	target.Server, target.CAData = apiServer(observed.Object, access.Endpoint)
	if target.Server == "" && observed.Object["endpoint"] != nil || observed.Predicted && willLack(observed.Object, access.Endpoint) {
		err = schema.OptionErrorf("endpoint", "the cluster's %s endpoint is turned off", access.Endpoint)
	}
	return kube.TokenSource(target, access, c.Identity(), c.Token), err
}

// willLack tells whether the body of a creation turns an endpoint off.
func willLack(body jsondoc.Object, endpoint string) bool {
	addresses := jsondoc.Object{"endpoint": "ip", "controlPlaneEndpointsConfig": jsondoc.Object{
		"dnsEndpointConfig": jsondoc.Object{"endpoint": "dns"}, "ipEndpointsConfig": jsondoc.Object{"privateEndpoint": "private"},
	}}
	server, _ := apiServer(jsondoc.AsObject(jsondoc.Overlay(addresses, body)), endpoint)
	return server == ""
}

// apiServer returns an endpoint's address, or "" if it is off, and its CA unless a public one signs for it.
func apiServer(live jsondoc.Object, endpoint string) (server, authority string) {
	config := jsondoc.Get(live, "controlPlaneEndpointsConfig")
	address, dnsName := jsondoc.GetAs[string](live, "endpoint"), jsondoc.GetAs[string](config, "dnsEndpointConfig.endpoint")
	byIP := jsondoc.Get(config, "ipEndpointsConfig.enabled") != false && address != dnsName
	switch {
	case endpoint == kube.DNS && jsondoc.Get(config, "dnsEndpointConfig.allowExternalTraffic") != true:
		return "", ""
	case (endpoint == kube.DNS || endpoint == "" && !byIP) && dnsName != "":
		return "https://" + dnsName, ""
	case !byIP, endpoint == kube.Public && jsondoc.GetAs[bool](live, "privateClusterConfig.enablePrivateEndpoint"):
		return "", ""
	case endpoint == kube.Private:
		address = cmp.Or(jsondoc.GetAs[string](config, "ipEndpointsConfig.privateEndpoint"), jsondoc.GetAs[string](live, "privateClusterConfig.privateEndpoint"))
	}
	if address == "" {
		return "", ""
	}
	return "https://" + address, jsondoc.GetAs[string](live, "masterAuth.clusterCaCertificate")
}

func (c *cluster) ConnectionDetails(observed reconcile.Observation) kube.ConnectionDetails {
	target := kube.Context{Name: strings.Join([]string{"gke", c.Project, c.Location, c.id}, "_"), Plugin: true}
	target.Server, target.CAData = apiServer(observed.Object, "")
	pem, _ := base64.StdEncoding.DecodeString(target.CAData)
	return kube.ConnectionDetails{
		Names: []string{"gke:" + c.name("clusters", c.id)},
		Data:  map[string]string{"endpoint": target.Server, "clusterCA": string(pem), "kubeconfig": target.Text()},
	}
}
