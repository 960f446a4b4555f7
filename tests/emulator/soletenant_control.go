package emulator

import (
	"cmp"
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/compute"
	"cloudkube/clusters/tests/emulator/doc"
)

// addControl adds a call to the control API.
type addControl func(method, name string, serve func(*http.Request) (any, error))

type nodeGroupRef struct{ Project, Zone, Group string }

func (r nodeGroupRef) id() compute.ID {
	return compute.GroupID(cmp.Or(r.Project, Project), r.Zone, r.Group)
}

type groupEditBody struct {
	nodeGroupRef
	Patch doc.Object
}

type templateEditBody struct {
	Project, Region, Template string
	Patch                     doc.Object
}

type raceBody struct {
	nodeGroupRef
	Count int
}

type zoneOutBody struct {
	Zone string
	Out  bool
}

func (s *Server) controlSoleTenancy(handle addControl) {
	edit := func(id compute.ID, patch doc.Object) error {
		return locked(s, func(time.Time) error { return s.compute.Edit(id, func(o doc.Object) { doc.Patch(o, patch) }) })
	}
	handle(http.MethodPost, "edit-node-group", command(func(b groupEditBody) error { return edit(b.id(), b.Patch) }))
	handle(http.MethodPost, "edit-node-template", command(func(b templateEditBody) error {
		return edit(compute.TemplateID(cmp.Or(b.Project, Project), b.Region, b.Template), b.Patch)
	}))
	handle(http.MethodPost, "race-add-nodes", command(func(b raceBody) error {
		return locked(s, func(time.Time) error { return s.compute.RaceAddNodes(b.id(), b.Count) })
	}))
	handle(http.MethodPost, "zone-out", command(func(b zoneOutBody) error {
		return locked(s, func(time.Time) error { return s.compute.SetZoneOut(b.Zone, b.Out) })
	}))
	handle(http.MethodPost, "merge-project-maps", action(s.MergeProjectMaps))
	handle(http.MethodPost, "echo-window-offsets", action(s.EchoWindowOffsets))
}
