package gke

import (
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const exclusions = "maintenancePolicy.window.maintenanceExclusions"

// windowKinds returns the recurring windows that are set; exclusions do not count.
func windowKinds(window object) []string {
	kinds := []string{"dailyMaintenanceWindow", "recurringWindow", "recurringMaintenanceWindow"}
	return slices.DeleteFunc(kinds, func(kind string) bool { return !doc.Has(window, kind) })
}

func normaliseWindow(window object) error {
	if kinds := windowKinds(window); len(kinds) > 1 {
		return gapi.Invalid("Only one of %s may be set.", strings.Join(kinds, " and "))
	}
	if daily := doc.Child(window, "dailyMaintenanceWindow"); daily != nil {
		start, err := time.Parse("15:04", doc.String(daily, "startTime"))
		if err != nil {
			return gapi.Invalid("daily_maintenance_window.start_time %q must have the form HH:MM.", doc.String(daily, "startTime"))
		}
		daily["startTime"], daily["duration"] = start.Format("15:04"), "PT4H0M0S"
	}
	periods := []any{doc.Get(window, "recurringWindow.window")}
	for _, exclusion := range doc.Child(window, "maintenanceExclusions") {
		periods = append(periods, exclusion)
	}
	for _, period := range periods {
		start, _ := time.Parse(time.RFC3339, doc.String(asObject(period), "startTime"))
		end, _ := time.Parse(time.RFC3339, doc.String(asObject(period), "endTime"))
		if !end.IsZero() && !end.After(start) {
			return gapi.Invalid("The end time of a maintenance window or exclusion must be after its start time.")
		}
	}
	return nil
}

func untilEndOfSupport(exclusion any) bool {
	return doc.String(asObject(exclusion), "maintenanceExclusionOptions.endTimeBehavior") == "UNTIL_END_OF_SUPPORT"
}

// supportEnd is a made-up date for a minor version, far enough off to stay in the future.
func supportEnd(version string, extended bool) time.Time {
	months := 4 * (minorOf(version) - 30)
	if extended {
		months += 10
	}
	return time.Date(2040, time.January, 1, 0, 0, 0, 0, time.UTC).AddDate(0, months, 0)
}

func (c *cluster) endOfSupport() string {
	return supportEnd(c.masterVersion(), c.channel().name == "EXTENDED").Format(time.RFC3339)
}

// normaliseMaintenance checks a new policy. An exclusion that already ran until the end
// of support may come with an end time, since clients send it back, but that time is lost.
func (c *cluster) normaliseMaintenance(before object) error {
	for name, exclusion := range doc.Child(c.doc, exclusions) {
		end := doc.String(asObject(exclusion), "endTime")
		if untilEndOfSupport(exclusion) && !untilEndOfSupport(before[name]) && end != "" && end != c.endOfSupport() {
			return gapi.Invalid("A maintenance exclusion cannot have both end_time and end_time_behavior.")
		}
	}
	c.fillExclusionEnds()
	return normaliseWindow(doc.Child(c.doc, "maintenancePolicy.window"))
}

// fillExclusionEnds writes the times that GKE works out, for the cluster and its pools.
func (c *cluster) fillExclusionEnds() {
	for _, exclusion := range doc.Child(c.doc, exclusions) {
		if untilEndOfSupport(exclusion) {
			asObject(exclusion)["endTime"] = c.endOfSupport()
		}
	}
	for _, pool := range c.pools() {
		if exclusion := doc.Child(pool, "maintenancePolicy.exclusionUntilEndOfSupport"); doc.Bool(exclusion, "enabled") {
			doc.Default(exclusion, object{"startTime": c.now.UTC().Format(time.RFC3339)})
			exclusion["endTime"] = c.endOfSupport()
		}
	}
}
