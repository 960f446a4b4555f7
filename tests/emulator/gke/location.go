package gke

import (
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/gapi"
)

// Links carry Google's hosts, as real ones do, so a client that follows one is caught.
const (
	containerRoot = "https://container.googleapis.com/v1/"
	computeRoot   = gapi.ComputeRoot
)

// ID names a cluster.
type ID struct{ Project, Location, Name string }

func (id ID) region() string { return gapi.RegionOf(id.Location) }

func (id ID) zonal() bool { return id.region() != id.Location }

func (id ID) parent(project string) string {
	if id.zonal() {
		return "projects/" + project + "/zones/" + id.Location
	}
	return "projects/" + project + "/locations/" + id.Location
}

func (id ID) path() string { return id.parent(id.Project) + "/clusters/" + id.Name }

// poolName is a pool's full name, which has one form for zones and regions.
func (id ID) poolName(pool string) string {
	return "projects/" + id.Project + "/locations/" + id.Location + "/clusters/" + id.Name + "/nodePools/" + pool
}

// defaultZones are unsorted, like the ones GKE picks.
func (id ID) defaultZones() []string {
	switch region := id.Location; {
	case id.zonal():
		return []string{id.Location}
	case region == "us-east1" || region == "europe-west1": // These have no zone a.
		return []string{region + "-c", region + "-d", region + "-b"}
	default:
		return []string{region + "-c", region + "-a", region + "-b"}
	}
}

func (id ID) checkZones(zones []string) error {
	for i, zone := range zones {
		if gapi.RegionOf(zone) != id.region() || zone == id.region() {
			return gapi.Invalid("Specified location %q is not a valid zone in the cluster's region %q.", zone, id.region())
		}
		if slices.Contains(zones[:i], zone) {
			return gapi.Invalid("Location %q is listed twice.", zone)
		}
	}
	return nil
}

// resourcePath turns a name, a path or a URL into a path. Prefix goes before a bare name.
func resourcePath(reference, prefix string) string {
	if i := strings.Index(reference, "projects/"); i >= 0 {
		return reference[i:]
	}
	return prefix + gapi.LastSegment(reference)
}

func (id ID) networkPath(reference string) string {
	return resourcePath(reference, "projects/"+id.Project+"/global/networks/")
}

func (id ID) subnetworkPath(reference string) string {
	return resourcePath(reference, "projects/"+id.Project+"/regions/"+id.region()+"/subnetworks/")
}

// without returns the items of all that drop lacks.
func without(all, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(drop, item) })
}
