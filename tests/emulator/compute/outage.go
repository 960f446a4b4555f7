package compute

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// SetZoneOut takes a zone out of reach, or brings it back.
func (s *Service) SetZoneOut(zone string, out bool) error {
	if region := gapi.RegionOf(zone); region == "" || region == zone {
		return fmt.Errorf("%q is not a zone", zone)
	}
	delete(s.zonesOut, zone)
	if out {
		s.zonesOut[zone] = true
	}
	return nil
}

func outageText(zone string) string { return "The zone '" + zone + "' is currently unreachable." }

func unreachable(zone string) error {
	return failure(http.StatusServiceUnavailable, "backendError", outageText(zone))
}

// missedZones returns the zones that an aggregated list cannot read.
func (s *Service) missedZones(r *request) ([]string, error) {
	if r.id.location != "" || r.id.collection == templates {
		return nil, nil
	}
	zones := slices.Sorted(maps.Keys(s.zonesOut))
	if len(zones) > 0 && r.query.Get("returnPartialSuccess") != "true" {
		return nil, unreachable(zones[0])
	}
	return zones, nil
}

func noteMissedZones(reply object, zones []string) {
	var names []any
	for _, zone := range zones {
		scope := "zones/" + zone
		names = append(names, scope)
		doc.Ensure(reply, "items")[scope] = scopeWarning(scope, "UNREACHABLE", outageText(zone))
	}
	doc.Set(reply, "unreachables", names)
}
