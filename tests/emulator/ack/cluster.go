package ack

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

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
	checks      []*precheck
	// replies holds what ModifyCluster answered, by client_token.
	replies map[string]object
	// audit and controlPlaneLog are the replies of the calls that read them.
	audit, controlPlaneLog object
	// unreported holds the settings that requests gave and no call reads back.
	unreported        object
	encryptionChanged time.Time
	restarts          int
	// certificates holds those in force, by principal.
	certificates map[string][]string
}

// busyStates are those of a cluster or pool in which work is under way. In any other it can be deleted.
var busyStates = []string{
	"initial", "updating", "upgrading", "scaling", "draining", "removing", "removing_nodes", "repairing", "migrating", "deleting",
}

func (c *cluster) version() string {
	return strings.TrimPrefix(doc.String(c.doc, "current_version"), "v")
}

// basic also holds for an old cluster that reports no spec.
func (c *cluster) basic() bool {
	return cmp.Or(doc.String(c.doc, "cluster_spec"), basicSpec) == basicSpec
}

func (c *cluster) state() string {
	for _, t := range c.running {
		if t.clusterState != "" {
			return t.clusterState
		}
	}
	return doc.String(c.doc, "state")
}

// idle refuses a write unless the cluster is running.
func (c *cluster) idle() error {
	if state := c.state(); state != running {
		return aliapi.WrongState(aliapi.StatusForbidden, state)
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
	s.dropGrants(c)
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
	for _, view := range s.listed(r.Action) {
		matches := strings.Contains(doc.String(view, "name"), r.query.Get("name"))
		for _, field := range []string{"cluster_id", "region_id", "cluster_type", "cluster_spec", "profile"} {
			matches = matches && (r.query.Get(field) == "" || r.query.Get(field) == view[field])
		}
		if matches {
			views = append(views, project(r.Action+"ResponseBodyClusters", view))
		}
	}
	return r.page("clusters", views), nil
}
