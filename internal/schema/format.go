package schema

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/semver"
)

// A format defines how a task may write a string, and when two strings are equal.
type format struct {
	read func(given any) (string, error)
	// canonical gives equal values the same text. Where equal is set too, unequal values can also share a text.
	canonical func(string) string
	equal     func(desired, observed string) bool
}

var formats = map[string]format{
	"any_case":       {canonical: strings.ToLower},
	"upper":          {read: trimmed(upper), canonical: strings.ToLower},
	"lower":          {read: trimmed(lower), canonical: strings.ToLower},
	"trimmed":        {read: trimmed(func(s string) (string, error) { return s, nil })},
	"words":          {canonical: func(s string) string { return strings.Join(strings.Fields(s), " ") }},
	"path":           {}, // a local file; package options expands it
	"link":           {read: readLink, canonical: path.Base, equal: sameLink},
	"link_path":      {read: readLinkPath, canonical: path.Base, equal: sameLink},
	"link_name":      {read: readLinkName, canonical: path.Base, equal: sameLink},
	"base64":         {read: trimmed(readBase64)},
	"cidr":           {read: trimmed(readCIDR), canonical: parsed(parseNetwork)},
	"cidr_or_len":    {read: trimmed(readCIDROrLength), equal: sameCIDR},
	"ip":             {read: trimmed(readIP), canonical: parsed(readIP)},
	"network":        {read: trimmed(readNetwork), canonical: parsed(parseNetwork)},
	"address_range":  {read: trimmed(readAddressRange), canonical: parsed(parseAddressRange)},
	"ip_or_network":  {read: trimmed(orAddress(readNetwork)), canonical: parsed(parseNetwork)},
	"ip_or_cidr":     {read: trimmed(orAddress(readCIDR)), canonical: parsed(parseNetwork)},
	"comma_set":      {read: readCommaSet, canonical: canonicalCommaSet},
	"zoned_time":     {read: readZonedTime, canonical: func(s string) string { return parsed(parseInstant)(withZone(s)) }},
	"decimal":        {read: readDecimal, canonical: parsed(parseDecimal)},
	"proxy_url":      {read: trimmed(readProxyURL)},
	"version":        {read: readVersion, equal: func(desired, observed string) bool { return semver.AtLeast(observed, desired) }},
	"time_of_day":    {read: readTimeOfDay, canonical: parsed(parseTimeOfDay)},
	"offset_time":    {read: readOffsetTime, canonical: parsed(resolveOffset)},
	"timestamp":      {read: trimmed(readTimestamp), canonical: parsed(parseInstant)},
	"duration":       {read: readDuration, canonical: parsed(parseDuration)},
	"go_duration":    {canonical: parsed(parseDuration)},
	"recurrence":     {read: trimmed(upper), canonical: canonicalRecurrence},
	"oauth_scope":    {read: trimmed(readScope)},
	"annotation_key": {read: readAnnotationKey},
	"gcp_label_key": {read: validated(isLabelKey,
		"a label's key starts with a lower-case letter and has at most 63 lower-case letters, digits, _ or -")},
	"gcp_label_value": {read: validated(isLabelValue, "a label's value has at most 63 lower-case letters, digits, _ or -")},
}

func upper(s string) (string, error) { return strings.ToUpper(s), nil }
func lower(s string) (string, error) { return strings.ToLower(s), nil }

func trimmed(read func(string) (string, error)) func(any) (string, error) {
	return func(given any) (string, error) {
		source, err := asText(given)
		if err != nil {
			return "", err
		}
		return read(strings.TrimSpace(source))
	}
}

// parsed makes a value canonical by what parse makes of it.
func parsed[T any](parse func(string) (T, error)) func(string) string {
	return func(source string) string {
		if value, err := parse(source); err == nil {
			return fmt.Sprint(value)
		}
		return source
	}
}

// readCommaSet reads a set that the API takes as one text, and a task may give as a list.
func readCommaSet(given any) (string, error) {
	if entries, isList := given.([]any); isList {
		return strings.Join(jsondoc.Strings(entries), ","), nil
	}
	return asText(given)
}

func canonicalCommaSet(source string) string {
	entries := strings.Split(strings.ToLower(strings.ReplaceAll(source, " ", "")), ",")
	return strings.Join(slices.Sorted(slices.Values(entries)), ",")
}

func parseDecimal(source string) (float64, error) { return strconv.ParseFloat(source, 64) }

// readDecimal reads a number that the API takes as text.
func readDecimal(given any) (string, error) {
	value, err := parseDecimal(strings.TrimSpace(jsondoc.Text(given)))
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return "", fmt.Errorf("needs a number, not %s", describe(given))
	}
	return strconv.FormatFloat(value, 'f', -1, 64), nil
}

func validated(valid func(string) bool, rule string) func(any) (string, error) {
	return func(given any) (string, error) {
		source, err := asText(given)
		if err == nil && !valid(source) {
			err = notAllowed(source, rule)
		}
		return source, err
	}
}

func notAllowed(source, rule string) error {
	return fmt.Errorf("%s is not allowed: %s", quote(source), rule)
}

// Labels are not checked with patterns, because compiling their Unicode classes is slow.
func isLabelKey(key string) bool {
	return strings.IndexFunc(key, isLabelLetter) == 0 && isLabelValue(key)
}

func isLabelValue(value string) bool {
	invalid := func(c rune) bool { return !isLabelLetter(c) && !unicode.IsNumber(c) && c != '_' && c != '-' }
	return utf8.RuneCountInString(value) <= 63 && !strings.ContainsFunc(value, invalid)
}

func isLabelLetter(c rune) bool { return unicode.In(c, unicode.Ll, unicode.Lo) }

func readBase64(source string) (string, error) {
	if _, err := base64.StdEncoding.DecodeString(source); err != nil {
		return "", errors.New("needs Base64; the filter b64encode makes it")
	}
	return source, nil
}

func readAnnotationKey(given any) (string, error) {
	const dnsName = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	name := jsondoc.Text(given)
	if prefix, rest, found := strings.Cut(name, "/"); found {
		if name = rest; len(prefix) > 253 || !regexp.MustCompile(dnsName).MatchString(prefix) {
			return "", notAllowed(prefix, "what comes before the / of an annotation's key is a DNS name in lower case, of at most 253 characters")
		}
	}
	if len(name) > 63 || !regexp.MustCompile(`^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$`).MatchString(name) {
		return "", notAllowed(name, "an annotation's name has at most 63 letters, digits, -, _ or ., and starts and ends with a letter or a digit")
	}
	return jsondoc.Text(given), nil
}

func readVersion(given any) (string, error) {
	if _, isNumber := given.(json.Number); isNumber {
		return "", errors.New(`a version must be text; quote it, as in "1.30", because YAML reads 1.30 as 1.3`)
	}
	source, err := asText(given)
	if err != nil {
		return "", err
	}
	source = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(source)), "v")
	if !semver.IsAlias(source) && !semver.Valid(source) {
		return "", fmt.Errorf(`needs a version such as "1.33" or "1.33.2", not %s`, describe(given))
	}
	return source, nil
}
