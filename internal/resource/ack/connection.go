package ack

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud/kube"
	"cloudkube/clusters/internal/connection"
	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

// longestKubeconfig is the most that ACK issues as a temporary credential.
const longestKubeconfig = 72 * time.Hour

// handles returns the cluster's id and its name, as far as they are known: a task can use either.
func (h *home) handles() []string {
	return known(h.id, cmp.Or(field.GetAs[string](h.last.Object, "name"), h.name))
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

func (c *cluster) ConnectionDetails(have reconcile.Observation) connection.Details {
	public, private := endpoints(have.Object)
	return connection.Details{
		Names: c.names(""), Identity: c.Identity(),
		Data: map[string]string{"endpoint": cmp.Or(public, private), "id": c.id},
		Issue: func(ctx context.Context) (map[string]string, time.Time, error) {
			kubeconfig, expiry, err := c.Kubeconfig(ctx, c.id, public == "", longestKubeconfig)
			var authority string
			if err == nil {
				authority, err = kube.Authority(kubeconfig)
			}
			return map[string]string{"kubeconfig": string(kubeconfig), "clusterCA": authority}, expiry, err
		},
	}
}

func (p *pool) ConnectionDetails(have reconcile.Observation) connection.Details {
	name := cmp.Or(field.GetAs[string](have.Derived, "name"), p.poolName)
	suffixes := known(p.poolID, name)
	for i, handle := range suffixes {
		suffixes[i] = "/nodepools/" + handle
	}
	return connection.Details{
		Names: p.names(suffixes...),
		Data:  map[string]string{"id": p.poolID, "name": name, "cluster": p.id, "region": p.Region},
	}
}

func (o *ownership) ConnectionDetails(reconcile.Observation) connection.Details {
	return connection.Details{
		Names: o.home.names("/addons"),
		Data:  map[string]string{"cluster": o.id, "region": o.Region, "addons": strings.Join(o.listed, ",")},
	}
}
