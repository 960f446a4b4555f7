package options

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzProfiles requires that no error repeats what the file holds.
func FuzzProfiles(f *testing.F) {
	f.Add("version: 1\nprofiles:\n  a:\n    access_token: ", "\n")
	f.Add("profiles: {a: &x {b: [", "]}, c: *x}")
	f.Fuzz(func(t *testing.T, before, after string) {
		if _, err := parseProfiles([]byte(before + "MARKER" + after)); err != nil {
			require.NotContains(t, err.Error(), "MARKER")
		}
	})
}
