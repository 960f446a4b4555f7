package compute

import (
	"fmt"
	"regexp"
	"strconv"

	"cloudkube/clusters/tests/emulator/doc"
)

const windowStart = "maintenanceWindow.startTime"

var startPattern = regexp.MustCompile(`^([01]?\d|2[0-3]):([0-5]\d)(?:([+-])(\d\d?)(?::([0-5]\d))?)?$`)

// slot returns the UTC start of a group's window, or "" if it has no valid one.
// An offset is added, as in Google's example.
func slot(group object) string {
	parts := startPattern.FindStringSubmatch(doc.String(group, windowStart))
	if parts == nil {
		return ""
	}
	minutes := func(hour, minute string) int {
		h, _ := strconv.Atoi(hour) // None is 0.
		m, _ := strconv.Atoi(minute)
		return 60*h + m
	}
	const day, length = 24 * 60, 4 * 60
	start := minutes(parts[1], parts[2]) + minutes(parts[3]+parts[4], parts[3]+parts[5])
	if start%length != 0 {
		return ""
	}
	return fmt.Sprintf("%02d:00", (start%day+day)%day/60)
}

// resolveWindow checks a window and gives it the server's form.
func (s *Service) resolveWindow(group object) error {
	if !doc.Has(group, "maintenanceWindow") {
		return nil
	}
	start := slot(group)
	if start == "" {
		return invalid("resource."+windowStart, doc.String(group, windowStart), "Must be one of 00:00, 04:00, 08:00, 12:00, 16:00 and 20:00.")
	}
	if !s.EchoWindowOffsets {
		doc.Set(group, windowStart, start)
	}
	doc.Set(group, "maintenanceWindow.maintenanceDuration", object{"seconds": "14400", "nanos": 0})
	return nil
}
