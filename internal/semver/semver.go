// Package semver orders Kubernetes versions such as 1.33.2-gke.100, and picks one for a minimum such as 1.33.
package semver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/samber/lo"
)

// Aliases that the cloud resolves to a version.
const (
	Latest  = "latest"
	Default = "-"
)

// parse reads a vendor's build (1.33.2-gke.100) as a fourth number, not as a pre-release.
func parse(source string) *version.Version {
	if core, build, found := strings.Cut(source, "-"); found {
		_, number, _ := strings.Cut(build, ".")
		source = core + "." + number
	}
	parsed, _ := version.NewVersion(source)
	return parsed
}

// Compare orders versions by their numbers. One that cannot be read sorts first.
func Compare(a, b string) int {
	switch left, right := parse(a), parse(b); {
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
	return parse(minimum) != nil && Compare(running, minimum) >= 0
}

// Overshoots tells whether a running version is past one that names a patch, such as 1.33.2 or 1.33.2-gke.100.
func Overshoots(running, named string) bool {
	return strings.Count(named, ".") >= 2 && AtLeast(running, named) && !startsWith(running, named)
}

func startsWith(version, prefix string) bool {
	version = strings.TrimPrefix(version, "v")
	return strings.HasPrefix(version+".", prefix+".") || strings.HasPrefix(version, prefix+"-")
}

// MajorMinor returns a version's first two numbers, or zeros if it cannot be read.
func MajorMinor(source string) (major, minor int) {
	if parsed := parse(source); parsed != nil {
		return parsed.Segments()[0], parsed.Segments()[1]
	}
	return 0, 0
}

// Select picks a valid version of the same minor as minimum, or returns "". Among the versions that start with minimum
// it takes preferred, or else the newest. If there are none, it takes the oldest version above minimum.
func Select(valid []string, minimum, preferred string) string {
	newer := slices.DeleteFunc(SameMinor(valid, minimum), func(v string) bool { return !AtLeast(v, minimum) })
	matching := lo.Filter(newer, func(v string, _ int) bool {
		return startsWith(v, minimum)
	})
	switch {
	case slices.Contains(matching, preferred):
		return preferred
	case len(matching) > 0:
		return Newest(matching)
	case len(newer) > 0:
		return slices.MinFunc(newer, Compare)
	}
	return ""
}

// SameMinor returns the versions that share their first two numbers with like.
func SameMinor(versions []string, like string) []string {
	series := Series(like)
	return lo.Filter(versions, func(v string, _ int) bool { return Series(v) == series })
}

// Newest returns the highest version, or "" if there are none.
func Newest(versions []string) string {
	return lo.MaxBy(versions, func(a, b string) bool { return Compare(a, b) > 0 })
}

// IsAlias tells whether version is Latest or Default.
func IsAlias(version any) bool { return version == Latest || version == Default }

// Strands tells that a control plane's move to another minor version would leave nodes more than maxSkew minor versions behind.
func Strands(nodes, from, to string, maxSkew int) bool {
	minor := func(version string) int {
		_, minor := MajorMinor(version)
		return minor
	}
	return minor(to) > minor(from) && minor(to)-minor(nodes) > maxSkew
}

// Valid tells whether text is a version with at least two numbers.
func Valid(text string) bool { return parse(text) != nil && strings.Contains(text, ".") }

// Series returns a version's first two numbers, such as 1.33.
func Series(version string) string {
	major, minor := MajorMinor(version)
	return fmt.Sprintf("%d.%d", major, minor)
}
