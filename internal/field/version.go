package field

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// Aliases that stand for a version which only the cloud can name.
const (
	LatestVersion  = "latest"
	DefaultVersion = "-"
)

func readVersion(given any) (string, error) {
	if _, isNumber := given.(json.Number); isNumber {
		return "", errors.New(`a version must be text; quote it, as in "1.30", because YAML reads 1.30 as 1.3`)
	}
	source, err := asText(given)
	if err != nil {
		return "", err
	}
	source = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(source)), "v")
	if source != LatestVersion && source != DefaultVersion && (parseVersion(source) == nil || !strings.Contains(source, ".")) {
		return "", fmt.Errorf(`needs a version such as "1.33" or "1.33.2", not %s`, shown(given))
	}
	return source, nil
}

// parseVersion reads a vendor's build (1.33.2-gke.100) as a fourth number, not as a pre-release.
func parseVersion(source string) *version.Version {
	if core, build, found := strings.Cut(source, "-"); found {
		_, number, _ := strings.Cut(build, ".")
		source = core + "." + number
	}
	parsed, _ := version.NewVersion(source)
	return parsed
}

// CompareVersions orders versions by their numbers. One that cannot be read sorts first.
func CompareVersions(a, b string) int {
	left, right := parseVersion(a), parseVersion(b)
	switch {
	case left != nil && right != nil:
		return left.Compare(right)
	case left != nil:
		return 1
	case right != nil:
		return -1
	}
	return strings.Compare(a, b)
}

// AtLeast tells whether a running version meets a minimum, which may be as short as 1.33.
func AtLeast(running, minimum string) bool {
	return parseVersion(minimum) != nil && CompareVersions(running, minimum) >= 0
}

// MinorVersion returns a version's first two numbers, or zeros if it cannot be read.
func MinorVersion(source string) (major, minor int) {
	if parsed := parseVersion(source); parsed != nil {
		return parsed.Segments()[0], parsed.Segments()[1]
	}
	return 0, 0
}

// Meeting picks the version for a minimum, never beyond its minor: preferred or else the newest
// of those that the minimum abbreviates, and failing that the oldest that is newer. It can return "".
func Meeting(valid []string, minimum, preferred string) string {
	newer := slices.DeleteFunc(SameMinor(valid, minimum), func(v string) bool { return !AtLeast(v, minimum) })
	abbreviated := slices.DeleteFunc(slices.Clone(newer), func(v string) bool {
		return v != minimum && !strings.HasPrefix(v, minimum+".") && !strings.HasPrefix(v, minimum+"-")
	})
	switch {
	case slices.Contains(abbreviated, preferred):
		return preferred
	case len(abbreviated) > 0:
		return Newest(abbreviated)
	case len(newer) > 0:
		return slices.MinFunc(newer, CompareVersions)
	}
	return ""
}

// SameMinor returns the versions that share their first two numbers with like.
func SameMinor(versions []string, like string) []string {
	wantMajor, wantMinor := MinorVersion(like)
	return slices.DeleteFunc(slices.Clone(versions), func(version string) bool {
		major, minor := MinorVersion(version)
		return major != wantMajor || minor != wantMinor
	})
}

// Newest returns "" for no versions.
func Newest(versions []string) string {
	if len(versions) == 0 {
		return ""
	}
	return slices.MaxFunc(versions, CompareVersions)
}

// IsVersionAlias tells whether only the cloud can say which version is meant.
func IsVersionAlias(version any) bool { return version == LatestVersion || version == DefaultVersion }
