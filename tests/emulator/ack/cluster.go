package ack

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

// cluster is the stored state. What tasks and pools cause is added by view.
type cluster struct {
	id, creator string
	doc         object
	addons      map[string]*addon
	pools       []*pool
	resources   []resource
	running     []*task
	// replies holds what ModifyCluster answered, by client_token.
	replies map[string]object
}

func (c *cluster) version() string { return doc.String(c.doc, "current_version") }

func (c *cluster) state() string {
	for _, t := range c.running {
		if t.clusterState != "" {
			return t.clusterState
		}
	}
	return doc.String(c.doc, "state")
}

// idle refuses a write unless the cluster is running, or in one of the other states given.
func (c *cluster) idle(others ...string) error {
	if state := c.state(); state != "running" && !slices.Contains(others, state) {
		return aliapi.Busy("Cluster %s is %s, not running.", c.id, state)
	}
	return nil
}

func (c *cluster) view() object {
	view := doc.Clone(c.doc)
	size := 0
	for _, p := range c.pools {
		size += doc.Int(p.doc, totalNodes)
	}
	view["state"], view["size"], view["next_version"] = c.state(), float64(size), ""
	if targets := upgradeTargets(c.version()); len(targets) > 0 {
		view["next_version"] = targets[len(targets)-1]
	}
	if c.state() == "initial" {
		view["master_url"] = ""
	}
	return view
}

func (s *Service) find(id string) *cluster {
	for _, c := range s.clusters {
		if c.id == id {
			return c
		}
	}
	return nil
}

func (s *Service) nameTaken(name string, except *cluster) bool {
	return slices.ContainsFunc(s.clusters, func(c *cluster) bool { return c != except && c.doc["name"] == name })
}

// remove forgets a cluster, and the Deployments that no other cluster needs.
func (s *Service) remove(c *cluster) error {
	s.clusters = without(s.clusters, c)
	var errs []error
	for name := range c.addons {
		if !slices.ContainsFunc(s.clusters, func(other *cluster) bool { return other.addons[name] != nil }) {
			errs = append(errs, s.undeploy(name))
		}
	}
	return errors.Join(errs...)
}

func getCluster(r *request) (any, error) { return r.cluster.view(), nil }

func (s *Service) listClusters(r *request) (any, error) {
	r.query.Set("region_id", cmp.Or(r.PathValue("region"), r.query.Get("region_id")))
	var views []object
	for _, c := range s.clusters {
		matches := strings.Contains(doc.String(c.doc, "name"), r.query.Get("name"))
		for _, field := range []string{"cluster_id", "region_id", "cluster_type", "cluster_spec", "profile"} {
			matches = matches && (r.query.Get(field) == "" || r.query.Get(field) == c.doc[field])
		}
		if matches {
			views = append(views, project(r.Action+"ResponseBodyClusters", c.view()))
		}
	}
	return r.page("clusters", views), nil
}
