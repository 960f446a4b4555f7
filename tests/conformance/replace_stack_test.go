package conformance

import (
	"syscall"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestAStackDrainsOnlyOnceAllNewPoolsAreThere(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		nodes, jobs := s.nodes(), s.id+"-jobs"
		s.startWeb()
		s.ok(s.module, s.task(jobs, s.size(1)))
		fewest := s.watchWeb()
		task := with(s.with(s.entry(s.fresh, `replaces: `+s.old), s.entry(jobs+"-2", `replaces: `+jobs)), args(`{purge_node_pools: true, wait_timeout: 120}`))
		second := s.creation
		second.Kind, second.Skip = emulator.Fault403, 1
		s.Inject(second)
		s.fails(fleet.Stack, task, "Left as they were", "node_pool/"+s.old)
		s.requireInService(nodes)

		plan := s.check(fleet.Stack, task)
		require.Empty(s.t, plan.get("unlisted"))
		require.Contains(s.t, plan.steps(), "node_pool/"+s.old+": drain the nodes of "+s.old)
		out := s.ok(fleet.Stack, with(task, object{"expect_plan": plan.get("plan_id")}))
		require.Equal(s.t, plan.get("changes"), out.get("changes"))
		require.Equal(s.t, plan.steps(), out.steps())
		require.Equal(s.t, []string{jobs + "-2", s.fresh}, s.poolNames())
		require.Equal(s.t, 5, fewest())
		s.same(fleet.Stack, task)
		s.ok(fleet.Stack, with(task, args(`state: absent`)))
		s.converge(fleet.Stack, with(task, s.with(s.entry(s.fresh, `replaces: `+s.old, s.size(1)))))
	})
}

func TestAStackRefusesToListThePoolThatIsReplaced(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		successor := s.entry(s.fresh, `replaces: `+s.old)
		for _, other := range []object{s.entry(s.old), gone(s.entry(s.old)), s.entry("third", `replaces: `+s.old)} {
			s.refused(fleet.Stack, s.with(successor, other), ".replaces: names a pool that node_pools[")
		}
		// A purge must not delete, undrained, what the entry's own policy keeps.
		for _, policies := range []string{`[Observe, Create, Update]`, `[]`} {
			s.run(fleet.Stack, with(s.with(with(successor, args(`management_policies: `+policies)), s.entry("third", s.size(1))), args(`purge_node_pools: true`)))
			require.Contains(s.t, s.poolNames(), s.old)
		}
	})
}

func TestTheDefaultPoolIsDrainedAlthoughTheClusterRemovesIt(t *testing.T) {
	s := onGKE(t)
	s.ok(s.module, s.task("default-pool", s.size(1)))
	task := s.with(s.entry(s.old), s.entry(s.fresh, `replaces: default-pool`))
	out := s.converge(fleet.Stack, task)
	require.Contains(t, out.steps(), "node_pool/default-pool: drain the nodes of default-pool")
	require.Equal(t, []string{s.fresh, s.old}, s.poolNames())

	s.ok(fleet.Stack, with(task, args(`state: absent`)))
	s.converge(fleet.Stack, s.with(s.entry(s.fresh, `replaces: default-pool`, s.size(1))))
	require.Equal(t, []string{s.fresh}, s.poolNames())
}

func unlabelled(entry object) object {
	jsondoc.Remove(entry, "config.labels", "kubernetes_config.labels")
	return entry
}

func TestPodsAreNotDrainedOntoAPoolThatTheStackRemoves(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		spare := s.id + "-spare"
		s.start("Deployment", "web", 3, apart)
		s.ok(s.module, s.task(spare, s.size(3)))
		s.eventually("the spare nodes", func() bool { return lo.CountBy(s.nodes(), isUsable) == 6 })
		successor := unlabelled(s.entry(s.fresh, `replaces: `+s.old))
		s.check(fleet.Stack, s.with(successor))
		for _, task := range []object{
			with(s.with(successor), args(`purge_node_pools: true`)), s.with(successor, gone(s.pool(spare, 3))), s.with(successor, s.entry(spare, s.size(0))),
			s.with(successor, unlabelled(s.entry(spare+"-2", `replaces: `+spare))),
		} {
			s.refused(fleet.Stack, task, "they need site In")
		}

		fewest := s.watchWeb()
		out := s.ok(fleet.Stack, with(s.with(s.entry(s.fresh, `replaces: `+s.old)), args(`{purge_node_pools: true, wait_timeout: 120}`)))
		require.Equal(s.t, "node_pool/"+spare+": delete", out.steps()[1])
		require.Equal(s.t, 3, s.readyPods("web"))
		require.Equal(s.t, 2, fewest())
	})
}

func TestPodsCanGoToAnotherPoolThatTheStackMakes(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		s.start("Deployment", "web", 1, "")
		successor, other := unlabelled(s.entry(s.fresh, `replaces: `+s.old)), s.id+"-other"
		empty := with(s.with(successor, s.entry(other, s.limits(0, 2))), args(`wait_timeout: 120`))
		s.ok(s.module, s.task(other, s.limits(0, 2)))
		require.Contains(s.t, s.fails(fleet.Stack, with(empty, s.with(with(successor, args(`drain: {timeout: 5}`)), s.entry(other))), "is back in service").warnings(),
			"some pods can go only to the pool "+other+", which has no nodes yet")

		s.ok(fleet.Stack, with(empty, s.with(successor, s.entry(other+"-2", s.size(1)))))
		require.NotContains(s.t, s.poolNames(), s.old)
		require.Equal(s.t, 1, s.readyPods("web"))
	})
}

func TestAStackThatFailsEarlyUncordonsWhatAKilledRunLeft(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		nodes, fault := s.nodes(), s.creation
		autoscaling := s.ok(s.module, s.task(s.old, s.limits(1, 5))).get(s.limitsPath)
		s.startWeb()
		s.signalAt(s.replacing(), "(1 of 3)", syscall.SIGKILL)
		fault.Kind = emulator.Fault403
		s.Inject(fault)
		out := s.fails(fleet.Stack, s.with(s.entry(s.fresh, `replaces: `+s.old), s.entry("jobs", s.size(1))), "403", "is back in service")
		require.Contains(s.t, out.warnings(), "an interrupted run has left the pool "+s.old+" cordoned")
		require.NotContains(s.t, out.msg(), "Left as they were")
		require.True(s.t, out.changed())
		s.requireInService(nodes)
		require.Equal(s.t, autoscaling, s.oldPool().get(s.limitsPath))
	})
}

func TestAClusterChangeThatHitsTheOldPoolFirstDrawsAWarning(t *testing.T) {
	s := onGKE(t)
	task := inCluster(s.with(s.entry(s.fresh, `replaces: `+s.old)), `network_config: {enable_intra_node_visibility: true}`)
	require.Contains(t, s.check(fleet.Stack, task).warnings(), "node_pool/"+s.old+": this step of the cluster recreates or removes its nodes before it is replaced")
}
