package ack

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// longestKubeconfig is the most that ACK issues as a temporary credential.
const longestKubeconfig = 72 * time.Hour

// handles returns the cluster's id and its name, as far as they are known: a task can use either.
func (h *home) handles() []string {
	return known(h.id, cmp.Or(jsondoc.GetAs[string](h.last.Object, "name"), h.name))
}

func known(handles ...string) []string {
	return slices.DeleteFunc(handles, func(handle string) bool { return handle == "" })
}

// names gives the resource's name under each of the cluster's handles.
func (h *home) names(suffixes ...string) []string {
	var names []string
	for _, handle := range h.handles() {
		for _, suffix := range suffixes {
			names = append(names, "ack:"+h.Region+"/clusters/"+handle+suffix)
		}
	}
	return names
}

func (c *cluster) KubeconfigSource(have reconcile.Observation, access kube.Access) (kube.KubeconfigSource, error) {
	public, private := endpoints(have.Object)
	usePrivate := access.Endpoint == kube.Private || access.Endpoint == "" && public == ""
	// The id is a part of the identity, so that a cluster made again under its old name gets a new credential.
	target := kube.Context{
		Resource: c.Region + "/clusters/" + cmp.Or(jsondoc.GetAs[string](have.Object, "name"), c.name), Identity: c.Identity() + " " + c.id,
		Server: map[bool]string{true: private, false: public}[usePrivate],
	}
	var err error
	switch {
	case access.Plugin:
		err = schema.OptionErrorf("exec_plugin", "is for Google's clusters only")
	case access.Endpoint == kube.DNS, access.Endpoint == kube.Public && public == "" && private != "":
		err = schema.OptionErrorf("endpoint", "the cluster has no %s endpoint", access.Endpoint)
	}
	return kube.KubeconfigSource{Context: target, Issue: func(ctx context.Context, target *kube.Context) error {
		kubeconfig, expiry, err := c.Kubeconfig(ctx, c.id, usePrivate, access.Lifetime)
		if target.Expiry = expiry; err != nil {
			return err
		}
		return target.Adopt(kubeconfig)
	}}, err
}

func (c *cluster) ConnectionDetails(have reconcile.Observation) kube.ConnectionDetails {
	route, _ := c.KubeconfigSource(have, kube.Access{Lifetime: longestKubeconfig})
	route.Name = jsondoc.GetAs[string](have.Object, "name")
	return kube.ConnectionDetails{
		Names: c.names(""), Identity: route.Identity, Data: map[string]string{"endpoint": route.Server, "id": c.id},
		Issue: func(ctx context.Context) (map[string]string, time.Time, error) {
			err := route.Issue(ctx, &route.Context)
			pem, _ := base64.StdEncoding.DecodeString(route.Authority)
			return map[string]string{"kubeconfig": route.Text(), "clusterCA": string(pem)}, route.Expiry, err
		},
	}
}

func (p *pool) ConnectionDetails(have reconcile.Observation) kube.ConnectionDetails {
	name := cmp.Or(jsondoc.GetAs[string](have.Derived, "name"), p.poolName)
	suffixes := known(p.poolID, name)
	for i, handle := range suffixes {
		suffixes[i] = "/nodepools/" + handle
	}
	return kube.ConnectionDetails{
		Names: p.names(suffixes...),
		Data:  map[string]string{"id": p.poolID, "name": name, "cluster": p.id, "region": p.Region},
	}
}

func (o *ownership) ConnectionDetails(reconcile.Observation) kube.ConnectionDetails {
	return kube.ConnectionDetails{
		Names: o.names("/addons"),
		Data:  map[string]string{"cluster": o.id, "region": o.Region, "addons": strings.Join(o.listed, ",")},
	}
}
