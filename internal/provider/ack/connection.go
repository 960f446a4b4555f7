package ack

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// maxKubeconfigLifetime is the longest that ACK issues as a temporary credential.
const maxKubeconfigLifetime = 72 * time.Hour

// names gives a resource's names under both the cluster's id and its name, because a task can use either.
func (s *clusterScope) names(suffixes ...string) []string {
	var names []string
	for _, idOrName := range lo.Compact([]string{s.id, cmp.Or(jsondoc.GetAs[string](s.last.Object, "name"), s.name)}) {
		for _, suffix := range suffixes {
			names = append(names, "ack:"+s.Region+"/clusters/"+idOrName+suffix)
		}
	}
	return names
}

func (c *cluster) KubeconfigSource(observed reconcile.Observation, access kube.Access) (kube.KubeconfigSource, error) {
	public, private := endpoints(observed.Object)
	usePrivate := access.Endpoint == kube.Private || access.Endpoint == "" && public == ""
	// The id is a part of the identity, so that a cluster made again under its old name gets a new credential.
	target := kube.Context{
		Resource: c.Region + "/clusters/" + cmp.Or(jsondoc.GetAs[string](observed.Object, "name"), c.name), Identity: c.Identity() + " " + c.id,
		Server: lo.Ternary(usePrivate, private, public),
	}
	var err error
	switch {
	case access.Plugin:
		err = schema.OptionErrorf("exec_plugin", "is for Google's clusters only")
	case access.Endpoint == kube.DNS, access.Endpoint == kube.Public && public == "" && private != "":
		err = schema.OptionErrorf("endpoint", "the cluster has no %s endpoint", access.Endpoint)
	}
	return kube.KubeconfigSource{Context: target, Issue: func(ctx context.Context) (kube.Context, error) {
		kubeconfig, expiry, err := c.Kubeconfig(ctx, c.id, usePrivate, access.Lifetime)
		if target.Expiry = expiry; err != nil {
			return target, err
		}
		return target.WithIssued(kubeconfig)
	}}, err
}

// IssueKubeconfig implements provider.ReplaceablePool.
func (s *clusterScope) IssueKubeconfig(ctx context.Context, endpoint string) (kube.Context, error) {
	parent := s.last
	if s.forecast != nil {
		parent = s.forecast.Now // the route is needed before the cluster changes
	}
	source, err := (&cluster{clusterScope: s}).KubeconfigSource(parent, kube.Access{Endpoint: endpoint, Lifetime: minKubeconfigLifetime})
	if err != nil {
		return kube.Context{}, schema.Below("drain.", err)
	}
	return source.Issue(ctx)
}

func (c *cluster) ConnectionDetails(observed reconcile.Observation) kube.ConnectionDetails {
	source, _ := c.KubeconfigSource(observed, kube.Access{Lifetime: maxKubeconfigLifetime})
	return kube.ConnectionDetails{
		Names: c.names(""), Identity: source.Identity, Data: map[string]string{"endpoint": source.Server, "id": c.id},
		Issue: func(ctx context.Context) (map[string]string, time.Time, error) {
			issued, err := source.Issue(ctx)
			issued.Name = jsondoc.GetAs[string](observed.Object, "name")
			pem, _ := base64.StdEncoding.DecodeString(issued.CAData)
			return map[string]string{"kubeconfig": issued.Text(), "clusterCA": string(pem)}, issued.Expiry, err
		},
	}
}

func (p *pool) ConnectionDetails(observed reconcile.Observation) kube.ConnectionDetails {
	name := cmp.Or(jsondoc.GetAs[string](observed.Derived, "name"), p.options.name)
	suffixes := lo.FilterMap([]string{p.poolID, name}, func(idOrName string, _ int) (string, bool) { return "/nodepools/" + idOrName, idOrName != "" })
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
