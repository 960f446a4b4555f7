package compute

import (
	"bytes"
	"encoding/json"
	"net/http"

	"cloudkube/clusters/tests/emulator/doc"
)

const (
	projectMap  = "shareSettings.projectMap"
	maxProjects = 100
)

// sharedName is the form in which a project reads back.
func (s *Service) sharedName(project string) string {
	if s.ShareByProjectID {
		return s.Projects.ID(project)
	}
	return s.Projects.Number(project)
}

func (s *Service) settleSharing(settings object) error {
	const field = "resource." + projectMap
	sent := doc.Child(settings, "projectMap")
	if (settings["shareType"] == "SPECIFIC_PROJECTS") != (len(sent) > 0) || len(sent) > maxProjects {
		return invalid(field, doc.Text(sent), "SPECIFIC_PROJECTS needs 1 to %d projects, and other share types take none.", maxProjects)
	}
	delete(settings, "projectMap")
	for key, value := range sent {
		entry, _ := value.(object)
		if key == "" || entry["projectId"] != key {
			return invalid(field, key, "The key must equal its projectId.")
		}
		name := s.sharedName(key)
		entry["projectId"] = name
		doc.Ensure(settings, "projectMap")[name] = entry
	}
	return nil
}

// takeUnshared returns a body without the null entries of its projectMap, which only a merging patch takes, and notes their keys.
func (s *Service) takeUnshared(r *request) []byte {
	if !s.MergeProjectMaps || r.Method != http.MethodPatch || !json.Valid(r.Raw) {
		return r.Raw
	}
	var sent object
	decoder := json.NewDecoder(bytes.NewReader(r.Raw))
	decoder.UseNumber()
	if decoder.Decode(&sent) != nil {
		return r.Raw
	}
	entries := doc.Child(sent, projectMap)
	for key, entry := range entries {
		if entry == nil {
			r.unshared = append(r.unshared, key)
			delete(entries, key)
		}
	}
	return []byte(doc.Text(sent))
}

// unshare removes from a group the projects that a patch does not keep.
func (s *Service) unshare(r *request, group object) {
	if !doc.Has(r.body, "shareSettings") {
		return
	}
	if shareType := doc.String(r.body, "shareSettings.shareType"); !s.MergeProjectMaps || shareType != "" && shareType != "SPECIFIC_PROJECTS" {
		doc.Delete(group, projectMap)
	}
	for _, project := range r.unshared {
		delete(doc.Child(group, projectMap), s.sharedName(project))
	}
}
