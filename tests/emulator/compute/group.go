package compute

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

// PatchFate is what becomes of a patch to a group's description, maintenance
// policy or maintenance interval. Google does not say whether they can change.
type PatchFate int

// The fates.
const (
	PatchApplied PatchFate = iota
	PatchIgnored
	PatchRejected
)

const (
	maxNodes = 100
	migrate  = "MIGRATE_WITHIN_NODE_GROUP"
)

func digest(values ...any) string {
	sum := sha256.Sum256([]byte(doc.Text(values)))
	// Hexadecimal digits encode without + or /, which clients respell as - and _.
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%x", sum[:4]))
}

func (res *resource) fingerprint() string { return digest(res.doc, len(res.nodes)) }

func mode(group object) string { return cmp.Or(doc.String(group, "autoscalingPolicy.mode"), "OFF") }

func (s *Service) insertGroup(r *request) (any, error) {
	size, err := strconv.Atoi(r.query.Get("initialNodeCount"))
	if err != nil {
		return nil, missing("initialNodeCount")
	}
	if err := s.claimName(r); err != nil {
		return nil, err
	}
	t, err := s.wantedTemplate(r)
	if err != nil {
		return nil, err
	}
	g := &resource{ID: r.id, doc: r.body}
	g.doc["nodeTemplate"] = t.link()
	delete(g.doc, "fingerprint")
	if err := cmp.Or(s.resolveWindow(g.doc), s.settle(g.doc, t.doc, size)); err != nil {
		return nil, err
	}
	if size > maxNodes || mode(g.doc) != "OFF" && size > doc.Int(g.doc, "autoscalingPolicy.maxNodes") {
		return nil, invalid("initialNodeCount", size, "Must not exceed %d, nor the autoscaler's maxNodes.", maxNodes)
	}
	s.grow(g, size)
	return s.insert(r, g), nil
}

func (s *Service) deleteGroup(_ *request, g *resource) (effect, error) {
	for _, n := range g.nodes {
		if vms := n.instances(); len(vms) > 0 {
			return nil, inUse("node_group", g.path(), g.vmPath(vms[0]))
		}
	}
	return func(at time.Time) {
		s.recordRemoval(g, g.nodes, at, "delete")
		delete(s.resources, g.ID)
	}, nil
}

func (s *Service) patchGroup(r *request, g *resource) (effect, error) {
	if sent := doc.String(r.body, "fingerprint"); sent != "" && sent != g.fingerprint() {
		return nil, stale("fingerprint")
	}
	patch := r.body
	delete(patch, "fingerprint")
	restoreNulls(patch, r.Raw)
	if err := cmp.Or(s.resolveWindow(patch), s.dropFixedFields(r, g)); err != nil {
		return nil, err
	}
	next := doc.Clone(g.doc)
	s.unshare(r, next)
	doc.Patch(next, patch)
	if err := s.settle(next, s.template(g), len(g.nodes)); err != nil {
		return nil, err
	}
	// Only the patched fields, so that an edit made meanwhile survives.
	return func(at time.Time) {
		before := g.scaleIn()
		for key := range patch {
			doc.Set(g.doc, key, next[key])
		}
		s.recordScaleIn(g, before, at)
	}, nil
}

// restoreNulls puts back what decoding drops: in a merge patch, null clears.
func restoreNulls(patch object, raw []byte) {
	var sent object
	_ = json.Unmarshal(raw, &sent) // Decoding has accepted it.
	for key, value := range sent {
		if value == nil && !types().Types["NodeGroup"][key].ReadOnly {
			patch[key] = nil
		}
	}
	for key, value := range doc.Child(sent, "autoscalingPolicy") {
		if value == nil {
			doc.Child(patch, "autoscalingPolicy")[key] = nil
		}
	}
}

// dropFixedFields refuses a patch that changes what it cannot, and removes what it is to ignore.
func (s *Service) dropFixedFields(r *request, g *resource) error {
	if doc.Has(r.body, "nodeTemplate") {
		t, err := s.wantedTemplate(r)
		if err != nil {
			return err
		}
		r.body["nodeTemplate"] = t.link()
	}
	if start := slot(r.body); start != "" && start == slot(g.doc) {
		delete(r.body, "maintenanceWindow")
	}
	fixed := []string{"name", "nodeTemplate", "maintenanceWindow", "locationHint"}
	for _, key := range []string{"description", "maintenancePolicy", "maintenanceInterval"} {
		switch s.UnconfirmedPatch {
		case PatchIgnored:
			delete(r.body, key)
		case PatchRejected:
			fixed = append(fixed, key)
		default:
		}
	}
	for _, key := range fixed {
		if value, sent := r.body[key]; sent && !doc.Equal(value, g.doc[key]) {
			return invalid("resource."+key, doc.Text(value), "The field cannot be changed by a patch.")
		}
	}
	return nil
}

// settle adds a group's defaults and checks it as a whole.
func (s *Service) settle(group, template object, size int) error {
	for path, unspecified := range map[string]string{
		"description": "", "maintenancePolicy": "MAINTENANCE_POLICY_UNSPECIFIED",
		"autoscalingPolicy.mode": "MODE_UNSPECIFIED", "shareSettings.shareType": "SHARE_TYPE_UNSPECIFIED",
	} {
		if doc.Get(group, path) == unspecified {
			doc.Delete(group, path)
		}
	}
	doc.Default(group, object{
		"autoscalingPolicy.mode": "OFF", "autoscalingPolicy.minNodes": 0, "shareSettings.shareType": "LOCAL",
		"maintenancePolicy": "DEFAULT", "maintenanceInterval": "AS_NEEDED",
	})
	if mode(group) != "OFF" {
		size = max(size, doc.Int(group, "autoscalingPolicy.minNodes"))
	}
	switch migrates := group["maintenancePolicy"] == migrate; {
	case migrates && doc.Has(group, "maintenanceWindow"):
		return invalid("resource.maintenancePolicy", migrate, "This policy allows no maintenance window.")
	case migrates && size < 2:
		return invalid("resource.maintenancePolicy", migrate, "This policy needs at least 2 nodes.")
	}
	return cmp.Or(checkLimits(group), checkScaleIn(group, template), s.settleSharing(doc.Child(group, "shareSettings")))
}

func checkLimits(group object) error {
	policy := doc.Child(group, "autoscalingPolicy")
	low, high, on := doc.Int(policy, "minNodes"), doc.Int(policy, "maxNodes"), mode(group) != "OFF"
	switch {
	case on && !doc.Has(policy, "maxNodes"):
		return missing("resource.autoscalingPolicy.maxNodes")
	case high < 0 || high > maxNodes:
		return invalid("resource.autoscalingPolicy.maxNodes", high, "Must be between 0 and %d.", maxNodes)
	case low < 0 || low > maxNodes || on && low > high:
		return invalid("resource.autoscalingPolicy.minNodes", low, "Must be between 0 and maxNodes.")
	}
	return nil
}

func checkScaleIn(group, template object) error {
	pinned := doc.String(template, "serverBinding.type") == "RESTART_NODE_ON_MINIMAL_SERVERS"
	if mode(group) == "ON" && (pinned || group["maintenancePolicy"] == migrate) {
		return invalid("resource.autoscalingPolicy.mode", "ON", "Use ONLY_SCALE_OUT with %s or RESTART_NODE_ON_MINIMAL_SERVERS.", migrate)
	}
	return nil
}
