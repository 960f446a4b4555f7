package conformance

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"cloudkube/clusters/internal/jsondoc"
)

// variations holds, for each provider, options that a random stack can get. Many of them bear on another part.
var variations = map[string]struct{ stack, cluster, pool []string }{
	"gke": {
		stack: []string{
			`{node_templates: [{name: tmpl, node_type: n2-node-80-640}], node_groups: [{name: metal, size: 1, node_template_ref: {name: tmpl}}]}`,
			`{node_templates: [{name: tmpl, node_type: n2-node-80-640}], node_groups: [{name: metal, size: 2, node_template: tmpl}]}`,
			`{node_templates: [{name: tmpl, state: absent}], node_groups: [{name: metal, state: absent}]}`,
		},
		cluster: []string{
			`{remove_default_node_pool: null, initial_node_count: 1}`, `remove_default_node_pool: null`, `master_version: "1.31"`, `master_version: "1.33"`,
			`{master_version: "1.34", upgrade_trailing_pools: true}`, `locations: [us-central1-a, us-central1-b]`, `locations: [us-central1-a]`,
			`workload_identity_config: {workload_pool: demo-project.svc.id.goog}`, `resource_labels: {a: b}`, `resource_labels: {}`,
			`release_channel: {channel: UNSPECIFIED}`, `node_pool_defaults: {node_config_defaults: {gcfs_config: {enabled: true}}}`,
		},
		pool: []string{
			`name: default-pool`, `version: latest`, `version: "1.33"`, `locations: [us-central1-a]`, `locations: [us-central1-a, us-central1-c]`,
			`config: {machine_type: e2-standard-4}`, `config: {labels: {a: b}}`, `config: {workload_metadata_config: {mode: GKE_METADATA}}`,
			`management: {auto_upgrade: false}`, `autoscaling: {enabled: true, max_node_count: 2}`, `config: {gcfs_config: {enabled: true}}`,
		},
	},
	"ack": {
		stack: []string{
			`addons: [coredns, logtail-ds]`, `addons: [{name: logtail-ds, version: v1.8.5.0-aliyun}]`, `addons: [{name: coredns, version: latest}, poseidon]`,
			`addons: [{name: logtail-ds, version: latest, config: {sls_project_name: a}}]`, `addon_options: {installed_ignore: true}`,
		},
		cluster: []string{
			`kubernetes_version: "1.32"`, `kubernetes_version: "1.33"`, `tags: {a: b}`, `endpoint_public_access: true`,
			`addons: [{name: terway-eniip}, {name: logtail-ds}]`,
			`nodepools: [{nodepool_info: {name: jobs}, scaling_group: {instance_types: [ecs.g7.xlarge], vswitch_ids: [vsw-1], desired_size: 1}}]`,
		},
		pool: []string{`kubernetes_config: {labels: {a: b}}`, `auto_scaling: {enable: true, min_instances: 0, max_instances: 2}`, `force: null`},
	},
	"bare_metal": {
		cluster: []string{`bare_metal_version: "1.33"`, `description: new`, `annotations: {a: b}`, `annotations: {}`},
		pool:    []string{`display_name: new`, `node_pool_config: {labels: {a: b}}`},
	},
}

func drawStack(r *rapid.T, provider, home string) object {
	s, own := stacks()[provider], variations[provider]
	vary := func(base object, label string, choices ...string) object {
		for _, choice := range rapid.SliceOfN(rapid.SampledFrom(choices), 0, 2).Draw(r, label) {
			base = deepMerge(base, args(choice))
		}
		return base
	}
	var pools []object
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(poolNames), 0, 3, rapid.ID).Draw(r, "pools") {
		pools = append(pools, vary(s.pool(name, rapid.IntRange(1, 3).Draw(r, "nodes")), name, append(own.pool, `state: absent`, `state: absent`)...))
	}
	task := vary(s.with(pools...), "stack", slices.Concat(own.stack, []string{
		`purge_node_pools: true`, `state: absent`, `allow_disruption: false`, `management_policies: [Observe, Create, Update]`, `kubeconfig: {path: ` + home + `/config}`,
	})...)
	task["cluster"] = vary(jsondoc.AsObject(task["cluster"]), "cluster", append(own.cluster, `deletion_protection: true`, `deletion_protection: false`)...)
	return task
}

// Each case applies several random stacks in turn, so the first starts from nothing and the others from whatever is left.
func TestCheckModeOnARandomStackGivesTheChangesOfTheRealRun(t *testing.T) {
	for provider := range stacks() {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			fromNothing, fromSomething := 0, 0
			rapid.Check(t, func(r *rapid.T) {
				w := newWorld(t)
				defer w.close()
				for round := range 6 {
					task := drawStack(r, provider, w.env["HOME"])
					predicted := w.run(fleet.Stack, with(task, object{"_ansible_check_mode": true}))
					require.Empty(r, predicted.writes())
					require.NotContains(r, predicted.warnings(), "check mode assumes")
					if predicted.failed() {
						out := w.run(fleet.Stack, task)
						require.Equal(r, predicted.msg(), out.msg())
						require.Empty(r, out.writes())
						continue
					}
					out := w.run(fleet.Stack, with(task, object{"expect_plan": predicted.get("plan_id")}))
					require.False(r, out.failed(), out.msg())
					for _, key := range []string{"changed", "changes", "drift", "unlisted", "plan_id"} {
						require.Equal(r, predicted.get(key), out.get(key), key)
					}
					w.FinishOperations()
					require.Empty(r, w.run(fleet.Stack, task).get("changes"))
					if out.changed() && round == 0 {
						fromNothing++
					} else if out.changed() {
						fromSomething++
					}
				}
			})
			require.GreaterOrEqual(t, min(fromNothing, fromSomething), 10)
		})
	}
}
