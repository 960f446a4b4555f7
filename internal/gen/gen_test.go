package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/modules"
	"cloudkube/clusters/tests/emulator/acksdktest"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	t.Chdir("../..")
	expected, err := specFiles()
	require.NoError(t, err)
	plugins, err := pluginFiles()
	require.NoError(t, err)
	maps.Copy(expected, plugins)

	for path, content := range expected {
		if stored, _ := os.ReadFile(path); string(stored) != string(content) {
			t.Errorf("%s is stale; run make generate", path)
		}
	}
	for _, folder := range []string{"modules", "action", "doc_fragments"} {
		stored, err := filepath.Glob("plugins/" + folder + "/*.py")
		require.NoError(t, err)
		for _, path := range stored {
			if filepath.Base(path) == "playbook_step.py" {
				continue // the playbooks' own action, which is written by hand
			}
			require.NotNil(t, expected[path], "%s belongs to no module", path)
		}
	}
}

func TestTheShapesOfAlibabasSDKAreCurrent(t *testing.T) {
	acksdktest.Require(t)
	fresh, err := exec.CommandContext(t.Context(), "node", "acksdk.js").Output()
	require.NoError(t, err)
	stored, err := os.ReadFile("../provider/ack/sdk.gen.json")
	require.NoError(t, err)
	require.Equal(t, string(fresh), string(stored), "run make generate")
}

func TestEachModuleHasItsOwnMain(t *testing.T) {
	expected := []string{"../../modules/all/main.go"}
	for _, m := range modules.All() {
		expected = append(expected, "../../modules/"+m.Name+"/main.go")
	}
	stored, err := filepath.Glob("../../modules/*/main.go")
	require.NoError(t, err)
	require.ElementsMatch(t, expected, stored)
}

func TestStructOptionsAreValid(t *testing.T) {
	for _, m := range modules.EntryPoints() {
		require.NoError(t, m.Schema().Check(), m.Name)
	}
}
