package conformance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestAPoolIsReplacedUnderARunningDeployment(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		s.ok(s.module, s.task(s.old, s.limits(1, 5)))
		s.startWeb()
		fewest, nodes, task := s.watchWeb(), s.nodes(), s.replacing(s.limits(1, 4), s.fixed)

		plan := s.check(s.module, task)
		s.requireInService(nodes)
		require.True(s.t, strings.HasPrefix(plan.steps()[0], "create, at the size of "+s.old), plan.steps())
		retirement := []string{
			"wait until the nodes of " + s.fresh + " are Ready", "stop the autoscaler of " + s.old,
			"cordon the nodes of " + s.old, "drain the nodes of " + s.old, "delete " + s.old,
		}
		require.Equal(s.t, retirement, plan.steps()[1:])
		require.Equal(s.t, object{"path": "replaces.state", "before": "present", "after": "absent", "recreates_nodes": true}, lo.LastOrEmpty(jsondoc.Objects(plan.get("changes"))))

		out := s.ok(s.module, with(task, object{"expect_plan": plan.get("plan_id")}))
		require.Equal(s.t, plan.get("changes"), out.get("changes"))
		require.Equal(s.t, retirement, out.steps()[len(out.steps())-5:])
		require.Regexp(s.t, `node \S+ \(\d of 3\): \d pods? left \(`+s.id+`/web-`, strings.Join(out.progress, "\n"))
		require.Equal(s.t, []string{s.fresh}, s.poolNames())
		s.eventually("the old nodes' end", func() bool { return len(s.nodes()) == 3 })
		require.Equal(s.t, 6, s.readyPods("web"))
		require.Equal(s.t, 5, fewest())
		require.Empty(s.t, s.same(s.module, task).get("warnings"))
	})
}

func TestWithoutABudgetTheNextNodeWaitsForTheSuccessors(t *testing.T) {
	for kind, parallel := range map[string]int{"Deployment": 1, "StatefulSet": 1, "in parallel": 3} {
		t.Run(kind, func(t *testing.T) {
			s := onGKE(t)
			s.start(lo.Ternary(parallel > 1, "Deployment", kind), "web", 3, `metadata: {annotations: {emulator/ready-after: 1s}}`+"\n"+apart)
			fewest := s.watchWeb()
			s.ok(s.module, s.replacing(fmt.Sprintf(`drain: {max_parallel: %d}`, parallel)))
			require.Equal(t, 3, s.readyPods("web"))
			require.Equal(t, 3-parallel, fewest())
		})
	}
}

// apart puts each of the pods of web on a node of its own.
const apart = `spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}}`

func TestAPodThatWasNotRunningIsNotWaitedFor(t *testing.T) {
	s := onGKE(t)
	s.send(http.MethodPost, "Deployment", "", object{"metadata": object{"name": "sick"}, "spec": object{
		"selector": args(`matchLabels: {app: sick}`), "template": s.podOf("sick", `metadata: {annotations: {emulator/ready-after: never}}`),
	}})
	s.eventually("the pod", func() bool { return jsondoc.Find(s.pods(), "status.phase", "Running") != nil })
	s.ok(s.module, s.replacing())
	require.Equal(t, []string{s.fresh}, s.poolNames())
}

func TestAPodOnADeadNodeIsNotWaitedFor(t *testing.T) {
	s := onGKE(t)
	s.start("Deployment", "web", 1, `metadata: {annotations: {emulator/stop-after: never}}`)
	apply(t, s.kube, http.MethodPatch, "/api/v1/nodes/"+jsondoc.GetAs[string](s.pods()[0], "spec.nodeName")+"/status", `status: {conditions: [{type: Ready, status: Unknown}]}`)
	s.ok(s.module, s.replacing())
	require.Equal(t, []string{s.fresh}, s.poolNames())
}

func TestANewPoolStartsAtTheOldOnesSizeWithinItsLimits(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		for i, step := range []struct {
			options string
			nodes   int
		}{{"", 3}, {s.limits(0, 2), 2}, {s.limits(4, 9), 4}, {s.limits(0, 9), 4}, {s.size(1), 1}} {
			name := fmt.Sprintf("%s-%d", s.id, i)
			task := s.task(name, `replaces: `+s.poolNames()[0], step.options)
			s.ok(s.module, task)
			require.Equal(s.t, []string{name}, s.poolNames())
			s.eventually(fmt.Sprintf("%d nodes for %s", step.nodes, step.options), func() bool { return len(s.nodes()) == step.nodes })
			s.same(s.module, task)
		}
	})
}

func TestARegionalPoolsSizeIsSpreadOverTheNewZones(t *testing.T) {
	s := onGKE(t)
	const zones = `locations: [us-central1-a, us-central1-b]`
	for options, perZone := range map[string]int{"": 2, `autoscaling: {enabled: true, total_max_node_count: 3}`: 1, `autoscaling: {enabled: true, total_min_node_count: 5, total_max_node_count: 9}`: 3} {
		s.Inject(emulator.Fault{Kind: emulator.Fault403, Method: http.MethodPost})
		out := s.fails(s.module, s.replacing(zones, options), "403")
		require.Equal(t, perZone, int(jsondoc.Number(jsondoc.Get(out.writes()[0].Body, "nodePool.initialNodeCount"))), options)
	}
}

func TestAReplacementObeysPoliciesAndAllowDisruption(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		nodes := s.nodes()
		s.refused(s.module, s.replacing(`allow_disruption: false`), "allow_disruption is false", s.old)
		for _, policies := range []string{`management_policies: [Observe]`, `management_policies: [Observe, Delete]`, `management_policies: [Observe, Create, Update]`, `deletion_policy: orphan`} {
			out := s.ok(s.module, s.replacing(policies))
			require.Contains(s.t, jsondoc.Pluck(jsondoc.Objects(out.get("drift")), "path"), "replaces.state", policies)
			require.Contains(s.t, out.warnings(), s.old)
			s.requireInService(nodes)
		}
		s.ok(s.module, s.replacing(`{state: absent}`, lo.Ternary(s.module.Name == ack.NodePool.Name, `force: true`, "")))
		require.Equal(s.t, []string{s.old}, s.poolNames())
	})
}

func TestReplacesTakesAnyReferenceToAPoolOfTheCluster(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		result := s.oldPool()
		for _, reference := range []any{result.result, " " + s.old + " ", lo.CoalesceOrEmpty(result.get("selfLink"), result.get("nodepool_info.nodepool_id"))} {
			require.Contains(s.t, s.check(s.module, with(s.replacing(), object{"replaces": reference})).paths(), "replaces.state")
			s.refused(s.module, with(s.task(s.old), object{"replaces": reference}), "replaces: names the pool itself")
		}
		for _, bad := range []any{"projects/p/locations/us-central1-a/clusters/other/nodePools/" + s.old, "a/b", []any{s.old}, object{"a": 1}, "../x"} {
			s.refused(s.module, with(s.replacing(), object{"replaces": bad}), "replaces: ")
		}
		require.Contains(s.t, s.check(s.module, s.replacing(`replaces: misspelt`)).warnings(), "replaces has no effect")
		require.Contains(s.t, s.same(s.module, s.task(s.old, `drain: {force: true}`)).warnings(), "drain has no effect")
		s.refused(s.module, s.task(s.old, `{state: absent, drain: {timeout: 5}}`), "drain: works only with replaces")
		s.refused(s.module, s.replacing(`drain: {timeout: -1, max_parallel: 0, forse: true}`), "drain.timeout", "drain.max_parallel", "drain.forse")
	})
}

func TestAFixedFieldPointsToReplaces(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		s.refused(s.module, s.task(s.old, s.fixed), "give the task a new name and replaces: "+s.old)
	})
}

func TestADrainOutlastsItsToken(t *testing.T) {
	t.Parallel()
	s := newLabWith(t, poolClouds()["gke"], emulator.Options{TokenLifetime: 5 * time.Second})
	// The API server remembers a token for ten seconds more.
	s.start("Deployment", "web", 3, `metadata: {annotations: {emulator/stop-after: 6s}}`+"\n"+apart)
	key := s.ServiceAccountKey(s.url, s.id+"@demo-project.iam.gserviceaccount.com")
	s.ok(s.module, with(s.replacing(), object{"auth_kind": "serviceaccount", "service_account_contents": string(key)}))
	require.Equal(t, []string{s.fresh}, s.poolNames())
}
