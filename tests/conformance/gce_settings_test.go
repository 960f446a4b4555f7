package conformance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

// refusedEvenInCheckMode requires the same refusal of check mode and of a real run.
func (w *world) refusedEvenInCheckMode(m ansible.Module, options object, parts ...string) {
	w.t.Helper()
	w.refused(m, with(options, object{"_ansible_check_mode": true}), parts...)
	w.refused(m, options, parts...)
}

func TestAWindowsStartMayHaveAnOffset(t *testing.T) {
	w := withTemplates(t)
	at := func(start string) object { return group(`maintenance_window: {start_time: "` + start + `"}`) }
	w.refused(gce.NodeGroup, at("03:00-5"), "not 22:00", "13:00-5 is 08:00")
	require.Equal(t, "08:00", w.converge(gce.NodeGroup, at("13:00-5")).get("maintenanceWindow.startTime"))
	w.EditNodeGroup(emulator.Project, zone, "metal", func(g object) { jsondoc.Put(g, "maintenanceWindow.startTime", "13:00-5") })
	for _, start := range []string{"08:00", "8:00Z", "13:00-05:00", "02:30+5:30", "23:00+9"} {
		w.same(gce.NodeGroup, at(start))
	}
	w.refused(gce.NodeGroup, at("12:00"), "cannot change after creation")
	w.converge(gce.NodeGroup, with(at(""), object{"name": "any-time"}))
}

func TestAZoneThatIsOutDoesNotKeepATemplate(t *testing.T) {
	w := withGroup(t)
	w.SetZoneOut("us-central1-f", true)
	w.refused(gce.NodeTemplate, template(`state: absent`), "in use by the node group metal")
	out := w.converge(gce.NodeTemplate, template(`{name: tmpl-b, state: absent}`))
	require.Contains(t, jsondoc.Format(out.requests), "returnPartialSuccess=true")
	require.Contains(t, out.warnings(), "the zone us-central1-f did not answer")
}

func TestAServerMayRefusePartialSuccess(t *testing.T) {
	w := withGroup(t)
	w.before = func(r *http.Request) {
		if strings.Contains(r.URL.RawQuery, "returnPartialSuccess") {
			r.URL.RawQuery += "&maxResults=501" // draws a 400
		}
	}
	w.refused(gce.NodeTemplate, template(`state: absent`), "in use by the node group metal")
	w.converge(gce.NodeTemplate, template(`{name: tmpl-b, state: absent}`))
}

func TestAProjectThatStaysSharedFailsTheTask(t *testing.T) {
	w := newWorldWith(t, emulator.Options{ShareByProjectID: true})
	w.MergeProjectMaps()
	w.AddProject("shop", nil)
	w.AddProject("lab", nil)
	w.ok(gce.NodeTemplate, template())
	w.ok(gce.NodeGroup, group(`share_settings: {project_map: [shop, lab]}`))
	out := w.fails(gce.NodeGroup, group(`share_settings: {project_map: [shop]}`), "did not take")
	require.Contains(t, out.warnings(), "still shares the group with lab")
	require.Empty(t, out.get("changes"))

	require.Equal(t, object{"shareType": "LOCAL"}, w.converge(gce.NodeGroup, group(`share_settings: {project_map: []}`)).get("shareSettings"))
	w.converge(gce.NodeGroup, group(`share_settings: {project_map: [shop]}`))
}

func TestSharingKeepsMembersThatTheSchemaLacks(t *testing.T) {
	w := newWorldWith(t, emulator.Options{ShareByProjectID: true})
	w.ok(gce.NodeTemplate, template())
	w.ok(gce.NodeGroup, group(`share_settings: {project_map: [demo-project]}`))
	w.AddProject("lab", nil)
	w.EditNodeGroup(emulator.Project, zone, "metal", func(g object) {
		jsondoc.Put(g, "shareSettings.audience", "all")
		jsondoc.Put(g, "shareSettings.projectMap.demo-project.quota", "2")
	})
	sent := w.converge(gce.NodeGroup, group(`share_settings: {project_map: [demo-project, lab]}`)).writes()[0].Body
	require.Equal(t, "all", jsondoc.Get(sent, "shareSettings.audience"))
	require.Equal(t, "2", jsondoc.Get(sent, "shareSettings.projectMap.demo-project.quota"))
}

func TestComputesUnspecifiedValuesMeanItsDefaults(t *testing.T) {
	w := withGroup(t)
	unspecified := group(`{maintenance_policy: MAINTENANCE_POLICY_UNSPECIFIED, maintenance_interval: AS_NEEDED,
		share_settings: {share_type: SHARE_TYPE_UNSPECIFIED}, autoscaling_policy: {mode: MODE_UNSPECIFIED}}`)
	w.same(gce.NodeGroup, unspecified)
	w.EditNodeGroup(emulator.Project, zone, "metal", func(g object) {
		jsondoc.Remove(g, "maintenancePolicy", "maintenanceInterval", "shareSettings", "autoscalingPolicy")
	})
	w.same(gce.NodeGroup, unspecified)
	w.ok(gce.NodeGroup, group(`share_settings: {project_map: [demo-project]}`))
	w.converge(gce.NodeGroup, unspecified)
	w.converge(gce.NodeTemplate, template(`{name: plain, server_binding: {type: SERVER_BINDING_TYPE_UNSPECIFIED}, cpu_overcommit_type: CPU_OVERCOMMIT_TYPE_UNSPECIFIED}`))
}

func TestAGroupsSettingsAreCheckedAsAWhole(t *testing.T) {
	const migrate = `maintenance_policy: MIGRATE_WITHIN_NODE_GROUP`
	w := withGroup(t, `{maintenance_window: {start_time: "04:00"}}`)
	w.ok(gce.NodeTemplate, template(`{name: pinned, server_binding: {type: RESTART_NODE_ON_MINIMAL_SERVERS}}`))
	w.ok(gce.NodeGroup, group(`{name: scaled, autoscaling_policy: {mode: "ON", min_nodes: 2, max_nodes: 4}}`))
	for task, message := range map[string]string{
		`autoscaling_policy: {mode: "ON"}`: "max_nodes: is required while the autoscaler is on",
		migrate:                            "for a group with a maintenance_window",
		`share_settings: {share_type: SPECIFIC_PROJECTS}`: "needs 1 to 100 projects",
		`node_template: ""`: "cannot be cleared",
		`{name: scaled, autoscaling_policy: {min_nodes: 5}}`:                                 "would be 5, which is above max_nodes, 4",
		`{name: scaled, ` + migrate + `}`:                                                    "use ONLY_SCALE_OUT",
		`{name: scaled, node_template: pinned}`:                                              "use ONLY_SCALE_OUT",
		`{name: new, initial_size: 1, ` + migrate + `}`:                                      "needs a size of at least 2",
		`{name: new, node_template: pinned, autoscaling_policy: {mode: "ON", max_nodes: 4}}`: "use ONLY_SCALE_OUT",
	} {
		w.refusedEvenInCheckMode(gce.NodeGroup, group(`node_template: tmpl-b`, task), message)
	}

	w.converge(gce.NodeGroup, group(`{name: scaled, node_template: pinned, autoscaling_policy: {mode: ONLY_SCALE_OUT}}`))
	w.ok(gce.NodeGroup, group(`{name: small, initial_size: 1}`))
	w.converge(gce.NodeGroup, group(`{name: small, size: 3}`, migrate))
}

func TestASelectorThatMatchesNothingSaysWhereItLooked(t *testing.T) {
	withTemplates(t).refused(gce.NodeGroup, group(`{node_template: null, node_template_selector: {match_labels: {tier: tin}}}`),
		`a node template with the node_affinity_labels {"tier":"tin"} does not exist`)
}

func TestACrossplaneNodeGroupSpecPastedWhole(t *testing.T) {
	w := withTemplates(t)
	w.AddProject("shop", nil)
	w.env["CLOUDKUBE_PROVIDER_CONFIG"] = w.file("providers.yml", []byte(defaultProfile))
	spec := args(`
name: metal
deletionPolicy: Orphan
managementPolicies: ["*"]
providerConfigRef: {name: default}
forProvider:
  zone: us-central1-a
  project: demo-project
  initialSize: 1
  maintenancePolicy: RESTART_IN_PLACE
  maintenanceWindow: [{startTime: "08:00"}]
  autoscalingPolicy: [{mode: ONLY_SCALE_OUT, minNodes: 1, maxNodes: 10}]
  nodeTemplateSelector: {matchLabels: {use: db}}
  shareSettings: [{shareType: SPECIFIC_PROJECTS, projectMap: [{idRef: {name: shop}, projectIdRef: {name: shop}}]}]`)
	w.converge(gce.NodeGroup, spec)
	require.Contains(t, w.same(gce.NodeGroup, with(spec, args(`state: absent`))).warnings(), "deletion_policy is orphan")
}

const defaultProfile = "profiles: {default: {project: demo-project}}"
