package gke

import (
	"errors"
	"fmt"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

func (c *cluster) normaliseFleet() {
	project := doc.String(c.doc, "fleet.project")
	if project == "" {
		delete(c.doc, "fleet")
		return
	}
	doc.Set(c.doc, "fleet.membership",
		fmt.Sprintf("//gkehub.googleapis.com/projects/%s/locations/%s/memberships/%s", project, c.region(), c.Name))
}

// updateFleet keeps the stored project when the same one is named by its id or its number.
func updateFleet(c *cluster, value any) error {
	before := doc.Child(c.doc, "fleet")
	current, desired := doc.String(before, "project"), doc.String(asObject(value), "project")
	doc.Set(c.doc, "fleet", value)
	switch {
	case current == "" || desired == "":
		c.normaliseFleet()
	case current == desired || current == gapi.ProjectNumber(desired) || desired == gapi.ProjectNumber(current):
		for _, key := range []string{"project", "membership", "preRegistered"} {
			doc.Set(c.doc, "fleet."+key, before[key])
		}
	default:
		return gapi.Invalid("Leave the fleet first: changing existing fleet host project is not supported.")
	}
	return nil
}

// RegisterInFleet joins a cluster to a fleet as the fleet API would.
func (s *Service) RegisterInFleet(id ID, fleetProject string) error {
	if err := s.requireCluster(id); err != nil {
		return err
	}
	if fleetProject == "" {
		return errors.New("the fleet's project is required")
	}
	return s.commit(id, func(c *cluster) error {
		c.doc["fleet"] = object{"project": gapi.ProjectNumber(fleetProject), "preRegistered": true}
		c.normaliseFleet()
		return nil
	})
}
