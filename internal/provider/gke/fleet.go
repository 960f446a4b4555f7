package gke

import (
	"context"
	"fmt"
	"regexp"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
)

const fleetProjectPath = "fleet.project"

// numberInEndpoint finds the number of the cluster's own project in its DNS endpoint.
var numberInEndpoint = regexp.MustCompile(`^gke-[0-9a-f]+-(\d+)\.`)

// resolveFleet gives the fleet's project its live spelling, where the task has its id and GKE its number, or the reverse.
func (c *cluster) resolveFleet(ctx context.Context, desired, live jsondoc.Object) error {
	wanted, current := jsondoc.GetAs[string](desired, fleetProjectPath), jsondoc.GetAs[string](live, fleetProjectPath)
	if wanted == "" || current == "" || google.IsProjectNumber(wanted) == google.IsProjectNumber(current) {
		return nil
	}
	project := ownProject(c.Project, live)
	if project == nil || !project.Is(wanted) && !project.Is(current) {
		var err error
		if project, err = c.findEither(ctx, wanted, current); err != nil {
			return err
		}
	}
	if project == nil {
		c.Warn(fmt.Sprintf("fleet.project is %s, and the cluster is in the fleet of %s. Neither project can be read, so they are taken to be the same", wanted, current))
	}
	if project == nil || project.Is(wanted) && project.Is(current) {
		jsondoc.Put(desired, fleetProjectPath, current)
	}
	return nil
}

// ownProject returns nil unless both names of the cluster's project are at hand.
func ownProject(id string, live jsondoc.Object) *google.Project {
	match := numberInEndpoint.FindStringSubmatch(jsondoc.GetAs[string](live, "controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint"))
	if match == nil || google.IsProjectNumber(id) {
		return nil
	}
	return &google.Project{ID: id, Number: match[1]}
}

// findEither returns the first of the projects that the caller may read, or nil.
func (c *cluster) findEither(ctx context.Context, names ...string) (*google.Project, error) {
	for _, name := range names {
		project, err := c.FindProject(ctx, name)
		if project != nil || cloud.KindOf(err) == cloud.Transient || cloud.KindOf(err) == cloud.Throttled {
			return project, err
		}
	}
	return nil, nil
}

func checkFleet(t *transition) {
	const membership = "fleet.membershipType"
	if t.touches(membership) && jsondoc.Get(t.after, membership) == "LIGHTWEIGHT" && jsondoc.IsZero(jsondoc.Get(t.after, fleetProjectPath)) {
		t.refuse(membership, "needs fleet.project, because the cluster is in no fleet")
	}
	if current := jsondoc.GetAs[string](t.live, fleetProjectPath); t.touches(fleetProjectPath) && current != "" && jsondoc.Get(t.after, fleetProjectPath) != "" {
		t.refuse(fleetProjectPath, `cannot change while the cluster is in the fleet of %s; leave that first, with project: ""`, current)
	}
}
