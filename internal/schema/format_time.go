package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/jsondoc"
)

func readTimeOfDay(given any) (string, error) {
	const minutesADay = 24 * 60
	if n, isNumber := given.(json.Number); isNumber {
		// YAML reads a bare 12:00 as 720, in base 60. No time of day gives a number below 60.
		if minutes, err := n.Int64(); err == nil && minutes >= 60 && minutes < minutesADay {
			return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60), nil
		}
	}
	at, err := parseTimeOfDay(jsondoc.Text(given))
	if err != nil {
		return "", fmt.Errorf(`needs a time of day in UTC such as "03:00", not %s`, describe(given))
	}
	return at.Format("15:04"), nil
}

func parseTimeOfDay(source string) (time.Time, error) {
	return time.Parse("15:04", strings.TrimSpace(source))
}

// readOffsetTime is readTimeOfDay for a time that may end in an offset.
func readOffsetTime(given any) (string, error) {
	if resolved, err := resolveOffset(jsondoc.Text(given)); err == nil {
		return resolved, nil
	}
	return readTimeOfDay(given)
}

// resolveOffset adds the offset to the time, as Compute Engine does: 13:00-5 is 08:00. ISO 8601 would subtract it.
func resolveOffset(source string) (string, error) {
	clock, shift := strings.TrimSuffix(strings.TrimSpace(source), "Z"), "+0"
	if i := strings.IndexAny(clock, "+-"); i >= 0 {
		clock, shift = clock[:i], clock[i:]
	}
	at, clockErr := parseTimeOfDay(clock)
	offset, offsetErr := time.Parse("15", shift[1:])
	if offsetErr != nil {
		offset, offsetErr = parseTimeOfDay(shift[1:])
	}
	by := time.Duration(offset.Hour())*time.Hour + time.Duration(offset.Minute())*time.Minute
	if shift[0] == '-' {
		by = -by
	}
	return at.Add(by).Format("15:04"), cmp.Or(clockErr, offsetErr)
}

// readTimestamp keeps the offset, because a recurrence's weekdays may depend on it.
// As in YAML, a time without an offset is in UTC.
func readTimestamp(source string) (string, error) {
	normal := strings.Replace(strings.ToUpper(source), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if at, err := time.Parse(layout, normal); err == nil {
			return at.Format(time.RFC3339Nano), nil
		}
	}
	return "", fmt.Errorf("needs a time such as 2030-01-31T04:00:00Z, not %s", quote(source))
}

func parseInstant(source string) (time.Time, error) {
	at, err := time.Parse(time.RFC3339, source)
	return at.UTC(), err
}

// readDuration gives seconds in the form that Google's APIs take: 90s.
func readDuration(given any) (string, error) {
	source := strings.TrimSpace(jsondoc.Text(given))
	length, err := time.ParseDuration(source)
	if err != nil {
		length, err = time.ParseDuration(source + "s")
	}
	if err != nil || length < 0 {
		return "", fmt.Errorf("needs seconds or a duration such as 90s or 1h30m, not %s", describe(given))
	}
	// Use integers, because a float turns 1.82 into 1.8199999999999998.
	seconds := fmt.Sprintf("%d.%09d", length/time.Second, length%time.Second)
	return strings.TrimSuffix(strings.TrimRight(seconds, "0"), ".") + "s", nil
}

func parseDuration(source string) (time.Duration, error) {
	return time.ParseDuration(cmp.Or(source, "0s"))
}

func canonicalRecurrence(rule string) string {
	parts := strings.Split(strings.TrimPrefix(strings.ToUpper(rule), "RRULE:"), ";")
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "INTERVAL=1" })
	for i, part := range parts {
		name, list, _ := strings.Cut(part, "=")
		parts[i] = name + "=" + strings.Join(slices.Sorted(strings.SplitSeq(list, ",")), ",")
	}
	slices.Sort(parts)
	if slices.Equal(parts, []string{"BYDAY=FR,MO,SA,SU,TH,TU,WE", "FREQ=WEEKLY"}) {
		return "FREQ=DAILY"
	}
	return strings.Join(parts, ";")
}

// readZonedTime reads a time of day that the API takes as 15:04:05Z. Other forms, such as a timestamp, are sent as they are.
func readZonedTime(given any) (string, error) {
	const hour, day = 60 * 60, 24 * 60 * 60
	if _, isNumber := given.(json.Number); !isNumber {
		source, err := asText(given)
		return withZone(strings.TrimSpace(source)), err
	}
	// YAML reads a bare 13:00:00 as 46800, in base 60.
	if seconds := jsondoc.Number(given); seconds >= hour && seconds < day {
		return withZone(time.Unix(int64(seconds), 0).UTC().Format(time.TimeOnly)), nil
	}
	at, err := readTimeOfDay(given)
	return withZone(at), err
}

// withZone completes a bare time of day as one in UTC.
func withZone(source string) string {
	for _, layout := range []string{time.TimeOnly, "15:04"} {
		if at, err := time.Parse(layout, source); err == nil {
			return at.Format(time.TimeOnly) + "Z"
		}
	}
	return source
}
