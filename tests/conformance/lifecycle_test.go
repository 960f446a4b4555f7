package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

var validPolicySets = []string{"*", "", "O", "OC", "OU", "OD", "OL", "OCU", "OCD", "OCL", "OUL", "OCUD", "OCUL", "OCDL", "OCUDL"}

func policies(letters string) object {
	names := map[rune]string{'*': "*", 'O': "Observe", 'C': "Create", 'U': "Update", 'D': "Delete", 'L': "LateInitialize"}
	list := []any{}
	for _, letter := range letters {
		list = append(list, names[letter])
	}
	return object{"management_policies": list}
}

// action is a task, and the letter of the policy that it needs.
type action struct {
	letter string
	task   object
}

func (s subject) actions() []action {
	return slices.DeleteFunc([]action{{"C", s.create}, {"U", s.update}, {"D", s.remove}}, func(a action) bool { return a.task == nil })
}

func TestEveryPolicySetOnEveryModule(t *testing.T) {
	for _, s := range subjects() {
		t.Run(s.module.Name, func(t *testing.T) {
			t.Parallel()
			for _, set := range validPolicySets {
				w := s.world(t)
				for _, action := range s.actions() {
					allowed, task, label := strings.ContainsAny(set, "*"+action.letter), with(action.task, policies(set)), set+" asked to "+action.letter
					if allowed && action.letter == "U" && s.immutable {
						w.refused(s.module, task, "cannot change after creation")
						continue
					}
					predicted, out := w.check(s.module, task), w.ok(s.module, task)
					require.Len(t, out.writes(), map[bool]int{true: 1}[allowed], label)
					require.Equal(t, allowed, out.changed(), label)
					require.Equal(t, predicted.get("drift"), out.get("drift"), label)
					require.Equal(t, set != "" && !allowed, !jsondoc.IsZero(out.get("drift")), label)
					require.Equal(t, set == "", len(out.requests) == 0, label)
					if !allowed {
						require.Contains(t, out.warnings(), "management_policies", label)
					}
					if !allowed && action.letter == "C" {
						w.ok(s.module, s.create)
					}
				}
			}
		})
	}
}

func TestOtherPolicySetsAreRefused(t *testing.T) {
	w := newWorld(t)
	for bits := range 1 << 6 {
		var letters []rune
		for i, letter := range "*OCUDL" {
			if bits>>i&1 == 1 {
				letters = append(letters, letter)
			}
		}
		if set := string(letters); !slices.Contains(validPolicySets, set) {
			require.Empty(t, w.refused(gke.Cluster, with(cluster(), policies(set)), "management_policies: ").requests)
		}
	}
}

func TestADriftCheckReportsWhatNoUpdateCouldMend(t *testing.T) {
	w := withCluster(t, `description: one`)
	w.edit(func(c object) { c["status"] = "RECONCILING" })
	out := w.same(gke.Cluster, cluster(`{description: two, management_policies: observe}`))
	require.Equal(t, []any{object{"path": "description", "before": "one", "after": "two", "recreates_nodes": false}}, out.get("drift"))
	require.Len(t, out.requests, 1, "it does not wait")
}

func TestCreateAloneFinishesItsCreation(t *testing.T) {
	out := newWorld(t).converge(gke.Cluster, with(cluster(`remove_default_node_pool: true`), policies("OC")))
	require.Nil(t, out.get("nodePools"))
}

func TestInitProviderCountsAtCreationOnly(t *testing.T) {
	for _, s := range subjectsWithFields() {
		t.Run(s.module.Name, func(t *testing.T) {
			task := with(s.create, object{"init_provider": s.initial})
			delete(task, "initial_node_count")
			delete(task, "initial_size")
			if s.module.Name == gke.Cluster.Name {
				task["initial_node_count"] = 1
			}
			fresh := s.world(t)
			require.Len(t, fresh.converge(s.module, task).writes(), 1)
			fresh.same(s.module, s.update)

			existing := s.world(t)
			existing.ok(s.module, s.create)
			existing.same(s.module, task)
		})
	}
}

func TestTheTaskWinsOverInitProvider(t *testing.T) {
	w := newWorld(t)
	out := w.converge(gke.Cluster, cluster(`{resource_labels: {a: task}, node_config: {machine_type: e2-small},
		init_provider: {resource_labels: {b: init}, node_config: {machine_type: e2-micro, disk_size_gb: 30}, remove_default_node_pool: false}}`))
	require.Equal(t, object{"a": "task"}, out.get("resourceLabels"))
	require.Equal(t, "e2-small", out.get("nodeConfig.machineType"))
	require.InDelta(t, 30, out.get("nodeConfig.diskSizeGb"), 0)
	w.refused(gke.Cluster, cluster(`init_provider: {resource_lables: {}}`), "init_provider.resource_lables: unknown option; did you mean resource_labels?")
	w.refused(gke.Cluster, cluster(`init_provider: {logging_service: other}`), "logging_service: needs")
}
