package alibaba

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzProfiles requires that no error repeats what the file holds.
func FuzzProfiles(f *testing.F) {
	f.Add(`{"profiles": [{"name": "a", "access_key_secret": "`, `"}]}`)
	f.Add("[default]\naccess_key_secret = ", "\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		if _, err := parseProfiles([]byte(before + "MARKER" + after)); err != nil {
			require.NotContains(t, err.Error(), "MARKER")
		}
	})
}
