package compute

import (
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/filter"
	"cloudkube/clusters/tests/emulator/gapi"
)

// views returns a collection's resources, in every location if the id has none.
func (s *Service) views(of ID) []object {
	var items []object
	for _, id := range s.sortedIDs() {
		if id.project == of.project && id.collection == of.collection && (of.location == "" || id.location == of.location) {
			items = append(items, s.Get(id))
		}
	}
	return items
}

func (s *Service) list(typeName string, all func(ID) []object) func(*request) (any, error) {
	return func(r *request) (any, error) {
		missed, err := s.missedZones(r)
		if err != nil {
			return nil, err
		}
		reply, err := r.page(typeName, slices.DeleteFunc(all(r.id), func(item object) bool {
			return s.zonesOut[gapi.LastSegment(doc.String(item, "zone"))]
		}))
		if err != nil {
			return nil, err
		}
		kind := "compute#" + strings.TrimSuffix(r.id.collection, "s")
		reply["kind"] = kind + "List"
		if r.id.location != "" {
			return reply, nil
		}
		reply["kind"], reply["items"] = kind+"AggregatedList", s.byScope(r, reply)
		noteMissedZones(reply, missed)
		return reply, nil
	}
}

func (r *request) page(typeName string, items []object) (object, error) {
	if size, _ := strconv.Atoi(r.query.Get("maxResults")); size > 500 {
		return nil, invalid("maxResults", size, "Must be less than or equal to 500")
	}
	items, err := filter.Apply(r.query.Get("filter"), types(), typeName, true, items)
	if err != nil {
		return nil, invalid("filter", r.query.Get("filter"), "Invalid list filter expression: %v.", err)
	}
	by := func(key string) func(a, b object) int {
		return func(a, b object) int { return strings.Compare(doc.String(a, key), doc.String(b, key)) }
	}
	switch order := r.query.Get("orderBy"); order {
	case "", "name":
		slices.SortStableFunc(items, by("name"))
	case "creationTimestamp desc":
		slices.SortStableFunc(items, by("id")) // Ids rise with time, and never tie.
		slices.Reverse(items)
	default:
		return nil, invalid("orderBy", order, "Sorting is by name or creationTimestamp desc.")
	}
	if r.id.location == "" { // The order holds only within a scope.
		slices.SortStableFunc(items, func(a, b object) int { return strings.Compare(scopeOf(a), scopeOf(b)) })
	}
	reply, err := gapi.Page(r.query, "items", items)
	if err != nil {
		return nil, asInvalid(err)
	}
	_, path, _ := strings.Cut(r.URL.Path, "/compute/v1/")
	reply["id"], reply["selfLink"] = path, gapi.ComputeRoot+path
	return reply, nil
}
