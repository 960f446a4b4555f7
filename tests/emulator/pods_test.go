package emulator_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
)

func TestKubectlDrainMovesADeployment(t *testing.T) {
	c, k := withControllers(t, emulator.Options{})
	c.ok("POST", clusters, demoBody(t, ""))
	namespace := k.namespace()
	pods, budgets := "/api/v1"+namespace+"/pods", "/apis/policy/v1"+namespace+"/poddisruptionbudgets"
	k.send("POST", "/apis/apps/v1"+namespace+"/deployments",
		"metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {"+podSpec+"}}}")
	k.send("POST", budgets, "metadata: {name: web}, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}")
	k.await(pods, "", 2, isReady)
	k.await(budgets, "", 1, func(budget doc.Object) bool { return doc.Int(budget, "status.disruptionsAllowed") == 1 })

	output, err := k.kubectl("drain", "--selector", inDemoPool, "--timeout", "2s")
	require.Error(t, err, "the first pod has nowhere to go")
	assert.Contains(t, output, "disruption budget")

	c.ok("POST", demo+"/nodePools", "nodePool: {name: next, initialNodeCount: 1}")
	next := nameOf(k.await(nodesPath, gkePoolLabel+"=next", 1, isReady)[0])
	output, err = k.kubectl("drain", "--selector", inDemoPool, "--timeout", "1m")
	require.NoError(t, err, output)
	k.await(pods, "", 2, func(pod doc.Object) bool { return isReady(pod) && doc.String(pod, "spec.nodeName") == next })
}

func TestAnnotationsSteerPods(t *testing.T) {
	c, k := withControllers(t, emulator.Options{})
	c.ok("POST", clusters, demoBody(t, ""))
	pods := "/api/v1" + k.namespace() + "/pods"
	start := time.Now()
	for name, annotation := range map[string]string{
		"plain": "", "slow": "emulator/ready-after: 1s", "unready": "emulator/ready-after: never",
		"lingers": "emulator/stop-after: never", "succeeds": "emulator/phase: Succeeded", "fails": "emulator/phase: Failed",
	} {
		k.send("POST", pods, "metadata: {name: "+name+", labels: {is: "+name+"}, annotations: {"+annotation+"}}, spec: {"+podSpec+"}")
	}
	k.await(pods, "is in (plain, slow, lingers)", 3, isReady)
	assert.GreaterOrEqual(t, time.Since(start), time.Second)
	k.await(pods, "is=unready", 1, inPhase("Running"))
	k.await(pods, "is=succeeds", 1, inPhase("Succeeded"))
	k.await(pods, "is=fails", 1, inPhase("Failed"))

	k.send("DELETE", pods, "")
	k.await(pods, "", 1, func(pod doc.Object) bool { return nameOf(pod) == "lingers" && inPhase("Running")(pod) })
	c.ok("DELETE", demoPool, "")
	k.await(pods, "", 0, anything)
}

func TestAJobCompletes(t *testing.T) {
	c, k := withControllers(t, emulator.Options{})
	c.ok("POST", clusters, demoBody(t, ""))
	jobs := "/apis/batch/v1" + k.namespace() + "/jobs"
	k.send("POST", jobs, "metadata: {name: once}, spec: {template: {metadata: {annotations: {emulator/phase: Succeeded}}, spec: {restartPolicy: Never, "+podSpec+"}}}")
	k.await(jobs, "", 1, func(job doc.Object) bool { return doc.Has(job, "status.completionTime") })
}

func TestAddonsRunWithoutNodes(t *testing.T) {
	const readyTime = time.Second
	c, k := withControllers(t, emulator.Options{AddonReadyTime: readyTime})
	a := shopIn(c)
	holds(t, k.send("GET", addonDeployments+"coredns", ""), "status.readyReplicas: 1")

	a.addPool(", desired_size: 1", "")
	k.await(nodesPath, ackPoolLabel, 1, isReady)
	start := time.Now()
	a.task(a.do("InstallClusterAddons", "[{name: logtail-ds}]"))
	k.await(strings.TrimSuffix(addonDeployments, "/"), "app=logtail-ds", 1, func(d doc.Object) bool { return doc.Int(d, "status.readyReplicas") == 1 })
	assert.GreaterOrEqual(t, time.Since(start), readyTime)
	holds(t, k.await("/api/v1/namespaces/kube-system/pods", "app=logtail-ds", 1, isReady)[0], "spec.nodeName: null")
}
