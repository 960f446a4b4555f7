package conformance

import (
	"testing"

	"cloudkube/clusters/tests/emulator"
)

func TestAPaceThatACKCannotKeepForNodeConfigIsRefused(t *testing.T) {
	c := newOldACK(t, emulator.Options{})
	task := ackPool(`{node_config: {kubelet_configuration: {max_pods: 64}}, kubernetes_config: {labels: {a: b}}}`)
	pausing := with(task, args(`rolling_policy: {pause_policy: FirstBatch}`))
	c.refused(ack.NodePool, pausing, "rolling_policy.pause_policy: cannot be kept")
	c.refused(ack.NodePool, with(task, args(`rolling_policy: {batch_interval: 5}`)), "rolling_policy.batch_interval: cannot be kept")
	c.converge(ack.NodePool, with(task, args(`rolling_policy: {pause_policy: NotPause, batch_interval: 0}`)))
	c.same(ack.NodePool, pausing)
}
