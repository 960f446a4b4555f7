package gke

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/gapi"
)

// Links carry Google's hosts, as real ones do, so a client that follows one is caught.
const (
	containerRoot = "https://container.googleapis.com/v1/"
	computeRoot   = "https://www.googleapis.com/compute/v1/"
)

var locationPattern = regexp.MustCompile(`^([a-z]+-[a-z]+\d+)(-[a-z])?$`)

// ID names a cluster.
type ID struct{ Project, Location, Name string }

func (id ID) region() string { return regionOf(id.Location) }

func (id ID) zonal() bool { return id.region() != id.Location }

func (id ID) parent(project string) string {
	if id.zonal() {
		return "projects/" + project + "/zones/" + id.Location
	}
	return "projects/" + project + "/locations/" + id.Location
}

func (id ID) path() string { return id.parent(id.Project) + "/clusters/" + id.Name }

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
		if regionOf(zone) != id.region() || zone == id.region() {
			return gapi.Invalid("Specified location %q is not a valid zone in the cluster's region %q.", zone, id.region())
		}
		if slices.Contains(zones[:i], zone) {
			return gapi.Invalid("Location %q is listed twice.", zone)
		}
	}
	return nil
}

func regionOf(location string) string {
	if groups := locationPattern.FindStringSubmatch(location); groups != nil {
		return groups[1]
	}
	return ""
}

func projectNumber(project string) string {
	return fmt.Sprintf("10%010d", crc32.ChecksumIEEE([]byte(project)))
}

// resourcePath turns a name, a path or a URL into a path. Prefix goes before a bare name.
func resourcePath(reference, prefix string) string {
	if i := strings.Index(reference, "projects/"); i >= 0 {
		return reference[i:]
	}
	return prefix + lastSegment(reference)
}

func (id ID) networkPath(reference string) string {
	return resourcePath(reference, "projects/"+id.Project+"/global/networks/")
}

func (id ID) subnetworkPath(reference string) string {
	return resourcePath(reference, "projects/"+id.Project+"/regions/"+id.region()+"/subnetworks/")
}

func lastSegment(path string) string { return path[strings.LastIndex(path, "/")+1:] }

// without returns the items of all that drop lacks.
func without(all, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(drop, item) })
}
