package conformance

import (
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

// startEveryKindOfPod puts on the lab's nodes each kind of pod that kubectl drain tells apart. Each one's name starts with its kind.
func (s *lab) startEveryKindOfPod() {
	s.t.Helper()
	const scratch = `spec: {volumes: [{name: tmp, emptyDir: {}}]}`
	s.start("Deployment", "plain", 1, "")
	s.start("Deployment", "scratch", 1, scratch)
	s.start("StatefulSet", "stateful", 1, "")
	s.start("DaemonSet", "daemon", 3, "")
	s.start("DaemonSet", "daemonscratch", 3, scratch)
	node := object{"spec": object{"nodeName": jsondoc.Get(s.nodes()[0], "metadata.name")}}
	for name, more := range map[string]string{
		"bare": "", "barescratch": scratch,
		"done":   `metadata: {annotations: {emulator/phase: Succeeded}}` + "\n" + scratch,
		"failed": `metadata: {annotations: {emulator/phase: Failed}}`,
		"mirror": `metadata: {annotations: {kubernetes.io/config.mirror: x}}` + "\n" + scratch,
		// The garbage collector leaves a pod alone whose owner is of a kind that it does not know.
		"foreign": `metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: DaemonSet, name: gone, uid: a, controller: true}]}`,
		"orphan": `metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Runner, name: one, uid: b},
			{apiVersion: apps/v1, kind: DaemonSet, name: gone, uid: a, controller: true}]}`,
		"custom":  `metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Runner, name: one, uid: b, controller: true}]}`,
		"related": `metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Runner, name: one, uid: b}]}`,
	} {
		s.send(http.MethodPost, "Pod", "", deepMerge(deepMerge(s.podOf(name, more), node), object{"metadata": object{"name": name}}))
	}
	s.eventually("all pods", func() bool { return jsondoc.Find(s.pods(), "status.phase", "Pending") == nil })
}

// kindsIn returns the kinds of the lab's pods that a text names.
func (s *lab) kindsIn(text string) []string {
	matches := regexp.MustCompile(s.id+`/([a-z]+)`).FindAllStringSubmatch(text, -1)
	return lo.Uniq(slices.Sorted(slices.Values(lo.Map(matches, func(match []string, _ int) string { return match[1] }))))
}

// kubectlDrain returns what kubectl would evict from all of the lab's nodes, and what it refuses.
func (s *lab) kubectlDrain(flags ...string) (evicted, refused []string) {
	s.t.Helper()
	if _, err := exec.LookPath("kubectl"); err != nil {
		missing(s.t, "kubectl")
	}
	command := exec.CommandContext(s.ctx, "kubectl", append([]string{"drain", "--ignore-daemonsets", "--dry-run=client", "--selector=site=" + s.id}, flags...)...)
	command.Env = append(s.processEnv(), "KUBECONFIG="+s.file("admin", s.kube.AdminKubeconfig()))
	output, _ := command.CombinedOutput() // It fails if it refuses a pod.
	lines := func(words string) string {
		return strings.Join(lo.Filter(strings.Split(string(output), "\n"), func(line string, _ int) bool { return strings.Contains(line, words) }), "\n")
	}
	return s.kindsIn(lines("evicting pod")), s.kindsIn(lines("cannot delete"))
}

func TestTheSamePodsAreEvictedSkippedAndRefusedAsByKubectl(t *testing.T) {
	s := onGKE(t)
	s.startEveryKindOfPod()
	for options, flags := range map[string][]string{`{}`: nil, `{force: true}`: {"--force"}, `{delete_emptydir_data: true}`: {"--delete-emptydir-data"}} {
		_, refused := s.kubectlDrain(flags...)
		require.NotEmpty(t, refused)
		require.Equal(t, refused, s.kindsIn(s.refused(s.module, s.replacing(`drain: `+options)).msg()), options)
	}

	evicted, refused := s.kubectlDrain("--force", "--delete-emptydir-data")
	require.Empty(t, refused)
	before := s.pods()
	s.Inject(emulator.Fault{Kind: emulator.Fault403, Method: http.MethodDelete}) // so that the pods which were skipped stay
	s.fails(s.module, s.replacing(`drain: {force: true, delete_emptydir_data: true}`), "delete "+s.old)
	left := jsondoc.Pluck(s.pods(), "metadata.uid")
	stayed, went := lo.FilterReject(before, func(pod object, _ int) bool { return slices.Contains(left, jsondoc.GetAs[string](pod, "metadata.uid")) })
	kinds := func(pods []object) []string {
		return lo.Uniq(slices.Sorted(slices.Values(jsondoc.Pluck(pods, "metadata.labels.app"))))
	}
	require.Equal(t, evicted, kinds(went))
	require.Equal(t, []string{"daemon", "daemonscratch", "mirror"}, kinds(stayed))
}
