package catalog

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const ours = "cloudkube/clusters/"

// layers lists the packages from the bottom up. Each may import only those of the lines before its own.
var layers = [][]string{
	{"internal/jsondoc", "internal/semver", "internal/files", "internal/startup"},
	{"internal/schema", "internal/cloud"},
	{"internal/cloud/*", "internal/reconcile"},
	{"internal/kube"},
	{"internal/ansible"},
	{"internal/provider/*"},
	{"internal/fleet"},
	{"internal/catalog"},
	{"internal/gen", "modules/*"},
}

// layerOf returns -1 for a package that is not listed.
func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(patterns []string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, pkg)
			return matched
		})
	})
}

// onlyIn keeps each SDK, and the archived mapstructure, in one place.
var onlyIn = map[string]string{
	"google.golang.org/api":             "internal/cloud/google/",
	"cloud.google.com/go":               "internal/cloud/google/",
	"golang.org/x/oauth2":               "internal/cloud/google/",
	"github.com/alibabacloud-go":        "internal/cloud/alibaba/",
	"github.com/aliyun":                 "internal/cloud/alibaba/",
	"k8s.io":                            "internal/kube/",
	"github.com/mitchellh/mapstructure": "internal/ansible/fill.go",
}

func allowed(file, imported string) bool {
	local, isOurs := strings.CutPrefix(imported, ours)
	if strings.HasPrefix(file, "tests/emulator/") {
		return !isOurs || strings.HasPrefix(local, "tests/emulator")
	}
	if strings.HasSuffix(file, "_test.go") {
		return true
	}
	for library, home := range onlyIn {
		if strings.HasPrefix(imported, library) {
			return strings.HasPrefix(file, home)
		}
	}
	return !isOurs || layerOf(local) >= 0 && layerOf(local) < layerOf(path.Dir(file))
}

func TestImportsRunOneWay(t *testing.T) {
	require.False(t, allowed("internal/schema/diff.go", ours+"internal/cloud"))
	require.False(t, allowed("internal/provider/gke/pool.go", ours+"internal/provider/gce"))
	require.False(t, allowed("tests/emulator/a_test.go", ours+"internal/schema"))

	t.Chdir("../..")
	for _, top := range []string{"internal", "modules", "tests/emulator"} {
		require.NoError(t, filepath.WalkDir(top, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(file, ".go") {
				return err
			}
			parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
			require.NoError(t, err)
			for _, spec := range parsed.Imports {
				if !allowed(file, strings.Trim(spec.Path.Value, `"`)) {
					t.Errorf("%s must not import %s", file, spec.Path.Value)
				}
			}
			return nil
		}))
	}
}
