package conformance

import (
	"cmp"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/registry"
)

// documentedFacts returns the result keys that a module's page promises for a resource that exists.
func documentedFacts(t *testing.T, m ansible.Module) []string {
	t.Helper()
	plugin, err := os.ReadFile("../../plugins/modules/" + m.Name + ".py")
	require.NoError(t, err)
	_, returns, _ := strings.Cut(string(plugin), `RETURN = r"""`)
	return lo.Keys(lo.PickBy(args(strings.TrimSuffix(returns, "\"\"\"\n")), func(_ string, doc any) bool {
		return regexp.MustCompile(`always|unless the options|exists|has pools`).MatchString(jsondoc.GetAs[string](doc, "returned"))
	}))
}

func TestCheckModeOfACreationHasEveryDocumentedKey(t *testing.T) {
	for _, s := range subjects() {
		documented := documentedFacts(t, s.module)
		require.Greater(t, len(documented), 2, s.module.Name)
		require.Subset(t, lo.Keys(s.world(t).check(s.module, s.create).result), documented, s.module.Name)
	}
}

func TestTheResultOfADeletionNamesItsResource(t *testing.T) {
	for _, s := range subjects() {
		if s.create["name"] == nil {
			continue
		}
		w := s.world(t)
		created := w.ok(s.module, s.create)
		for _, out := range []outcome{w.check(s.module, s.remove), w.ok(s.module, s.remove), w.same(s.module, s.remove)} {
			require.Equal(t, registry.Kinds.ParseRef(created.result).Name, registry.Kinds.ParseRef(out.result).Name, s.module.Name)
			require.Contains(t, jsondoc.Format(out.result), s.create["name"], s.module.Name)
		}
	}
}

func TestADiffNamesItsResourceAndListsItsSteps(t *testing.T) {
	w := withCluster(t, `master_version: "1.30"`)
	out := w.check(gke.Cluster, cluster(`{master_version: "1.34", upgrade_trailing_pools: true, _ansible_diff: true}`))
	require.Equal(t, "cluster demo in us-central1-a of project demo-project", out.get("diff.before_header"))
	require.Equal(t, out.get("diff.before_header"), out.get("diff.after_header"))
	require.Equal(t, `1. upgrade the control plane to 1.31.10-gke.1200000
2. upgrade the control plane to 1.32.5-gke.1100000
3. upgrade the node pool default-pool to 1.32.5-gke.1100000 (recreates or removes nodes)
4. upgrade the control plane to 1.33.10-gke.1200000
5. upgrade the control plane to 1.34.10-gke.1200000
master_version: also upgrades the pool default-pool
Recreates or removes nodes: master_version
Plan id: `+jsondoc.Text(out.get("plan_id"))+`
Plan: 0 to create, 1 to change, 0 to delete.`, out.get("diff.prepared"))

	w = withPool(t)
	out = w.check(gke.NodePool, pool(`{node_count: 1, config: {machine_type: e2-standard-4, gvnic: {enabled: true}}, _ansible_diff: true}`))
	require.Contains(t, out.get("diff.prepared"), "3 steps recreate or remove nodes")

	for _, s := range subjects() {
		out := s.world(t).check(s.module, with(s.create, object{"_ansible_diff": true}))
		require.Contains(t, out.get("diff.after_header"), cmp.Or(jsondoc.Text(s.create["name"]), s.label, "logtail-ds"), s.module.Name)
	}
}

func TestACrossplaneSpecWorksOnEveryModule(t *testing.T) {
	for _, s := range subjects() {
		w := s.world(t)
		w.converge(s.module, object{"forProvider": s.create, "deletionPolicy": "Orphan", "managementPolicies": []any{"*"}})
		remove, removing := without(s.remove, "deletion_policy"), lo.ValueOr(s.remove, "deletion_policy", "Delete")
		kept := w.same(s.module, object{"forProvider": remove, "deletionPolicy": "Orphan"})
		require.Contains(t, kept.warnings(), "deletion_policy is orphan, so this is left as it is", s.module.Name)
		require.Len(t, kept.get("drift"), 1, s.module.Name)
		w.converge(s.module, object{"forProvider": remove, "deletionPolicy": removing})
	}
	newWorld(t).refused(gke.Cluster, cluster(`for_provider: {name: other}`), "name: is given twice")
	newWorld(t).refused(gke.Cluster, cluster(`for_provider: text`), "for_provider: needs a mapping")
}

func TestAcrossCloudsAnotherKindsResultIsNoReference(t *testing.T) {
	for _, s := range subjects() {
		if s.create["name"] == nil {
			continue
		}
		w := s.world(t)
		for _, result := range []object{w.ok(s.module, s.create).result, w.ok(s.module, s.remove).result} {
			for _, kind := range registry.Kinds {
				if kind.Module != s.module.Name && kind.Address.Name != "" {
					require.Empty(t, w.refused(fleet.Export, object{"kind": kind.Module, "name": result}, "name: needs a").requests)
				}
			}
			if !strings.HasSuffix(s.module.Name, "_cluster") {
				w.refused(fleet.Export, object{"kind": gke.NodePool.Name, "name": "web", "cluster": result}, "cluster: needs a cluster")
				w.refused(fleet.Kubeconfig, object{"cluster": result}, "cluster: needs a cluster")
				w.refused(fleet.Kubeconfig, object{"cluster": result, "state": "absent", "path": "~/config"}, "cluster: needs a cluster")
				w.refused(fleet.Drift, object{"cluster": result, "spec": args(`cluster: {}`)}, "cluster: needs a cluster")
			}
		}
	}
}
