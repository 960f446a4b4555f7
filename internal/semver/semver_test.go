package semver

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct {
		a, b     string
		expected int
	}{
		"equal":                      {"1.33.2-gke.100", "1.33.2-gke.100", 0},
		"a missing number is zero":   {"1.33", "1.33.0", 0},
		"numbers, not text":          {"1.9", "1.10", -1},
		"builds by number":           {"1.33.2-gke.99", "1.33.2-gke.100", -1},
		"a build is no pre-release":  {"1.33.2", "1.33.2-aliyun.1", -1},
		"the patch before the build": {"1.33.2-gke.900", "1.33.3-gke.1", -1},
		"unreadable sorts first":     {Latest, "1.0", -1},
		"two unreadable by text":     {"", Latest, -1},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, c.expected, Compare(c.a, c.b))
			require.Equal(t, -c.expected, Compare(c.b, c.a))
		})
	}
}

func TestAtLeast(t *testing.T) {
	for _, c := range []struct {
		running, minimum string
		expected         bool
	}{
		{"1.33.2-gke.100", "1.33", true},
		{"1.33.2-gke.100", "1.33.2-gke.100", true},
		{"1.34.0-gke.1", "1.33.9", true},
		{"1.33.2-gke.100", "1.33.2-gke.101", false},
		{"1.33.2-gke.100", "1.34", false},
		{"1.33.2-gke.100", Latest, false},
		{"1.33.2-gke.100", Default, false},
		{"", "1.33", false},
	} {
		require.Equal(t, c.expected, AtLeast(c.running, c.minimum), "%+v", c)
	}
}

func TestSelect(t *testing.T) {
	valid := []string{"1.34.1-gke.5", "1.33.10-gke.1", "1.33.4-gke.20", "1.33.4-gke.3", "1.33.1-gke.7"}
	for name, c := range map[string]struct{ minimum, preferred, expected string }{
		"the newest of a minor":          {"1.33", "", "1.33.10-gke.1"},
		"the newest of a patch":          {"1.33.4", "", "1.33.4-gke.20"},
		"an exact version":               {"1.33.4-gke.3", "", "1.33.4-gke.3"},
		"1.33.1 is no prefix of 1.33.10": {"1.33.1", "", "1.33.1-gke.7"},
		"the preferred one":              {"1.33", "1.33.4-gke.3", "1.33.4-gke.3"},
		"preferred, of another minor":    {"1.33", "1.34.1-gke.5", "1.33.10-gke.1"},
		"the oldest above a retired one": {"1.33.2", "", "1.33.4-gke.3"},
		"never the next minor":           {"1.33.11", "", ""},
		"a minor that is not offered":    {"1.32", "", ""},
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, c.expected, Select(valid, c.minimum, c.preferred)) })
	}
}

func TestSeries(t *testing.T) {
	for version, expected := range map[string]string{"1.33.2-gke.100": "1.33", "1.30": "1.30", "1.31.1-aliyun.1": "1.31", Latest: "0.0", "": "0.0"} {
		require.Equal(t, expected, Series(version), version)
	}
}
