package released

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/tests/emulator/kubetest"
)

const secrets = "/api/v1/namespaces/default/secrets"

func TestAReleasedSecretIsStillCurrent(t *testing.T) {
	t.Parallel()
	kube := kubetest.Require(t)
	for _, family := range families {
		w := newWorld(t)
		w.create(family.resources...)
		write(t, w.path("management"), string(kube.AdminKubeconfig()))
		for _, r := range family.resources {
			t.Run(r.module, func(t *testing.T) { checkSecret(w.in(t), kube, r) })
		}
	}
}

func checkSecret(w *world, kube *kubetest.Cluster, r resource) {
	name, fixture := strings.ReplaceAll(r.module, "_", "-"), "secrets/"+r.module+".txt"
	task := r.task(r.create, "write_connection_secret_to_ref: {kubeconfig: ~/management, name: "+name+"}")
	record(w.t, fixture, func() string {
		w.changes(r.module, task)
		defer kube.Do(http.MethodDelete, secrets+"/"+name, nil)
		return w.freeze(manifest(w.t, call(w.t, kube, http.MethodGet, secrets+"/"+name, nil)))
	})
	eachRelease(w.t, fixture, func(t *testing.T, pinned string) {
		t.Helper()
		stored := call(t, kube, http.MethodPost, secrets, parse[object](t, w.thaw(pinned)))
		defer kube.Do(http.MethodDelete, secrets+"/"+name, nil)
		w.in(t).same(r.module, task)
		require.Equal(t, stored, call(t, kube, http.MethodGet, secrets+"/"+name, nil))
	})
}

func call(t *testing.T, kube *kubetest.Cluster, method, path string, body any) object {
	t.Helper()
	status, reply := kube.Do(method, path, body)
	require.Less(t, status, 300, reply)
	require.NotZero(t, status, reply)
	return reply
}

// manifest drops what the API server added, and decodes the data so that it can be read and its key replaced.
func manifest(t *testing.T, secret object) string {
	t.Helper()
	for _, key := range []string{"uid", "resourceVersion", "creationTimestamp", "managedFields"} {
		delete(as[object](secret["metadata"]), key)
	}
	decoded := map[string]string{}
	for key, value := range as[object](secret["data"]) {
		data, err := base64.StdEncoding.DecodeString(as[string](value))
		require.NoError(t, err)
		decoded[key] = string(data)
	}
	delete(secret, "data")
	secret["stringData"] = decoded
	text, err := yaml.Marshal(secret)
	require.NoError(t, err)
	return string(text)
}
