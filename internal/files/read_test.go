package files

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestExpandPath(t *testing.T) {
	getenv := func(name string) string { return map[string]string{"HOME": "/home/me", "DIR": "keys"}[name] }
	for given, expected := range map[string]string{
		"~/a": "/home/me/a", "~": "/home/me", "$HOME/${DIR}/a": "/home/me/keys/a", "a/~/b": "a/~/b", "/a$UNSET": "/a$UNSET", "~nobody-here/a": "~nobody-here/a",
	} {
		require.Equal(t, expected, ExpandPath(given, getenv))
	}
}

func TestReadTextReturnsUTF8(t *testing.T) {
	for name, stored := range map[string]string{
		"UTF-8":                        "a: é",
		"UTF-8 with a byte order mark": "\xef\xbb\xbfa: é",
		"UTF-16, little-endian":        "\xff\xfea\x00:\x00 \x00\xe9\x00",
		"UTF-16, big-endian":           "\xfe\xff\x00a\x00:\x00 \x00\xe9",
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			require.NoError(t, os.WriteFile(path, []byte(stored), 0o600))
			text, err := ReadText(path)
			require.NoError(t, err)
			require.Equal(t, "a: é", string(text))
		})
	}
}
