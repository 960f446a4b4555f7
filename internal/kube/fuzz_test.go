package kube

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

// FuzzKubeconfig requires that a file is either refused and untouched, or gains the context.
func FuzzKubeconfig(f *testing.F) {
	for _, seed := range []string{
		"", "# a comment", "kind: Config\nclusters: null\ncontexts: []\n", `{"kind": "Config", "users": [{"name": "a", "user": {"token": "b"}}]}`,
		"kind: Config\nusers: &u []\nclusters: *u\ncurrent-context: x\n", "contexts:\n- name: ours\n  context: {namespace: a}\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		path := filepath.Join(t.TempDir(), "config")
		require.NoError(t, os.WriteFile(path, content, 0o600))
		if writeContext(t.Context(), path, Context{Name: "ours", Server: "https://server", Token: "token", Resource: "resource"}) != nil {
			after, err := os.ReadFile(path)
			require.NoError(t, err)
			require.Equal(t, string(content), string(after))
			return
		}
		stored, err := readContext(path, "ours")
		require.NoError(t, err)
		require.NotNil(t, stored)
		require.Equal(t, "https://server token", stored.Server+" "+stored.Token)
	})
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{"$.a.[0].b", `{.a[?(@.b=="c.[d")].b}`, "a", `$..["\"`, ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if query, err := parseQuery(source); err == nil {
			require.NotNil(t, query.Select(jsondoc.Object{"a": []any{jsondoc.Object{"b": "c.[d"}}}))
		}
	})
}
