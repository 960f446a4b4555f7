package schema_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/schema"
)

func TestPartialSchemasAreCurrent(t *testing.T) {
	for _, dir := range []string{"../compute", "../onprem"} {
		source, err := os.ReadFile(filepath.Join(dir, "service.go"))
		require.NoError(t, err)
		_, rest, found := strings.Cut(string(source), "go run ../schema/prune ")
		require.True(t, found, dir)
		line, _, _ := strings.Cut(rest, "\n")
		args := strings.Fields(line)

		fresh, err := schema.Generate(t.Context(), args[0], args[2:]...)
		require.NoError(t, err)
		stored, err := os.ReadFile(filepath.Join(dir, args[1]))
		require.NoError(t, err)
		assert.Equal(t, doc.Hash(fresh), doc.Hash(stored), "run go generate ./tests/emulator/...")
	}
}
