package schema

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/semver"
)

// A format gives text a meaning: how a task may write it, and when two texts are equal.
type format struct {
	read  func(given any) (string, error)
	equal func(want, have string) bool
}

var formats = map[string]format{
	"any_case":       {equal: strings.EqualFold},
	"upper":          {read: trimmed(upper), equal: strings.EqualFold},
	"lower":          {read: trimmed(lower), equal: strings.EqualFold},
	"trimmed":        {read: trimmed(func(s string) (string, error) { return s, nil })},
	"path":           {}, // a local file; the module runtime expands it
	"link":           {read: readLink, equal: sameLink},
	"link_path":      {read: readLinkPath, equal: sameLink},
	"link_name":      {read: readLinkName, equal: sameLink},
	"base64":         {read: trimmed(readBase64)},
	"cidr":           {read: trimmed(readCIDR), equal: sameCIDR},
	"cidr_or_len":    {read: trimmed(readCIDROrLength), equal: sameCIDR},
	"ip":             {read: trimmed(readIP), equal: afterReading(trimmed(readIP))},
	"network":        {read: trimmed(readNetwork), equal: sameNetwork},
	"address_range":  {read: trimmed(readAddressRange), equal: sameAddressRange},
	"proxy_url":      {read: trimmed(readProxyURL)},
	"version":        {read: readVersion, equal: func(want, have string) bool { return semver.AtLeast(have, want) }},
	"time_of_day":    {read: readTimeOfDay, equal: afterReading(readTimeOfDay)},
	"timestamp":      {read: trimmed(readTimestamp), equal: sameInstant},
	"duration":       {read: readDuration, equal: sameDuration},
	"go_duration":    {equal: sameDuration},
	"recurrence":     {read: trimmed(upper), equal: sameRecurrence},
	"oauth_scope":    {read: trimmed(readScope)},
	"annotation_key": {read: readAnnotationKey},
	"gcp_label_key": {read: checked(isLabelKey, 63,
		"a label's key starts with a lower-case letter and has at most 63 lower-case letters, digits, _ or -")},
	"gcp_label_value": {read: checked(isLabelValue, 63,
		"a label's value has at most 63 lower-case letters, digits, _ or -")},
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

func afterReading(read func(any) (string, error)) func(want, have string) bool {
	return func(want, have string) bool {
		canonical, err := read(have)
		return err == nil && canonical == want
	}
}

func matching(pattern string, maxLength int, rule string) func(any) (string, error) {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return checked(func(s string) bool { return compiled().MatchString(s) }, maxLength, rule)
}

func checked(allows func(string) bool, maxLength int, rule string) func(any) (string, error) {
	return func(given any) (string, error) {
		source, err := asText(given)
		if err == nil && (len([]rune(source)) > maxLength || !allows(source)) {
			err = fmt.Errorf("%s is not allowed: %s", quote(source), rule)
		}
		return source, err
	}
}

// Labels are not checked with patterns, because compiling their Unicode classes is slow.
func isLabelKey(key string) bool {
	return strings.IndexFunc(key, isLabelLetter) == 0 && isLabelValue(key)
}

func isLabelValue(value string) bool {
	return !strings.ContainsFunc(value, func(c rune) bool { return !isLabelLetter(c) && !unicode.IsNumber(c) && c != '_' && c != '-' })
}

func isLabelLetter(c rune) bool { return unicode.In(c, unicode.Ll, unicode.Lo) }

func readBase64(source string) (string, error) {
	if _, err := base64.StdEncoding.DecodeString(source); err != nil {
		return "", errors.New("needs Base64; the filter b64encode makes it")
	}
	return source, nil
}

var (
	annotationPrefix = matching(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`, 253,
		"what comes before the / of an annotation's key is a DNS name in lower case, of at most 253 characters")
	annotationName = matching(`^[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?$`, 63,
		"an annotation's name has at most 63 letters, digits, -, _ or ., and starts and ends with a letter or a digit")
)

func readAnnotationKey(given any) (string, error) {
	name := jsondoc.Text(given)
	if prefix, rest, found := strings.Cut(name, "/"); found {
		if _, err := annotationPrefix(prefix); err != nil {
			return "", err
		}
		name = rest
	}
	_, err := annotationName(name)
	return jsondoc.Text(given), err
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
		return "", fmt.Errorf(`needs a version such as "1.33" or "1.33.2", not %s`, shown(given))
	}
	return source, nil
}
