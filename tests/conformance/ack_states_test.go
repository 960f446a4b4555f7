package conformance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

func TestEveryAnswerOfABusyACKCluster(t *testing.T) {
	for _, code := range []string{"InvalidStatus.Forbidden", "InvalidStatus.Unsupported", "InvalidClusterStatus.Forbidden", "ANewCode"} {
		w, _ := withACK(t)
		w.SetACKQuirks(emulator.ACKQuirks{BusyCode: code})
		w.Inject(emulator.Fault{Kind: emulator.FaultBusy, Times: 12})
		w.converge(ack.NodePool, ackPool())
	}
}

func TestAnACKClusterThatWillNotRecoverIsNotWaitedFor(t *testing.T) {
	for _, state := range []string{"create_timeout", "updating_failed", "stopped"} {
		w, id := withACK(t)
		w.EditACKCluster(id, patchWith(`state: `+state))
		require.Len(t, w.fails(ack.NodePool, ackPool(), state).writes(), 1)
	}
}

func TestNoACKStateBlocksAReadOrADeletion(t *testing.T) {
	for _, state := range []string{"create_timeout", "updating_failed", "stopped", "a_new_state"} {
		w, id, edit := withACKPool(t)
		edit(`status.state: a_new_state`)
		require.Contains(t, w.same(ack.NodePool, ackPool()).warnings(), "a_new_state")
		w.converge(ack.NodePool, ackPool(`state: absent`))
		w.EditACKCluster(id, patchWith(`state: `+state))
		require.Len(t, w.ok(ack.ClusterInfo, object{}).get("resources"), 1)
		w.ok(ack.NodePoolInfo, addons())
		w.converge(ack.Cluster, ackCluster(`state: absent`))
	}
}

func TestAnACKPoolAtWorkOnItsNodesIsWaitedFor(t *testing.T) {
	for _, state := range []string{"removing_nodes", "repairing"} {
		w, _, edit := withACKPool(t)
		edit(`status.state: ` + state)
		w.clock.onSleep = func() { edit(`status.state: active`) }
		out := w.ok(ack.NodePool, ackPool(`management: {enable: true}`))
		require.Len(t, out.writes(), 1)
		require.Empty(t, out.get("warnings"))
	}
}

func TestHowAnACKTaskCanStop(t *testing.T) {
	for state, message := range map[string]string{"timeout": "its state is timeout: The task stopped", "paused": "cluster_upgrade the state resumed", "a_new_state": "wait_timeout"} {
		w, id := withACK(t)
		w.SetACKQuirks(emulator.ACKQuirks{NextTaskState: map[string]string{"InstallClusterAddons": state}})
		out := w.fails(ack.Addons, addons(`{installed_ignore: true, addons: [poseidon], wait_timeout: 600}`), message)
		require.Contains(t, out.msg(), out.get("operation"))
		require.Equal(t, state != "timeout", strings.Contains(jsondoc.Format(w.ACKCluster(id)["tags"]), "poseidon"))
	}
}

func TestDeletingAnACKClusterWithAttachedResources(t *testing.T) {
	w, _ := withACK(t)
	task := ackCluster(`{state: absent, wait_timeout: 600}`)
	w.SetACKQuirks(emulator.ACKQuirks{DependencyRefusals: -1})
	require.False(t, w.fails(ack.Cluster, task, "wait_timeout", "DependencyViolation.Resource").changed())

	w.SetACKQuirks(emulator.ACKQuirks{})
	w.Inject(emulator.Fault{Kind: emulator.FaultOperationError})
	failed := w.fails(ack.Cluster, task)
	require.Empty(t, failed.get("changes"))
	require.Nil(t, failed.get("retained_resources"))

	w.SetACKQuirks(emulator.ACKQuirks{DependencyRefusals: 12})
	w.converge(ack.Cluster, task)
}

func TestWhich404MeansThatAnAddonIsAbsent(t *testing.T) {
	task := addons(`addons: [poseidon]`)
	for code, absent := range map[string]bool{"NotFound": true, "InvalidAccessKeyId.NotFound": false, "InvalidAction.NotFound": false, "InvalidCluster.NotFound": false} {
		w, _ := withACK(t)
		w.SetACKQuirks(emulator.ACKQuirks{AbsentAddonCode: code})
		if absent {
			w.converge(ack.Addons, task)
		} else {
			w.refused(ack.Addons, task, code)
		}
	}
}

func TestARerunNamesThePausedACKTask(t *testing.T) {
	for action, task := range map[string]struct {
		module ansible.Module
		args   object
	}{
		"UpgradeCluster":        {ack.Cluster, args(`{name: shop, kubernetes_version: "1.33"}`)},
		"ModifyClusterNodePool": {ack.NodePool, ackPool(`scaling_group: {desired_size: 4}`)},
		"InstallClusterAddons":  {ack.Addons, addons(`addons: [poseidon]`)},
	} {
		w, _, _ := withACKPool(t)
		w.SetACKQuirks(emulator.ACKQuirks{NextTaskState: map[string]string{action: "paused"}})
		id := jsondoc.Text(w.fails(task.module, task.args, "paused").get("operation"))
		w.refused(task.module, task.args, "the task "+id+" is paused", "cluster_upgrade the state resumed")
		w.refused(task.module, with(task.args, object{"_ansible_check_mode": true}), "the task "+id+" is paused")
		if action == "UpgradeCluster" {
			w.refused(ack.NodePool, ackPool(`management: {enable: true}`), id)
			w.refused(ack.Cluster, ackCluster(`state: absent`), id)
		}
		w.SetACKTaskState(id, "running")
		w.ok(task.module, task.args)
	}
}
