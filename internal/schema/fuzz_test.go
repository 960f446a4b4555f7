package schema

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/semver"
)

// FuzzFormats checks that reading an accepted value again does not change it.
func FuzzFormats(f *testing.F) {
	for _, seed := range []string{
		"1.30.2-gke.100", "10.0.0.0/8", "/20", "fd00::1-fd00::9", "3:00", "2030-01-01 04:00:00", "1h30m", "FREQ=DAILY", "a.b/c",
		"https://www.googleapis.com/compute/v1/projects/p/global/networks/n", "storage-ro", "http://proxy:3128", "eA==",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for name := range formats {
			text := &Field{Kind: String, Rule: Rule{Format: name}}
			first, err := text.scalar(source)
			if err != nil {
				continue
			}
			second, err := text.scalar(first)
			require.NoError(t, err, name)
			require.Equal(t, first, second, name)
			text.sameScalar(first, source)
		}
		LinkParts(source)
		require.Equal(t, -semver.Compare(source, "1.30"), semver.Compare("1.30", source))
	})
}
