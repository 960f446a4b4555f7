package compute

import (
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// sampleZones stand in for all of Google's, which every page of an aggregated list names.
var sampleZones = []string{"asia-east1-a", "europe-west1-b", "us-central1-a", "us-west1-a"}

// scopeOf returns an item's key in an aggregated list, such as zones/us-central1-a.
func scopeOf(item object) string {
	if zone := doc.String(item, "zone"); zone != "" {
		return "zones/" + gapi.LastSegment(zone)
	}
	return "regions/" + gapi.LastSegment(doc.String(item, "region"))
}

func scopeWarning(scope, code, message string) object {
	return object{"warning": object{"code": code, "message": message, "data": []any{object{"key": "scope", "value": scope}}}}
}

// visibleScopes returns the scopes that an aggregated list names even where it has nothing.
func (s *Service) visibleScopes(r *request) []string {
	var scopes []string
	all := r.query.Get("includeAllScopes") == "true"
	if all {
		scopes = append(scopes, "global")
	}
	for _, zone := range sampleZones {
		if all || r.id.collection != templates {
			scopes = append(scopes, "zones/"+zone)
		}
		if all || r.id.collection == templates {
			scopes = append(scopes, "regions/"+gapi.RegionOf(zone))
		}
	}
	for _, item := range s.views(r.id) {
		scopes = append(scopes, scopeOf(item))
	}
	return scopes
}

// byScope sorts a page's items into their scopes. The other scopes hold only a warning.
func (s *Service) byScope(r *request, page object) object {
	scopes := object{}
	items, _ := page["items"].([]object)
	for _, item := range items {
		path := scopeOf(item) + "." + r.id.collection
		doc.Set(scopes, path, append(doc.List[object](scopes, path), item))
	}
	for _, scope := range s.visibleScopes(r) {
		if scopes[scope] == nil {
			scopes[scope] = scopeWarning(scope, "NO_RESULTS_ON_PAGE", "There are no results for scope '"+scope+"' on this page.")
		}
	}
	return scopes
}
