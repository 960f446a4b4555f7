package gke

import (
	"fmt"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

func groupsPath(project, zone string) string {
	return "projects/" + project + "/zones/" + zone + "/instanceGroupManagers/"
}

// placeGroups gives a pool one instance group in each of its zones.
func (c *cluster) placeGroups(pool object) {
	doc.Set(pool, "instanceGroupUrls", c.groupURLs(pool, c.generation(doc.String(pool, "name"))))
}

func (c *cluster) groupURLs(pool object, generation int) []string {
	var urls []string
	for _, zone := range doc.List[string](pool, "locations") {
		hash := doc.Hash(c.ID, pool["name"], zone)
		for range generation {
			hash = doc.Hash(hash)
		}
		name := fmt.Sprintf("gke-%.20s-%.16s-%.8s-grp", c.Name, pool["name"], hash)
		urls = append(urls, computeRoot+groupsPath(c.Project, zone)+name)
	}
	return urls
}

func (s *Service) instanceGroups(project, zone string) []object {
	var groups []object
	for _, c := range s.sortedClusters(project) {
		for _, pool := range doc.List[object](s.view(c), "nodePools") {
			for _, url := range doc.List[string](pool, "instanceGroupUrls") {
				if !strings.Contains(url, groupsPath(project, zone)) {
					continue
				}
				// Compute, unlike GKE, sends zero values.
				groups = append(groups, object{
					"kind": "compute#instanceGroupManager", "name": gapi.LastSegment(url), "selfLink": url,
					"zone":          computeRoot + "projects/" + project + "/zones/" + zone,
					"instanceGroup": strings.Replace(url, "/instanceGroupManagers/", "/instanceGroups/", 1),
					"targetSize":    c.size(pool, zone), "status": object{"isStable": s.blocker(c.ID, doc.String(pool, "name")) == nil},
				})
			}
		}
	}
	return groups
}

func (s *Service) getInstanceGroup(r *request) (any, error) {
	name := r.PathValue("group")
	for _, group := range s.instanceGroups(r.id.Project, r.id.Location) {
		if group["name"] == name {
			return group, nil
		}
	}
	return nil, gapi.NotFound("The resource '%s' was not found", groupsPath(r.id.Project, r.id.Location)+name)
}

func (s *Service) listInstanceGroups(r *request) (any, error) {
	if r.URL.Query().Get("filter") != "" {
		return nil, gapi.Invalid("The emulator does not implement filter.")
	}
	reply := listReply("items", s.instanceGroups(r.id.Project, r.id.Location))
	reply["kind"] = "compute#instanceGroupManagerList"
	return reply, nil
}

// Tenants names the VMs of the pools that ask for a sole-tenant node group.
func (s *Service) Tenants(project, zone, nodeGroup string) []string {
	var vms []string
	for _, c := range s.sortedClusters(project) {
		for _, pool := range c.pools() {
			if gapi.LastSegment(doc.String(pool, "config.nodeGroup")) != nodeGroup {
				continue
			}
			for _, v := range c.vms(pool, zone) {
				vms = append(vms, s.vmName(v))
			}
		}
	}
	return vms
}
