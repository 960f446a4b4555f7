package main

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/catalog"
	"cloudkube/clusters/internal/field"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	t.Chdir("../..")
	wanted, err := shapeFiles()
	require.NoError(t, err)
	plugins, err := pluginFiles()
	require.NoError(t, err)
	maps.Copy(wanted, plugins)

	for path, content := range wanted {
		if stored, _ := os.ReadFile(path); string(stored) != string(content) {
			t.Errorf("%s is stale; run make generate", path)
		}
	}
	for _, folder := range []string{"modules", "action", "doc_fragments"} {
		stored, err := filepath.Glob("plugins/" + folder + "/*.py")
		require.NoError(t, err)
		for _, path := range stored {
			require.NotNil(t, wanted[path], "%s belongs to no module", path)
		}
	}
}

func TestEachModuleHasItsOwnMain(t *testing.T) {
	wanted := []string{"../../modules/all/main.go"}
	for _, m := range catalog.Modules {
		wanted = append(wanted, "../../modules/"+m.Name+"/main.go")
	}
	stored, err := filepath.Glob("../../modules/*/main.go")
	require.NoError(t, err)
	require.ElementsMatch(t, wanted, stored)
}

func TestOverlaysUseKnownRules(t *testing.T) {
	overlays, err := filepath.Glob("../resource/*/*.overlay.yml")
	require.NoError(t, err)
	require.NotEmpty(t, overlays)
	for _, path := range overlays {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, field.CheckOverlay(data), path)
	}
}
