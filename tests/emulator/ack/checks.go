package ack

import (
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

// unlimited is the largest integer that JSON carries exactly.
const unlimited = 1<<53 - 1

var passwordKinds = []*regexp.Regexp{
	regexp.MustCompile(`[A-Z]`), regexp.MustCompile(`[a-z]`), regexp.MustCompile(`\d`), regexp.MustCompile(`[^A-Za-z\d]`),
}

func refuse(code, format string, args ...any) error {
	return aliapi.Error(http.StatusBadRequest, code, format, args...)
}

func notFound(code, format string, args ...any) error {
	return aliapi.Error(http.StatusNotFound, code, format, args...)
}

func malformed(format string, args ...any) error {
	return refuse("InvalidParameter.Format", format, args...)
}

func missing(name string) error { return refuse("MissingParameter", "%s is required.", name) }

func clusterNotFound(id string) error {
	return notFound("ErrorClusterNotFound", "Cluster %s is not found.", id)
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func required(body object, paths ...string) error {
	for _, path := range paths {
		if value := doc.Get(body, path); value == nil || value == "" {
			return missing(path)
		}
	}
	return nil
}

// texts returns the text at a path, or each text of a list there.
func texts(body object, path string) []string {
	return without(append(doc.List[string](body, path), doc.String(body, path)), "")
}

// oneOf, like the checks below, lets an omitted field pass.
func oneOf(body object, path string, values ...string) error {
	if slices.ContainsFunc(texts(body, path), func(text string) bool { return !slices.Contains(values, text) }) {
		return aliapi.Invalid("%s must be one of %s.", path, strings.Join(values, ", "))
	}
	return nil
}

func between(body object, path string, low, high int) error {
	if n, ok := doc.Get(body, path).(float64); ok && (n < float64(low) || n > float64(high) || n != float64(int(n))) {
		return aliapi.Invalid("%s must be an integer from %d to %d.", path, low, high)
	}
	return nil
}

func atMost(body object, path string, limit int) error {
	if items, ok := doc.Get(body, path).([]any); ok && (len(items) == 0 || len(items) > limit) {
		return aliapi.Invalid("%s must have 1 to %d items.", path, limit)
	}
	return nil
}

func matches(body object, path string, form *regexp.Regexp) error {
	for _, text := range texts(body, path) {
		if !form.MatchString(text) {
			return malformed("%s has the malformed value %q.", path, text)
		}
	}
	return nil
}

func checkPassword(body object, path string) error {
	password, kinds := doc.String(body, path), 0
	for _, kind := range passwordKinds {
		if kind.MatchString(password) {
			kinds++
		}
	}
	if password != "" && (len(password) < 8 || len(password) > 30 || kinds < 3) {
		return aliapi.Invalid("%s must be 8 to 30 characters of three kinds: capitals, small letters, digits or others.", path)
	}
	return nil
}

func isCIDR(body object, path string) error {
	if _, err := netip.ParsePrefix(doc.String(body, path)); err != nil && doc.String(body, path) != "" {
		return aliapi.Invalid("%s must be a CIDR block.", path)
	}
	return nil
}

func disjoint(body object, pathA, pathB string) error {
	a, _ := netip.ParsePrefix(doc.String(body, pathA)) // An invalid range overlaps nothing.
	b, _ := netip.ParsePrefix(doc.String(body, pathB))
	if a.Overlaps(b) {
		return aliapi.Invalid("%s and %s must not overlap.", pathA, pathB)
	}
	return nil
}
