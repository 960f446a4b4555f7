package released

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// facts is a set of lines of the form "subject: property", or "subject: property value".
type facts map[string]bool

func (f facts) add(subject, format string, values ...any) {
	f[subject+": "+fmt.Sprintf(format, values...)] = true
}

func (f facts) String() string { return strings.Join(slices.Sorted(maps.Keys(f)), "\n") + "\n" }

func parseFacts(text string) facts {
	f := facts{}
	for line := range strings.Lines(text) {
		f[strings.TrimSpace(line)] = true
	}
	return f
}

func split(fact string) (subject, property string) {
	subject, rest, _ := strings.Cut(fact, ": ")
	property, _, _ = strings.Cut(rest, " ")
	return subject, property
}

// parent gives "module m option a" for "module m option a.b", and "module m" for that.
func parent(subject string) string {
	owner, path, _ := strings.Cut(subject, " option ")
	if i := strings.LastIndex(path, "."); i >= 0 {
		return owner + " option " + path[:i]
	}
	return owner
}

// breaks lists what could fail a user of the release: facts that went, and new ones that narrow what it had.
func breaks(released, current facts) []string {
	var found []string
	had := map[string]map[string]bool{}
	for fact := range released {
		subject, property := split(fact)
		if had[subject] == nil {
			had[subject] = map[string]bool{}
		}
		had[subject][property] = true
		if !current[fact] && property != "required" {
			found = append(found, "gone or changed: "+fact)
		}
	}
	for fact := range current {
		subject, property := split(fact)
		narrows := false
		switch property {
		case "required":
			// Nobody gives a new block yet, so its members may be required.
			narrows = had[parent(subject)] != nil
		case "default", "choice", "elements":
			narrows = had[subject] != nil
		}
		if narrows && !had[subject][property] {
			found = append(found, "newly imposed: "+fact)
		}
	}
	slices.Sort(found)
	return found
}

// requireKept holds the current facts to that file of every release.
func requireKept(t *testing.T, name string, current facts) {
	t.Helper()
	record(t, name, current.String)
	eachRelease(t, name, func(t *testing.T, pinned string) {
		t.Helper()
		released := parseFacts(pinned)
		require.NotEmpty(t, released)
		if found := breaks(released, current); found != nil {
			t.Errorf("this breaks users of the release:\n%s", strings.Join(found, "\n"))
		}
	})
}
