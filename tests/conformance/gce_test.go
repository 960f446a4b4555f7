package conformance

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/gcloudtest"
)

func template(more ...string) object {
	return args(append([]string{`{name: tmpl-a, region: us-central1, node_type: n2-node-80-640}`}, more...)...)
}

func group(more ...string) object {
	return args(append([]string{`{name: metal, zone: us-central1-a, node_template: tmpl-a, initial_size: 2}`}, more...)...)
}

func withTemplates(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.ok(gce.NodeTemplate, template(`node_affinity_labels: {tier: gold, use: db}`))
	w.ok(gce.NodeTemplate, template(`{name: tmpl-b, node_affinity_labels: {tier: gold, use: web}}`))
	return w
}

func withGroup(t *testing.T, more ...string) *world {
	t.Helper()
	w := withTemplates(t)
	w.ok(gce.NodeGroup, group(more...))
	return w
}

func (w *world) groupSize() int { return len(w.Nodes(emulator.Project, zone, "metal")) }

func TestTemplateLifecycle(t *testing.T) {
	w := newWorld(t)
	task := template(`{description: all, node_affinity_labels: {a: b}, cpu_overcommit_type: enabled, server_binding: {type: RESTART_NODE_ON_MINIMAL_SERVERS},
		accelerators: [{accelerator_type: nvidia-tesla-t4, accelerator_count: 4}], disks: [{disk_type: local-ssd, disk_count: 16, disk_size_gb: 375}]}`)
	registered := w.converge(gce.NodeTemplate, task).result
	w.same(gce.NodeTemplate, template())
	w.refused(gce.NodeTemplate, template(`{node_affinity_labels: {}, cpu_overcommit_type: NONE}`),
		"node_affinity_labels cannot change after creation", `cpu_overcommit_type cannot change after creation (have "ENABLED", want "NONE")`)
	w.converge(gce.NodeTemplate, template(`{name: flexible, node_type: null, node_type_flexibility: {cpus: 96, memory: any}, cpu_overcommit_type: NONE}`))

	w.converge(gce.NodeGroup, with(group(), object{"node_template": registered}))
	w.refused(gce.NodeTemplate, template(`state: absent`), "in use by the node group metal in us-central1-a")
	w.ok(gce.NodeGroup, group(`{state: absent, wait: false}`))
	w.converge(gce.NodeTemplate, template(`{state: absent, allow_disruption: false}`))
}

func TestGroupLifecycle(t *testing.T) {
	w := withTemplates(t)
	task := group(`{initial_size: null, size: 1, description: a, maintenance_policy: DEFAULT, maintenance_window: {start_time: "04:00"}}`)
	require.Equal(t, "04:00", w.converge(gce.NodeGroup, task).get("maintenanceWindow.startTime"))
	require.Len(t, w.same(gce.NodeGroup, task).requests, 1)
	w.refused(gce.NodeGroup, group(`maintenance_window: {start_time: 720}`), `start_time cannot change after creation (have "04:00", want "12:00")`)

	out := w.converge(gce.NodeGroup, group(`{size: 3, description: b, node_template: regions/us-central1/nodeTemplates/tmpl-b}`))
	require.Equal(t, []any{"update node_template", "update the settings", "grow to 3 nodes by adding 2"}, out.get("steps_done"))
	w.converge(gce.NodeGroup, args(`{name: metal, zone: us-central1-a, state: absent}`))
}

func TestBadGroups(t *testing.T) {
	w := withTemplates(t)
	for task, message := range map[string]string{
		`initial_size: null`:                        "size: is required to create",
		`node_template: null`:                       "node_template: is required to create",
		`size: 101`:                                 "size: must be at most 100",
		`zone: us-central1`:                         `zone: "us-central1" is not a zone`,
		`maintenance_window: {start_time: "05:00"}`: "start_time: needs one of 00:00",
		`node_template: projects/p/regions/europe-west1/nodeTemplates/t`:             "must be a template of the region us-central1",
		`node_template_selector: {match_labels: {}}`:                                 "needs at least one label",
		`node_template_selector: {match_labels: {a: b}, match_controller_ref: true}`: "has no meaning here",
		`share_settings: {share_type: LOCAL, project_map: [a-project]}`:              "only for the share_type SPECIFIC_PROJECTS",
		`share_settings: {project_map: [{id_selector: {match_labels: {"a b": c}}}]}`: "match_labels: must hold only",
	} {
		w.refused(gce.NodeGroup, group(task), message)
	}
}

func TestTheGroupsAutoscalerOwnsItsSize(t *testing.T) {
	w := withTemplates(t)
	task := group(`{initial_size: null, autoscaling_policy: {mode: true, min_nodes: 1, max_nodes: 9}}`)
	require.Equal(t, "ON", w.converge(gce.NodeGroup, task).get("autoscalingPolicy.mode"))
	w.SetGroupSize(emulator.Project, zone, "metal", 5)
	require.Contains(t, w.same(gce.NodeGroup, with(task, args(`size: 2`))).warnings(), "not enforced")
	w.converge(gce.NodeGroup, group(`{autoscaling_policy: {mode: false}, size: 2}`))
	require.Equal(t, 2, w.groupSize())
}

func TestGrowingAddsExactlyOnce(t *testing.T) {
	for _, after := range []bool{false, true} {
		w := withGroup(t)
		w.Inject(emulator.Fault{Path: "addNodes", Kind: emulator.FaultReset, After: after})
		require.True(t, w.ok(gce.NodeGroup, group(`size: 5`)).changed())
		w.FinishOperations()
		require.Equal(t, 5, w.groupSize())
	}

	w := withGroup(t)
	w.ok(gce.NodeGroup, group(`{size: 5, wait: false}`))
	w.same(gce.NodeGroup, group(`size: 5`))
	require.Equal(t, 5, w.groupSize())

	// Without the right to list operations, requestId alone prevents the repeat.
	w.Inject(emulator.Fault{Method: http.MethodGet, Path: "/operations", Kind: emulator.Fault403, Times: 2})
	w.Inject(emulator.Fault{Path: "addNodes", Kind: emulator.FaultHTML502, After: true})
	writes := w.ok(gce.NodeGroup, group(`size: 6`)).writes()
	require.Len(t, writes, 2)
	require.Equal(t, writes[0].Query, writes[1].Query)
	require.Equal(t, 6, w.groupSize())
}

func TestShrinkingRemovesOnlyEmptyNodes(t *testing.T) {
	w := withGroup(t, `initial_size: 7`)
	for _, node := range []int{0, 3, 6} {
		w.PlaceVM(emulator.Project, zone, "metal", node, fmt.Sprint("vm-", node))
	}
	w.refused(gce.NodeGroup, group(`{size: 2, description: later}`), "needs 5 empty nodes, but there are 4", "vm-0", "vm-3", "vm-6")
	w.refused(gce.NodeGroup, group(`{size: 3, maintenance_policy: MIGRATE_WITHIN_NODE_GROUP}`), "keeps 1 empty")
	w.refused(gce.NodeGroup, group(`{size: 3, allow_disruption: false}`), "allow_disruption")
	w.converge(gce.NodeGroup, group(`size: 3`))
	for _, node := range w.Nodes(emulator.Project, zone, "metal") {
		require.NotEmpty(t, node["instances"])
	}
	w.refused(gce.NodeGroup, group(`state: absent`), "VMs still run on it", "vm-6")
}

func TestAPoolRunsOnTheGroup(t *testing.T) {
	w := withGroup(t)
	w.ok(gke.Cluster, cluster())
	w.converge(gke.NodePool, with(pool(), object{"config": object{"node_group": w.ok(gce.NodeGroup, group()).result}}))
	w.refused(gce.NodeGroup, group(`state: absent`), "VMs still run on it")
}

func TestTemplateReferences(t *testing.T) {
	w := withTemplates(t)
	by := func(pointer string) object { return group(`node_template: null`, pointer) }
	uses := func(out outcome, name string) { require.Regexp(t, "/"+name+"$", out.get("nodeTemplate")) }

	w.refused(gce.NodeGroup, by(`node_template_selector: {match_labels: {tier: gold}}`), "matches several: tmpl-a, tmpl-b")
	w.refused(gce.NodeGroup, by(`node_template_ref: {name: none}`), "the node template none does not exist")
	w.refused(gce.NodeGroup, by(`node_template_ref: {name: none, policy: {resolution: Optional}}`), "node_template: is required to create")
	require.Contains(t, w.check(gce.NodeGroup, by(`node_template_ref: {name: none}`)).warnings(), "an earlier task creates it")
	uses(w.converge(gce.NodeGroup, by(`node_template_selector: {match_labels: {tier: gold, use: web}}`)), "tmpl-b")

	require.Contains(t, w.same(gce.NodeGroup, by(`node_template_ref: {name: tmpl-a}`)).warnings(), "policy.resolve: Always would change it")
	w.same(gce.NodeGroup, by(`node_template_selector: {match_labels: {tier: gold}, policy: {resolve: Always}}`))
	w.same(gce.NodeGroup, by(`node_template_ref: {name: none, policy: {resolve: Always, resolution: Optional}}`))
	w.refused(gce.NodeGroup, by(`node_template_ref: {name: none, policy: {resolve: Always}}`), "does not exist")
	uses(w.converge(gce.NodeGroup, group(`node_template_ref: {name: tmpl-b}`)), "tmpl-a")
	uses(w.converge(gce.NodeGroup, group(`node_template_ref: {name: tmpl-b, policy: {resolve: always}}`)), "tmpl-b")
	w.converge(gce.NodeGroup, by(`{state: absent, node_template_ref: {name: none, policy: {resolve: Always}}}`))
}

func TestSharing(t *testing.T) {
	for _, byID := range []bool{false, true} {
		w := newWorldWith(t, emulator.Options{ShareByProjectID: byID})
		w.ok(gce.NodeTemplate, template())
		shop := w.AddProject("shop-prod", map[string]string{"team": "shop", "env": "prod"})
		w.AddProject("shop-test", map[string]string{"team": "shop", "env": "test"})
		for i := range 5 {
			w.AddProject(fmt.Sprint("other-", i), map[string]string{"env": "prod"})
		}
		share := func(projects string) object { return group(`share_settings: {project_map: ` + projects + `}`) }

		w.refused(gce.NodeGroup, share(`[{id_selector: {match_labels: {team: shop}}}]`), "matches several: shop-prod, shop-test")
		w.refused(gce.NodeGroup, share(`[{project_id_ref: {name: nowhere}}]`), "project_map[0].project_id_ref: names no project")
		w.refused(gce.NodeGroup, share(`[{id: shop-prod, project_id: shop-test}]`), "is shop-prod, but project_id is shop-test")
		out := w.converge(gce.NodeGroup, share(`[{project_id_selector: {match_labels: {env: prod, team: shop}}}]`))
		require.Equal(t, "SPECIFIC_PROJECTS", out.get("shareSettings.shareType"))
		for _, same := range []string{
			`shop-prod`, `[` + shop + `]`, `{shop-prod: {projectId: shop-prod}}`, `[{id: "` + shop + `", project_id: shop-prod}]`, `[{id_ref: {name: shop-prod}}]`,
			`[{id_selector: {match_labels: {team: shop}}}]`, `[{id_ref: {name: nowhere, policy: {resolution: Optional}}}]`,
		} {
			w.same(gce.NodeGroup, share(same))
		}
		require.Len(t, w.converge(gce.NodeGroup, share(`[shop-prod, other-1]`)).get("shareSettings.projectMap"), 2)
		require.Len(t, w.converge(gce.NodeGroup, share(`[other-1]`)).get("shareSettings.projectMap"), 1)
		require.Equal(t, object{"shareType": "LOCAL"}, w.converge(gce.NodeGroup, group(`share_settings: {share_type: local}`)).get("shareSettings"))
	}
}

func TestAPatchThatDoesNotTakeFails(t *testing.T) {
	w := withGroup(t)
	w.Inject(emulator.Fault{Method: http.MethodPatch, Kind: emulator.FaultIgnore})
	w.fails(gce.NodeGroup, group(`maintenance_interval: RECURRENT`), "did not take", "maintenance_interval")
	w.Inject(emulator.Fault{Method: http.MethodPatch, Kind: emulator.FaultOperationError, Message: "no hardware"})
	w.fails(gce.NodeGroup, group(`maintenance_interval: RECURRENT`), "no hardware")
}

func TestComputeInfo(t *testing.T) {
	w := withTemplates(t)
	for i := range 7 {
		w.ok(gce.NodeGroup, group(fmt.Sprintf(`{name: g%d, initial_size: %d}`, i, i)))
	}
	list := func(task string) []any {
		return jsondoc.GetAs[[]any](w.ok(gce.NodeGroupInfo, args(`zone: us-central1-a`, task)).result, "resources")
	}
	require.Len(t, list(`{}`), 7)
	require.Len(t, list(`filters: ["size > 1", "name != g6"]`), 4)
	require.Empty(t, list(`filters: 'description = "a, b&c"'`))
	require.Len(t, jsondoc.Get(list(`{name: g5, include_nodes: true}`)[0], "nodes"), 5)
	require.Len(t, w.ok(gce.NodeTemplateInfo, args(`{region: us-central1, filters: [name = tmpl-b]}`)).get("resources"), 1)
}

func TestGroupInfoWithoutAZoneListsAllZones(t *testing.T) {
	w := withTemplates(t)
	for i := range 5 {
		w.ok(gce.NodeGroup, group(fmt.Sprintf(`{name: g%d, size: %d, zone: us-central1-%c}`, i/2, i, 'a'+i%2)))
	}
	sizes := func(out outcome) []string { return jsondoc.Pluck(jsondoc.Objects(out.get("resources")), "size") }
	for _, task := range []string{`{}`, `zone: "-"`} {
		out := w.ok(gce.NodeGroupInfo, args(task))
		require.ElementsMatch(t, []string{"0", "1", "2", "3", "4"}, sizes(out))
		require.Nil(t, out.get("warnings"))
	}
	require.Contains(t, w.ok(gce.NodeGroupInfo, args(`zone: ""`)).warnings(), "all zones are listed")
	require.ElementsMatch(t, []string{"3", "4"}, sizes(w.ok(gce.NodeGroupInfo, args(`filters: size > 2`))))

	namesakes := w.ok(gce.NodeGroupInfo, args(`{name: g1, include_nodes: true}`))
	require.ElementsMatch(t, []string{"2", "3"}, sizes(namesakes))
	for _, found := range jsondoc.Objects(namesakes.get("resources")) {
		require.Len(t, found["nodes"], int(jsondoc.Number(found["size"])))
	}

	w.SetZoneOut("us-central1-b", true)
	partial := w.ok(gce.NodeGroupInfo, args(`include_nodes: true`))
	require.ElementsMatch(t, []string{"0", "2", "4"}, sizes(partial))
	require.Contains(t, partial.warnings(), "these zones did not answer: us-central1-b")
}

func TestEveryComputePath(t *testing.T) {
	pathCases{
		module: gce.NodeGroup,
		start:  func(t *testing.T) (*world, object) { t.Helper(); return withTemplates(t), group() },
		setups: map[string]string{"autoscaling_policy": `autoscaling_policy: {mode: "OFF", max_nodes: 5}`},
		changes: map[string]string{
			"node_template":      `node_template: tmpl-b`,
			"maintenance_policy": `maintenance_policy: RESTART_IN_PLACE`,
		},
		elsewhere: []string{"node_template_ref", "node_template_selector", "share_settings.project_map"},
	}.run(t)
	pathCases{module: gce.NodeTemplate}.run(t)
}

func TestGcloudAndTheGroupModuleSendTheSameChanges(t *testing.T) {
	t.Parallel()
	gcloudtest.Require(t)
	theirs, ours := newWorldWith(t, emulator.Options{}), newWorldWith(t, emulator.Options{})
	for _, w := range []*world{theirs, ours} {
		w.AddProject("shop-prod", nil)
	}
	const update = "compute sole-tenancy node-groups update metal --zone us-central1-a "
	agree(t, theirs, ours, "compute sole-tenancy node-templates create tmpl-a --region us-central1 --node-type n2-node-80-640 --server-binding restart-node-on-any-server",
		gce.NodeTemplate, template(`server_binding: {type: restart-node-on-any-server}`))
	for _, c := range [][2]string{
		{"compute sole-tenancy node-groups create metal --zone us-central1-a --node-template tmpl-a --target-size 2", `{}`},
		{update + "--add-nodes 2", `size: 4`},
		{update + "--autoscaler-mode on --min-nodes 1 --max-nodes 9", `autoscaling_policy: {mode: "ON", min_nodes: 1, max_nodes: 9}`},
		{update + "--share-setting projects --share-with shop-prod", `share_settings: {project_map: [shop-prod]}`},
		{update + "--share-setting local", `share_settings: {share_type: LOCAL}`},
		{"compute sole-tenancy node-groups delete metal --zone us-central1-a", `state: absent`},
	} {
		agree(t, theirs, ours, c[0], gce.NodeGroup, group(c[1]), "fingerprint")
	}
}
