package released

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

type object = map[string]any

// as gives the zero value for a value of another type.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// args reads YAML, and lays each further text's keys over it.
func args(texts ...string) object {
	merged := object{}
	for _, text := range texts {
		var parsed object
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), &parsed); err != nil {
			panic(err)
		}
		maps.Copy(merged, parsed)
	}
	return merged
}

func parse[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// glob requires a match, so that a moved folder cannot leave a test with nothing to check.
func glob(t *testing.T, pattern ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(pattern...))
	require.NoError(t, err)
	require.NotEmpty(t, paths, "nothing matches %s", filepath.Join(pattern...))
	return paths
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// record writes a file of the release that -pin names. Without that flag, produce is not called.
func record(t *testing.T, name string, produce func() string) {
	t.Helper()
	if *pin != "" {
		write(t, filepath.Join("testdata", *pin, name), produce())
	}
}

// eachRelease runs check on the file of that name in every release that has one.
func eachRelease(t *testing.T, name string, check func(t *testing.T, pinned string)) {
	t.Helper()
	for _, path := range glob(t, "testdata", "*", name) {
		t.Run(strings.Split(path, "/")[1], func(t *testing.T) { check(t, read(t, path)) })
	}
}
