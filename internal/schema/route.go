package schema

import (
	"cmp"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
)

// Call is one request that an update needs.
type Call struct {
	ID      string // unique among the calls of one update
	Name    string // describes the call to the user
	Via     string
	Body    jsondoc.Object
	Changes []Change
}

// Calls groups changes that passed CheckUpdatable into requests, in the order of their routes in the overlay.
func (d Differ) Calls(root *Field, desired, observed jsondoc.Object, changes []Change) []Call {
	order := func(c Change) int {
		const allRoutes = 1 << 16
		switch route := c.Field.Route; {
		case route.EarlyWhen.matches(jsondoc.Get(desired, route.Path())):
			return route.Rank - allRoutes
		case route.LateWhen.matches(jsondoc.Get(desired, route.Path())):
			return route.Rank + allRoutes
		default:
			return route.Rank
		}
	}
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(order(a), order(b)) })

	var calls []Call
	for len(changes) > 0 {
		route := changes[0].Field.Route
		inCall := func(c Change) bool {
			return c.Field.Route == route || route.Group != "" && c.Field.Route.Group == route.Group
		}
		name := cmp.Or(route.Group, route.OptionPath())
		call := Call{ID: "update/" + strings.ReplaceAll(name, " ", "_"), Name: "update " + name, Via: route.Via, Body: jsondoc.Object{}}
		for _, c := range changes {
			if inCall(c) {
				call.Changes = append(call.Changes, c)
				d.putRoute(call.Body, c.Field.Route, desired, observed)
			}
		}
		for _, path := range route.With {
			d.putRoute(call.Body, root.Find(path), desired, observed)
		}
		if route.Send == GrowFirst {
			calls = append(calls, extendCall(call, route, observed)...)
		}
		calls = append(calls, call)
		changes = slices.DeleteFunc(changes, inCall)
	}
	return calls
}

// putRoute puts a route's value into a call's body.
func (d Differ) putRoute(body jsondoc.Object, route *Field, desired, observed jsondoc.Object) {
	given, live := jsondoc.Get(desired, route.Path()), jsondoc.Get(observed, route.Path())
	value := d.Merge(route, given, live)
	switch route.Send {
	case Named, Changed:
		for name := range jsondoc.AsObject(value) {
			member, named := jsondoc.AsObject(given)[name]
			child := route.Child(name)
			if !named || child.Route != route || route.Send == Changed && d.upToDate(child, member, jsondoc.AsObject(live)[name]) {
				delete(jsondoc.AsObject(value), name)
			}
		}
	case Added:
		if removed := route.extraEntries(value, live); len(removed) > 0 {
			jsondoc.Put(body, route.RemovedAs, removed)
		}
		if value = route.extraEntries(live, value); jsondoc.IsZero(value) {
			return
		}
	case GrowFirst:
	}
	if value == nil {
		return
	}
	if route.Kind == Int && route.AsText {
		value = jsondoc.Text(value)
	}
	jsondoc.Put(body, route.As, value)
}

// extendCall returns the call that adds a list's new entries, if the final call also removes some.
func extendCall(final Call, route *Field, observed jsondoc.Object) []Call {
	target, live := jsondoc.AsList(jsondoc.Get(final.Body, route.As)), jsondoc.AsList(jsondoc.Get(observed, route.Path()))
	added := route.extraEntries(live, target)
	if len(added) == 0 || len(route.extraEntries(target, live)) == 0 {
		return nil
	}
	body := jsondoc.Object{}
	jsondoc.Put(body, route.As, slices.Concat(live, added))
	return []Call{{ID: "extend/" + route.OptionPath(), Via: final.Via, Name: "extend " + route.OptionPath(), Body: body, Changes: final.Changes}}
}
