package conformance

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

// signalAt runs a task in a process, which gets the signal once its progress holds the text. It returns what the process printed.
func (s *lab) signalAt(task object, text string, signal syscall.Signal) string {
	s.t.Helper()
	self, err := os.Executable()
	require.NoError(s.t, err)
	process := exec.CommandContext(s.ctx, self, "-")
	process.Stdin = strings.NewReader(jsondoc.Format(with(task, object{"_ansible_module_name": s.module.Name})))
	process.Env = append(s.processEnv(), moduleVariable+"="+realMain, "CLOUDKUBE_PROGRESS=1")
	var output strings.Builder
	process.Stdout = &output
	progress, err := process.StderrPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, process.Start())
	sent := false
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if !sent && strings.Contains(lines.Text(), text) {
			sent = process.Process.Signal(signal) == nil
		}
	}
	require.Error(s.t, process.Wait())
	require.True(s.t, sent, "its progress never held %q: %s", text, &output)
	return output.String()
}

func TestAReplacementIsKilledAtEachStep(t *testing.T) {
	t.Parallel()
	steps := []string{": create", "are Ready", "stop the autoscaler", "cordon the nodes", "drain the nodes", "pods left", "waiting for", "(3 of 3)", ": delete"}
	for name, c := range poolClouds() {
		concurrently(t, lo.KeyBy(steps, func(step string) string { return name + " " + step }), func(t *testing.T, step string) {
			t.Helper()
			s := newLab(t, c)
			s.ok(s.module, s.task(s.old, s.limits(1, 5)))
			s.startWeb()
			fewest, task := s.watchWeb(), s.replacing(s.limits(1, 5))
			s.signalAt(task, step, syscall.SIGKILL)
			s.settle()
			s.ok(s.module, task)
			require.Equal(t, []string{s.fresh}, s.poolNames())
			require.Equal(t, 6, s.readyPods("web"))
			require.Equal(t, 5, fewest())
			s.same(s.module, task)
		})
	}
}

func TestARerunStillWaitsForTheSuccessorsOfAKilledRun(t *testing.T) {
	s := onGKE(t)
	s.start("Deployment", "web", 3, `metadata: {annotations: {emulator/ready-after: 2s}}`+"\n"+apart)
	fewest := s.watchWeb()
	s.signalAt(s.replacing(), "(1 of 3): waiting for", syscall.SIGKILL)
	require.Contains(t, s.signalAt(s.replacing(), "(3 of 3): waiting for", syscall.SIGTERM), "may be left cordoned")
	s.ok(s.module, s.replacing())
	require.Equal(t, 3, s.readyPods("web"))
	require.Equal(t, 2, fewest())
}

func TestAFailedDrainPutsThePoolBackIntoService(t *testing.T) {
	t.Parallel()
	for name, c := range poolClouds() {
		limits := map[string]string{name + " drain.timeout": `drain: {timeout: 3}`, name + " wait_timeout": `wait_timeout: 8`, name + " after a kill": `drain: {timeout: 3}`}
		concurrently(t, limits, func(t *testing.T, limit string) {
			t.Helper()
			s := newLab(t, c)
			autoscaling := s.ok(s.module, s.task(s.old, s.limits(2, 7))).get(s.limitsPath)
			nodes := s.nodes()
			s.start("Deployment", "web", 6, "")
			// With a seventh pod that does not run, the budget allows nothing now, though it might later.
			s.send(http.MethodPost, "Pod", "", s.podOf("web", `{metadata: {name: pending}, spec: {schedulerName: none}}`))
			s.protectWeb(6)
			s.addNewPool(1)
			require.Contains(t, s.check(s.module, s.replacing()).warnings(), "only 6 of its 7 pods are healthy")
			if strings.Contains(t.Name(), "kill") {
				s.signalAt(s.replacing(), "is held", syscall.SIGKILL)
				require.NotEqual(t, autoscaling, s.oldPool().get(s.limitsPath))
			}
			out := s.fails(s.module, s.replacing(limit), s.id+"/web-", "is held: The disruption budget web needs 6 healthy pods", "is back in service")
			require.True(t, out.changed())
			require.NotContains(t, out.msg(), "goes on")
			require.NotContains(t, out.paths(), "replaces.state")
			require.Contains(t, out.steps(), "restart the autoscaler of "+s.old)
			s.requireInService(nodes)
			require.Equal(t, autoscaling, s.oldPool().get(s.limitsPath))
			require.Equal(t, 6, s.readyPods("web"))
		})
	}
}

func TestASuccessorThatDoesNotStartEndsTheDrain(t *testing.T) {
	s := onGKE(t)
	nodes := s.nodes()
	s.start("Deployment", "web", 3, apart)
	fewest := s.watchWeb()
	s.addNewPool(1)
	s.fails(s.module, s.replacing(`drain: {timeout: 5}`), "drain.timeout of 5 s ran out on the node", "whose pod "+s.id+"/web-", "is Pending: ", "anti-affinity")
	s.requireInService(nodes)
	require.Equal(t, 2, fewest())
}

func TestSomeoneElsesCordonStays(t *testing.T) {
	s := onGKE(t)
	s.start("Deployment", "web", 3, `metadata: {annotations: {emulator/stop-after: never}}`+"\n"+apart)
	name := jsondoc.GetAs[string](s.nodes()[2], "metadata.name")
	s.addNewPool(3)
	apply(t, s.kube, http.MethodPatch, "/api/v1/nodes/"+name, `spec: {unschedulable: true}`)
	s.fails(s.module, s.replacing(`drain: {timeout: 3}`), "is terminating")
	cordoned := lo.Filter(s.nodes(), func(node object, _ int) bool { return jsondoc.Get(node, "spec.unschedulable") == true })
	require.Equal(t, []string{name}, jsondoc.Pluck(cordoned, "metadata.name"))
}

func TestAStockoutLeavesTheOldPoolAlone(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		nodes, stockout := s.nodes(), s.creation
		s.startWeb()
		fewest := s.watchWeb()
		stockout.Kind, stockout.Message = emulator.FaultOperationError, "the zone is out of stock"
		s.Inject(stockout)
		s.fails(s.module, s.replacing(), "the zone is out of stock", "was left as it is")
		s.refused(s.module, s.replacing(), s.fresh, "state: absent")
		s.requireInService(nodes)
		require.Equal(s.t, 6, fewest())
	})
}

func TestNewNodesThatNeverGetReadyLeaveTheOldPoolAlone(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		nodes, task := s.nodes(), s.replacing(`drain: {timeout: 2}`)
		s.startWeb()
		fewest := s.watchWeb()
		s.StallNodes(true)
		require.True(s.t, s.fails(s.module, task, "0 of 3 nodes are Ready").changed())
		s.refused(s.module, task, "0 of 3 nodes are Ready", "was left as it is")
		s.requireInService(nodes)
		require.Equal(s.t, 6, fewest())
		s.StallNodes(false)
		s.send(http.MethodDelete, "Pod", "/end-of-watch", nil)
		s.ok(s.module, s.replacing())
		require.Equal(s.t, []string{s.fresh}, s.poolNames())
	})
}

func TestADeniedDeletionPutsThePoolBackIntoService(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		nodes := s.nodes()
		s.Inject(emulator.Fault{Kind: emulator.Fault403, Method: http.MethodDelete})
		out := s.fails(s.module, s.replacing(`_ansible_diff: true`), "403", "is back in service")
		require.Contains(s.t, out.get("diff.prepared"), "0 deleted")
		s.requireInService(nodes)
	})
}

func TestPodsThatComeBackToTheCordonedNodes(t *testing.T) {
	t.Run("by a fixed nodeName", func(t *testing.T) {
		s := onGKE(t)
		nodes := s.nodes()
		s.start("Deployment", "web", 1, fmt.Sprintf(`spec: {nodeName: %s}`, jsondoc.Get(nodes[0], "metadata.name")))
		s.fails(s.module, s.replacing(), "as with a fixed nodeName: "+s.id+"/web-")
		s.requireInService(nodes)
	})
	t.Run("by a toleration", func(t *testing.T) {
		s := onGKE(t)
		nodes := s.nodes()
		s.start("Deployment", "web", 3, strings.Replace(apart, "spec: {", "spec: {tolerations: [{operator: Exists}], ", 1))
		s.protectWeb(2)
		s.fails(s.module, s.replacing(s.size(1)), "does not allow their loss")
		s.requireInService(nodes)
		s.send(http.MethodDelete, "PodDisruptionBudget", "/web", nil)
		require.Contains(t, s.ok(s.module, s.replacing(s.size(1))).warnings(), "tolerate a cordon")
	})
}

func TestAPassingFaultAtAnyRequestOfAReplacement(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		s.ok(s.module, s.task(s.old, s.limits(1, 5)))
		replace := func(i int) outcome {
			name := fmt.Sprintf("%s-%d", s.id, i)
			out := s.ok(s.module, s.task(name, `replaces: `+s.poolNames()[0], s.limits(1, 1)))
			require.Equal(s.t, []string{name}, s.poolNames())
			return out
		}
		clean := replace(0)
		s.hurry()
		for at := range clean.requests {
			s.Inject(emulator.Fault{Kind: emulator.Fault503, Skip: at, After: true})
			require.LessOrEqual(s.t, accepted(replace(at+1).requests), accepted(clean.requests), "at request %d", at)
			s.ClearFaults()
		}
	})
}

func TestSwappingThePoolsOfAnInterruptedReplacementGoesBack(t *testing.T) {
	onEachCloud(t, func(s *lab) {
		nodes := s.nodes()
		s.ok(s.module, s.task(s.old, s.limits(1, 5)))
		s.startWeb()
		fewest := s.watchWeb()
		s.signalAt(s.replacing(), "(2 of 3)", syscall.SIGINT)
		require.Contains(s.t, s.check(s.module, s.task("third", `replaces: `+s.fresh)).warnings(), "a replacement that has not ended")

		back := s.task(s.old, `{replaces: `+s.fresh+`, wait_timeout: 120}`)
		require.Equal(s.t, "uncordon the nodes of "+s.old, s.check(s.module, back).steps()[0])
		require.Contains(s.t, s.ok(s.module, back).warnings(), "stopped the autoscaler of "+s.old)
		require.Equal(s.t, []string{s.old}, s.poolNames())
		s.requireInService(nodes)
		require.Equal(s.t, 5, fewest())
	})
}

func TestTheNotesOfAReplacementThatWasGivenUpAreVoid(t *testing.T) {
	s := onGKE(t)
	names := jsondoc.Pluck(s.nodes(), "metadata.name")
	s.ok(s.module, s.task(s.old, s.limits(1, 5)))
	s.start("Deployment", "web", 3, `metadata: {annotations: {emulator/stop-after: never}}`+"\n"+apart)
	s.signalAt(s.replacing(), "is terminating", syscall.SIGINT)
	for _, name := range names {
		apply(t, s.kube, http.MethodPatch, "/api/v1/nodes/"+name, `spec: {unschedulable: null}`)
	}
	apply(t, s.kube, http.MethodPatch, "/api/v1/nodes/"+names[1], `spec: {unschedulable: true}`)

	s.fails(s.module, s.replacing(`drain: {timeout: 3}`), "is back in service")
	require.NotEqual(t, true, s.oldPool().get("autoscaling.enabled"))
	cordoned := lo.Filter(s.nodes(), func(node object, _ int) bool { return jsondoc.Get(node, "spec.unschedulable") == true })
	require.Equal(t, names[1:2], jsondoc.Pluck(cordoned, "metadata.name"))
	require.NotRegexp(t, "cloudkube.clusters/(cordoned|autoscaling)", jsondoc.Format(s.nodes()))
}

func TestASuccessorWithoutRoomIsNotWaitedForUntilTheDeadline(t *testing.T) {
	s := onGKE(t)
	nodes := s.nodes()
	s.start("Deployment", "web", 3, apart)
	s.addNewPool(1)
	s.hurry()
	out := s.fails(s.module, without(s.replacing(), "wait_timeout"), "no node had room after 600 s", "anti-affinity")
	require.NotContains(t, out.msg(), "goes on")
	s.requireInService(nodes)
}

func TestARerunDoesNotTakeAHarmedWorkloadAsItFindsIt(t *testing.T) {
	s := onGKE(t)
	s.start("Deployment", "web", 3, apart)
	s.addNewPool(3)
	// From now on, new pods never get ready.
	s.send(http.MethodPatch, "Deployment", "/web", args(`spec: {paused: true}`))
	sets := "/apis/apps/v1/namespaces/" + s.id + "/replicasets"
	apply(t, s.kube, http.MethodPatch, sets+"/"+jsondoc.GetAs[string](s.items(sets)[0], "metadata.name"), `spec: {template: {metadata: {annotations: {emulator/ready-after: never}}}}`)
	fewest, task := s.watchWeb(), s.replacing(`drain: {timeout: 3}`)
	s.fails(s.module, task, "waiting for the ReplicaSet")
	s.fails(s.module, task, "waiting for the ReplicaSet", "an earlier run evicted its predecessor", "cloudkube.clusters/running")
	require.Equal(t, 2, fewest())
}
