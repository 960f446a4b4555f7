package files

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestExpandPath(t *testing.T) {
	getenv := func(name string) string { return map[string]string{"HOME": "/home/me", "DIR": "keys"}[name] }
	for given, wanted := range map[string]string{
		"~/a": "/home/me/a", "~": "/home/me", "$HOME/${DIR}/a": "/home/me/keys/a", "a/~/b": "a/~/b", "/a$UNSET": "/a$UNSET", "~nobody-here/a": "~nobody-here/a",
	} {
		require.Equal(t, wanted, ExpandPath(given, getenv))
	}
}
