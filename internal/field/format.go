package field

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"sync"
)

// A format gives text a meaning: how a task may write it, and when two texts are equal.
type format struct {
	read  func(given any) (string, error)
	equal func(want, have string) bool
}

var formats = map[string]format{
	"any_case":    {equal: strings.EqualFold},
	"upper":       {read: trimmed(upper), equal: strings.EqualFold},
	"lower":       {read: trimmed(lower), equal: strings.EqualFold},
	"trimmed":     {read: trimmed(func(s string) (string, error) { return s, nil })},
	"path":        {}, // a local file; the module runtime expands it
	"link":        {read: readLink, equal: sameLink},
	"link_path":   {read: readLinkPath, equal: sameLink},
	"link_name":   {read: readLinkName, equal: sameLink},
	"base64":      {read: trimmed(readBase64)},
	"cidr":        {read: trimmed(readCIDR), equal: sameCIDR},
	"cidr_or_len": {read: trimmed(readCIDROrLength), equal: sameCIDR},
	"version":     {read: readVersion, equal: func(want, have string) bool { return AtLeast(have, want) }},
	"time_of_day": {read: readTimeOfDay, equal: afterReading(readTimeOfDay)},
	"timestamp":   {read: trimmed(readTimestamp), equal: sameInstant},
	"duration":    {read: readDuration, equal: sameDuration},
	"go_duration": {equal: sameDuration},
	"recurrence":  {read: trimmed(upper), equal: sameRecurrence},
	"oauth_scope": {read: trimmed(readScope)},
	"gcp_label_key": {read: matching(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]*$`, 63,
		"a label's key starts with a lower-case letter and has at most 63 lower-case letters, digits, _ or -")},
	"gcp_label_value": {read: matching(`^[\p{Ll}\p{Lo}\p{N}_-]*$`, 63,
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
	return func(given any) (string, error) {
		source, err := asText(given)
		if err == nil && (len([]rune(source)) > maxLength || !compiled().MatchString(source)) {
			err = fmt.Errorf("%s is not allowed: %s", quote(source), rule)
		}
		return source, err
	}
}

func readBase64(source string) (string, error) {
	if _, err := base64.StdEncoding.DecodeString(source); err != nil {
		return "", errors.New("needs Base64; the filter b64encode makes it")
	}
	return source, nil
}

func readCIDR(source string) (string, error) {
	prefix, err := netip.ParsePrefix(source)
	if err != nil {
		return "", fmt.Errorf("needs a range such as 192.0.2.0/24, not %s", quote(source))
	}
	if prefix != prefix.Masked() {
		return "", fmt.Errorf("%s has host bits set; write %s for the range or %s/%d for the one address",
			source, prefix.Masked(), prefix.Addr(), prefix.Addr().BitLen())
	}
	return prefix.String(), nil
}

func readCIDROrLength(source string) (string, error) {
	if !strings.HasPrefix(source, "/") {
		return readCIDR(source)
	}
	if _, err := netip.ParsePrefix("0.0.0.0" + source); err != nil {
		return "", errors.New("needs a range such as 10.96.0.0/14, or a size from /0 to /32")
	}
	return source, nil
}

func sameCIDR(want, have string) bool {
	if strings.HasPrefix(want, "/") {
		return strings.HasSuffix(have, want)
	}
	prefix, err := netip.ParsePrefix(have)
	return err == nil && prefix.Masked().String() == want
}
