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

// mayImport lists, for each pattern of packages, which of ours they may use.
var mayImport = map[string][]string{
	"internal/field":      {},
	"internal/cloud":      {},
	"internal/cloud/*":    {"internal/cloud"},
	"internal/reconcile":  {"internal/field", "internal/cloud"},
	"internal/connection": {"internal/field", "internal/cloud", "internal/cloud/kube", "internal/reconcile"},
	"internal/startup":    {},
	"internal/ansible":    {"internal/startup", "internal/connection", "internal/field", "internal/cloud", "internal/reconcile"},
	"internal/resource/*": {"internal/connection", "internal/field", "internal/cloud", "internal/cloud/*", "internal/reconcile", "internal/ansible"},
	"internal/fleet":      {"internal/field", "internal/cloud", "internal/cloud/*", "internal/connection", "internal/reconcile", "internal/ansible", "internal/resource/*"},
	"internal/catalog":    {"internal/fleet", "internal/ansible", "internal/resource/*"},
	"internal/gen":        {"internal/field", "internal/ansible", "internal/catalog"},
	"modules/*":           {"internal/ansible", "internal/catalog", "internal/fleet", "internal/resource/*"},
}

// onlyIn keeps each SDK, and the archived mapstructure, in one place.
var onlyIn = map[string]string{
	"google.golang.org/api":             "internal/cloud/google/",
	"golang.org/x/oauth2":               "internal/cloud/google/",
	"github.com/alibabacloud-go":        "internal/cloud/alibaba/",
	"github.com/aliyun":                 "internal/cloud/alibaba/",
	"k8s.io":                            "internal/cloud/kube/",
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
	matches := func(pattern, name string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	}
	for importer, patterns := range mayImport {
		if matches(importer, path.Dir(file)) {
			return !isOurs || slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, local) })
		}
	}
	return false
}

func TestImportsRunOneWay(t *testing.T) {
	require.False(t, allowed("internal/field/diff.go", ours+"internal/cloud"))
	require.False(t, allowed("internal/resource/gke/pool.go", ours+"internal/resource/gce"))
	require.False(t, allowed("tests/emulator/a_test.go", ours+"internal/field"))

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
