package conformance

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/kubetest"
)

// These tests share one real API server, so none of them runs in parallel.

func ready(deployment string) string {
	return `wait_until: [{kind: Deployment, name: ` + deployment + `, namespace: kube-system, json_path: $.status.readyReplicas, first_match: true, operator: NotEmpty}]`
}

func withKubernetes(t *testing.T) (*world, *kubetest.Cluster) {
	t.Helper()
	kube := kubetest.Require(t)
	w := newWorldWith(t, emulator.Options{OperationTime: operationTime, Kube: kube, AddonReadyTime: 200 * time.Millisecond})
	t.Cleanup(w.Reset)
	// The server runs on real time, so each pause of the task gives it a little.
	w.clock.onSleep = func() { time.Sleep(10 * time.Millisecond) }
	return w, kube
}

func apply(t *testing.T, kube *kubetest.Cluster, method, path, manifest string) {
	t.Helper()
	status, reply := kube.Do(method, path, args(manifest))
	require.Less(t, status, 300, reply)
}

func waitFor(condition string) object {
	return addons(`{addons: [], role_policy: None, wait_until: [` + condition + `]}`)
}

func TestAnAddonsDeploymentIsAwaited(t *testing.T) {
	w, kube := withKubernetes(t)
	id := w.AddACKCluster("shop")
	task := args(`{ClusterId: ` + id + `, ValidationMode: Strict, InstalledIgnore: false, Addons: [{Name: poseidon}], WaitUntil: [
		{ApiVersion: apps/v1, Kind: Deployment, Name: poseidon, Namespace: kube-system, JsonPath: $.status.readyReplicas,
		 FirstMatch: true, Operator: NotEquals, Value: "0", ValueType: Json, Timeout: 3600},
		{Kind: Deployment, Name: poseidon, Namespace: kube-system, Operator: Empty, Stage: Delete}]}`)
	out := w.converge(ack.Addons, task)
	data := jsondoc.GetAs[[]any](out.result, "wait_until_data")
	require.Positive(t, data[0])
	require.Nil(t, data[1])

	require.Equal(t, []string{"role_policy.cluster_role", "role_policy.cluster_role_binding", "addons.poseidon.state", "addons.poseidon.name"}, out.paths())
	uid := w.AlibabaUID(emulator.AlibabaOwner)
	_, binding := kube.Do(http.MethodGet, "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/ros:application-admin:"+uid, nil)
	require.Equal(t, uid, jsondoc.Get(jsondoc.GetAs[[]any](binding, "subjects")[0], "name"))

	kubeconfigs := 0
	for _, request := range out.requests {
		if request.Action == "DescribeClusterUserKubeconfig" {
			kubeconfigs++
			require.Contains(t, request.Query, "TemporaryDurationMinutes=15")
			require.Contains(t, request.Query, "PrivateIpAddress=false")
		}
	}
	require.Equal(t, 1, kubeconfigs)
	require.NotContains(t, jsondoc.Format(out.result), "PRIVATE KEY")
	require.Contains(t, jsondoc.Format(w.same(ack.Addons, with(task, args(`private_endpoint: true`))).requests), "PrivateIpAddress=true")

	require.Equal(t, []any{nil, []any{}}, w.converge(ack.Addons, with(task, args(`state: absent`))).get("wait_until_data"))
}

func TestConditions(t *testing.T) {
	w, kube := withKubernetes(t)
	w.AddACKCluster("shop")
	const pod = `{metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}`
	apply(t, kube, http.MethodPost, "/apis/batch/v1/namespaces/default/jobs", `{metadata: {name: once}, spec: {template: `+pod+`}}`)
	apply(t, kube, http.MethodPatch, "/apis/batch/v1/namespaces/default/jobs/once/status", `status: {succeeded: 1}`)
	apply(t, kube, http.MethodPost, "/apis/apps/v1/namespaces/default/deployments",
		`{metadata: {name: idle}, spec: {selector: {matchLabels: {a: b}}, template: `+strings.Replace(pod, "Never", "Always", 1)+`}}`)
	apply(t, kube, http.MethodPost, "/api/v1/namespaces/default/services", `{metadata: {name: lb}, spec: {type: LoadBalancer, ports: [{name: a, port: 80}, {name: b, port: 443}]}}`)
	apply(t, kube, http.MethodPatch, "/api/v1/namespaces/default/services/lb/status", `status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}`)
	apply(t, kube, http.MethodPost, "/api/v1/namespaces/default/secrets", `{metadata: {name: hidden}, data: {password: TUFSS0VS}}`)

	for condition, value := range map[string]any{
		`kind: Job, name: once, json_path: $.status.succeeded, first_match: true, operator: Equals, value: 1`:                          1.0,
		`kind: job, name: once, json_path: "{.status.succeeded}", operator: not_equals, value: 2`:                                      []any{1.0},
		`kind: Service, name: lb, json_path: "$.status.loadBalancer.ingress[0].ip", first_match: true, operator: NotEmpty`:             "192.0.2.1",
		`kind: Service, name: lb, json_path: "$.status.loadBalancer.ingress.[0].ip", operator: Equals, value: 192.0.2.1`:               []any{"192.0.2.1"},
		`kind: Service, name: lb, json_path: "$.spec.ports[*].port", operator: Equals, value: "[80, 443.0]", value_type: Json`:         []any{80.0, 443.0},
		`kind: Service, name: lb, json_path: "spec.ports[?(@.port > 100)].name", operator: Equals, value: '"b"', value_type: Json`:     []any{"b"},
		`kind: Job, name: once, json_path: $.status.succeeded, first_match: true, operator: NotEquals, value: '"1"', value_type: Json`: 1.0,
		`kind: Deployment, name: idle, namespace: DefaultNamespace, json_path: $.status.readyReplicas, operator: Empty`:                []any{},
		`kind: Namespace, name: default, json_path: "$.metadata.labels['kubernetes.io/metadata.name']", operator: NotEmpty`:            []any{"default"},
		`kind: Secret, name: hidden, json_path: $.data.password, operator: NotEmpty`:                                                   schema.Masked,
		`kind: Nothing, name: x, operator: Empty, first_match: true`:                                                                   nil,
	} {
		require.Equal(t, []any{value}, w.same(ack.Addons, waitFor(`{`+condition+`}`)).get("wait_until_data"), condition)
	}
	for condition, last := range map[string]string{
		`kind: Deployment, name: idle, json_path: $.status.readyReplicas, first_match: true, operator: NotEquals, value: "0", value_type: Json`: "nothing",
		`kind: Job, name: once, json_path: $.status.succeeded, operator: Equals, value: 2`:                                                      "[1]",
		`kind: Job, name: once, json_path: $.status.succeeded, operator: Empty`:                                                                 "[1]",
		`kind: Job, name: missing, operator: NotEmpty`:                                                                                          "[]",
		`kind: Secret, name: hidden, json_path: $.data, operator: Empty`:                                                                        `"********"`,
	} {
		task := waitFor(`{timeout: 1, ` + condition + `}`)
		w.fails(ack.Addons, task, "wait_until[0]", "does not hold after 1 s; last value seen: "+last)
		w.check(ack.Addons, task)
	}
}

func TestAKindThatDoesNotExistYetIsAwaited(t *testing.T) {
	w, kube := withKubernetes(t)
	w.AddACKCluster("shop")
	define := func(group string) {
		apply(t, kube, http.MethodPost, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", `{metadata: {name: sandboxsets.`+group+`},
			spec: {group: `+group+`, scope: Namespaced, names: {kind: SandboxSet, plural: sandboxsets}, versions: [{name: v1, served: true, storage: true,
			schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
	}
	pauses := 0
	w.clock.onSleep = func() {
		time.Sleep(30 * time.Millisecond)
		if pauses++; pauses == 2 {
			define("a.example.com")
		} else if pauses > 2 {
			kube.Do(http.MethodPost, "/apis/a.example.com/v1/namespaces/default/sandboxsets",
				args(`{apiVersion: a.example.com/v1, kind: SandboxSet, metadata: {name: s}, status: {availableReplicas: 2}}`))
		}
	}
	const sandbox = `kind: SandboxSet, name: s, json_path: $.status.availableReplicas, first_match: true, operator: NotEmpty, timeout: 10800`
	out := w.same(ack.Addons, with(waitFor(`{kind: CustomResourceDefinition, name: sandboxsets.a.example.com, first_match: true, timeout: 10800,
		json_path: '$.status.conditions[?(@.type=="Established")].status', operator: Equals, value: True},
		{`+sandbox+`}, {api_version: a.example.com/v1, `+sandbox+`}`), args(`validation_mode: Strict`)))
	require.Equal(t, []any{"True", 2.0, 2.0}, out.get("wait_until_data"))

	define("b.example.com")
	w.same(ack.Addons, waitFor(`{kind: CustomResourceDefinition, name: sandboxsets.b.example.com, json_path: $.status.conditions, operator: NotEmpty}`))
	require.Eventually(t, func() bool { return w.run(ack.Addons, waitFor(`{`+sandbox+`}`)).failed() }, time.Minute, 50*time.Millisecond)
	ambiguous := with(waitFor(`{`+sandbox+`}`), args(`addons: [{name: poseidon}]`))
	w.refused(ack.Addons, with(ambiguous, args(`validation_mode: Strict`)), "give api_version")
	require.True(t, w.fails(ack.Addons, ambiguous, "give api_version").changed(), "Basic finds it only after the install")
}

func TestStages(t *testing.T) {
	w, _ := withKubernetes(t)
	w.AddACKCluster("shop")
	var conditions []string
	for _, stage := range []string{"Create/Update", "Create", "Update", "Delete"} {
		conditions = append(conditions, `{kind: Namespace, name: default, json_path: $.kind, first_match: true, operator: NotEmpty, stage: `+stage+`}`)
	}
	const seen = "Namespace"
	for _, c := range []struct {
		task string
		data []any
	}{
		{`addons: [{name: logtail-ds}]`, []any{seen, seen, nil, nil}},
		{`addons: [{name: logtail-ds}]`, []any{seen, nil, nil, nil}},
		{`addons: [{name: logtail-ds, config: {LogtailDSLimitCPU: "2"}}]`, []any{seen, nil, seen, nil}},
		{`{addons: [{name: logtail-ds}], state: absent}`, []any{nil, nil, nil, seen}},
	} {
		require.Equal(t, c.data, w.ok(ack.Addons, with(waitFor(strings.Join(conditions, ",")), args(c.task))).get("wait_until_data"), c.task)
	}
}

func TestACallerWithoutRBACRights(t *testing.T) {
	w, kube := withKubernetes(t)
	w.AddACKCluster("shop")
	w.env["ALIBABA_CLOUD_ACCESS_KEY_ID"], w.env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"] = w.AlibabaUser("dev")
	task := addons(`addons: [{name: poseidon}]`, ready("poseidon"))
	w.refused(ack.Addons, task, "role_policy: HTTP 403 Forbidden", "grant this caller RBAC rights")
	w.refused(ack.Addons, addons(`{addons: [], role_policy: EnsureAdminRoleAndBinding}`), "HTTP 403")
	w.refused(ack.Addons, with(task, args(`{role_policy: None, validation_mode: Strict}`)), "wait_until[0]", "HTTP 403")
	w.converge(ack.Addons, addons(`addons: [{name: poseidon}]`))

	const rbac = "/apis/rbac.authorization.k8s.io/v1/"
	apply(t, kube, http.MethodPost, rbac+"clusterroles", `{metadata: {name: look}, rules: [{apiGroups: [apps], resources: [deployments], verbs: [get]}]}`)
	apply(t, kube, http.MethodPost, rbac+"clusterrolebindings",
		`{metadata: {name: look}, roleRef: {kind: ClusterRole, name: look}, subjects: [{kind: User, name: "`+w.AlibabaUID("dev")+`"}]}`)
	require.Eventually(t, func() bool { return !w.run(ack.Addons, with(task, args(`role_policy: None`))).failed() }, time.Minute, 50*time.Millisecond)
}

func TestBadConditionsFailBeforeAnyRequest(t *testing.T) {
	w := newWorld(t)
	for condition, message := range map[string]string{
		`{kind: Job, name: a, operator: Bigger}`:                                 "wait_until[0].operator: needs one of",
		`{kind: Job, name: a, operator: Equals}`:                                 "wait_until[0].value: is required",
		`{kind: Job, name: a, operator: Equals, value: 1.10}`:                    "wait_until[0].value: needs text",
		`{kind: Job, name: a, operator: Equals, value: ready, value_type: Json}`: "wait_until[0].value: is not valid JSON",
		`{kind: Job, name: a, operator: Empty, json_path: "$.a[?("}`:             "wait_until[0].json_path: is not a JSONPath",
		`{kind: Job, name: ../a, operator: Empty}`:                               "wait_until[0].name: is not the name",
		`{kind: Job, name: a, operator: Empty, namespace: a/b}`:                  "wait_until[0].namespace: must hold only",
		`{kind: Job, name: a, operator: Empty, api_version: ../v1}`:              "wait_until[0].api_version: must hold only",
		`{kind: Job, name: a, operator: Empty, timeout: 99999}`:                  "wait_until[0].timeout: must be at most 10800",
		`{name: a, operator: Empty}`:                                             "wait_until[0].kind: is required",
	} {
		out := w.refused(ack.Addons, waitFor(condition), message)
		require.Empty(t, out.requests)
		require.NotContains(t, out.msg(), "problems with the options")
	}
}

func TestKubectlPathLeadsToTheCluster(t *testing.T) {
	w, _ := withKubernetes(t)
	w.ok(gke.Cluster, cluster(`kubectl_path: ~/config`))
	require.Equal(t, "namespace/default\n", kubectl(t, w.env["HOME"]+"/config", "get", "namespace", "default", "-o", "name"))
}
