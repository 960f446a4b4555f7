package main

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/modules"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	t.Chdir("../..")
	wanted, err := specFiles()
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
	for _, m := range modules.All() {
		wanted = append(wanted, "../../modules/"+m.Name+"/main.go")
	}
	stored, err := filepath.Glob("../../modules/*/main.go")
	require.NoError(t, err)
	require.ElementsMatch(t, wanted, stored)
}

func TestFixedOptionsAreSound(t *testing.T) {
	for _, m := range modules.EntryPoints() {
		require.NoError(t, m.Schema().Check(), m.Name)
	}
}
