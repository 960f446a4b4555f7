package emulator

import (
	"time"

	"cloudkube/clusters/tests/emulator/compute"
	"cloudkube/clusters/tests/emulator/gapi"
)

// The values of Options.UnconfirmedPatch.
const (
	PatchApplied  = compute.PatchApplied
	PatchIgnored  = compute.PatchIgnored
	PatchRejected = compute.PatchRejected
)

// NodeGroup returns what a GET of the group would, or nil if it is absent.
func (s *Server) NodeGroup(project, zone, name string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.compute.Get(compute.GroupID(project, zone, name)) })
}

// NodeTemplate returns what a GET of the template would, or nil if it is absent.
func (s *Server) NodeTemplate(project, region, name string) map[string]any {
	return locked(s, func(time.Time) map[string]any { return s.compute.Get(compute.TemplateID(project, region, name)) })
}

// Nodes returns every page of a group's listNodes, which sorts by name.
func (s *Server) Nodes(project, zone, group string) []map[string]any {
	return locked(s, func(time.Time) []map[string]any { return s.compute.Nodes(compute.GroupID(project, zone, group)) })
}

// PlaceVM starts a VM on the node at this index of Nodes.
func (s *Server) PlaceVM(project, zone, group string, node int, vm string) {
	must(locked(s, func(time.Time) error { return s.compute.PlaceVM(compute.GroupID(project, zone, group), node, vm) }))
}

// SetGroupSize resizes a group as the autoscaler would: only empty nodes go.
func (s *Server) SetGroupSize(project, zone, group string, size int) {
	must(locked(s, func(time.Time) error { return s.compute.SetSize(compute.GroupID(project, zone, group), size) }))
}

// EditNodeGroup changes a stored group with no validation. The fingerprint
// follows; the size is SetGroupSize's. It can set any status, and add fields that
// the discovery document lacks, which requests may then carry. The edit must not call the Server.
func (s *Server) EditNodeGroup(project, zone, name string, edit func(group map[string]any)) {
	must(locked(s, func(time.Time) error { return s.compute.Edit(compute.GroupID(project, zone, name), edit) }))
}

// EditNodeTemplate is EditNodeGroup for a template.
func (s *Server) EditNodeTemplate(project, region, name string, edit func(template map[string]any)) {
	must(locked(s, func(time.Time) error { return s.compute.Edit(compute.TemplateID(project, region, name), edit) }))
}

// RaceAddNodes has another client add nodes to a group just before its next
// addNodes call, and so after the read that the call was built on.
func (s *Server) RaceAddNodes(project, zone, group string, count int) {
	must(locked(s, func(time.Time) error { return s.compute.RaceAddNodes(compute.GroupID(project, zone, group), count) }))
}

// SetZoneOut takes a zone's sole-tenant calls out of reach, or brings them back.
// Aggregated lists then fail unless they ask for partial success.
func (s *Server) SetZoneOut(zone string, out bool) {
	must(locked(s, func(time.Time) error { return s.compute.SetZoneOut(zone, out) }))
}

// MergeProjectMaps makes a group's patch keep the shared projects that it leaves out, until Reset.
// A null entry removes one, and another share type all.
func (s *Server) MergeProjectMaps() {
	s.core.Do(func(time.Time) { s.compute.MergeProjectMaps = true })
}

// EchoWindowOffsets makes a new group's window start read back as it was sent, until Reset.
func (s *Server) EchoWindowOffsets() {
	s.core.Do(func(time.Time) { s.compute.EchoWindowOffsets = true })
}

// AddProject makes a project known to Resource Manager, or replaces its labels.
func (s *Server) AddProject(id string, labels map[string]string) (number string) {
	return locked(s, func(time.Time) string { return s.projects.Add(id, labels) })
}

// ProjectNumber returns the number that every API gives the project, added or not.
func (s *Server) ProjectNumber(id string) string { return gapi.ProjectNumber(id) }
