package files

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func newContent() ([]byte, error) { return []byte("new"), nil }

func TestReplace(t *testing.T) {
	for name, c := range map[string]struct {
		existing string   // a world-readable file that is there before
		link     string   // the target, if config is a link
		entries  []string // what the folder holds afterwards
	}{
		"a new file":                {entries: []string{"config"}},
		"a file with a wider mode":  {existing: "config", entries: []string{"config"}},
		"a link":                    {existing: "real", link: "real", entries: []string{"config", "real"}},
		"a dangling link":           {link: "real", entries: []string{"config", "real"}},
		"a leftover temporary file": {existing: ".config.cloudkube/.config123", entries: []string{"config"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if c.existing != "" {
				require.NoError(t, os.MkdirAll(filepath.Dir(c.existing), 0o755))
				require.NoError(t, os.WriteFile(c.existing, []byte("old"), 0o644))
			}
			if c.link != "" {
				require.NoError(t, os.Symlink(c.link, "config"))
			}

			require.NoError(t, Replace(t.Context(), "config", newContent))

			data, err := os.ReadFile("config")
			require.NoError(t, err)
			require.Equal(t, "new", string(data))
			info, err := os.Stat("config")
			require.NoError(t, err)
			require.Equal(t, os.FileMode(0o600), info.Mode())
			link, _ := os.Readlink("config")
			require.Equal(t, c.link, link)
			entries, err := filepath.Glob("*")
			require.NoError(t, err)
			require.Equal(t, c.entries, entries)
		})
	}
}

func TestReplaceStopsWaitingForTheLockWhenTheContextEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	require.NoError(t, Replace(t.Context(), path, func() ([]byte, error) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		require.ErrorIs(t, Replace(ctx, path, newContent), context.DeadlineExceeded)
		require.NoFileExists(t, path)
		return newContent()
	}))
}
