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
	Name    string // says to the user what it does
	Via     string
	Body    jsondoc.Object
	Changes []Change
}

// Calls turns possible changes into requests, in the order that the overlay gives their routes.
func (p Differ) Calls(root *Field, want, have jsondoc.Object, changes []Change) []Call {
	order := func(c Change) int {
		const allRoutes = 1 << 16
		switch route := c.Field.Route; {
		case route.EarlyWhen.holds(jsondoc.Get(want, route.Path())):
			return route.Rank - allRoutes
		case route.LateWhen.holds(jsondoc.Get(want, route.Path())):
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
		shares := func(c Change) bool {
			return c.Field.Route == route || route.Group != "" && c.Field.Route.Group == route.Group
		}
		call := Call{ID: "update/" + strings.ReplaceAll(cmp.Or(route.Group, route.OptionPath()), " ", "_"), Via: route.Via, Name: "update " + cmp.Or(route.Group, route.OptionPath()), Body: jsondoc.Object{}}
		for _, c := range changes {
			if shares(c) {
				call.Changes = append(call.Changes, c)
				p.fill(call.Body, c.Field.Route, want, have)
			}
		}
		for _, path := range route.With {
			p.fill(call.Body, root.Find(path), want, have)
		}
		if route.Send == GrowFirst {
			calls = append(calls, growth(call, route, have)...)
		}
		calls = append(calls, call)
		changes = slices.DeleteFunc(changes, shares)
	}
	return calls
}

// fill puts a route's value into a call's body.
func (p Differ) fill(body jsondoc.Object, route *Field, want, have jsondoc.Object) {
	wanted, live := jsondoc.Get(want, route.Path()), jsondoc.Get(have, route.Path())
	value := p.Merge(route, wanted, live)
	switch route.Send {
	case Named, Changed:
		for name := range jsondoc.AsObject(value) {
			member, named := jsondoc.AsObject(wanted)[name]
			child := route.Child(name)
			if !named || child.Route != route || route.Send == Changed && p.satisfied(child, member, jsondoc.AsObject(live)[name]) {
				delete(jsondoc.AsObject(value), name)
			}
		}
	case Added:
		if removed := route.unnamed(jsondoc.AsList(value), jsondoc.AsList(live)); len(removed) > 0 {
			jsondoc.Put(body, route.RemovedAs, removed)
		}
		if value = route.unnamed(jsondoc.AsList(live), jsondoc.AsList(value)); jsondoc.IsZero(value) {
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

// growth returns the call that adds a list's new entries, if the final call also removes some.
func growth(final Call, route *Field, have jsondoc.Object) []Call {
	wanted, live := jsondoc.AsList(jsondoc.Get(final.Body, route.As)), jsondoc.AsList(jsondoc.Get(have, route.Path()))
	added := route.unnamed(live, wanted)
	if len(added) == 0 || len(route.unnamed(wanted, live)) == 0 {
		return nil
	}
	body := jsondoc.Object{}
	jsondoc.Put(body, route.As, slices.Concat(live, added))
	return []Call{{ID: "extend/" + route.OptionPath(), Via: final.Via, Name: "extend " + route.OptionPath(), Body: body, Changes: final.Changes}}
}
