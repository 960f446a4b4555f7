package gke

import (
	"maps"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
)

const (
	windowPath     = "maintenancePolicy.window."
	exclusionsPath = windowPath + "maintenanceExclusions"
)

// windowKeys maps each kind of maintenance window to the member that a task leaves empty to remove the window.
var windowKeys = map[string]string{
	"dailyMaintenanceWindow":     "startTime",
	"recurringWindow":            "recurrence",
	"recurringMaintenanceWindow": "recurrence",
}

// resolveBlankWindows handles a window that the task wants removed. If the cluster has one, only the empty member is compared; if not, nothing is.
func resolveBlankWindows(desired, live jsondoc.Object) {
	for kind, key := range windowKeys {
		if jsondoc.Get(desired, windowPath+kind+"."+key) != "" {
			continue
		}
		jsondoc.Remove(desired, windowPath+kind)
		if jsondoc.Get(live, windowPath+kind) != nil {
			jsondoc.Put(desired, windowPath+kind+"."+key, "")
		}
	}
}

// dropBlankWindows leaves a window that is to be removed out of the call, because GKE refuses an empty one.
func dropBlankWindows(body jsondoc.Object) {
	for kind, key := range windowKeys {
		if jsondoc.Get(body, windowPath+kind+"."+key) == "" {
			jsondoc.Remove(body, windowPath+kind)
		}
	}
}

func endsTooSoon(period any) bool {
	end := jsondoc.Time(jsondoc.Get(period, "endTime"))
	return !end.IsZero() && !end.After(jsondoc.Time(jsondoc.Get(period, "startTime")))
}

func checkMaintenance(t *transition) {
	const recurring = windowPath + "recurringWindow"
	if period := jsondoc.Get(t.after, recurring+".window"); t.touches(recurring) && !jsondoc.IsZero(jsondoc.Get(t.after, recurring+".recurrence")) &&
		jsondoc.IsZero(period) || t.touches(recurring+".window") && endsTooSoon(period) {
		t.refuse(recurring+".window", "needs an end_time after its start_time")
	}
	if !t.touches(exclusionsPath) {
		return
	}
	exclusions := jsondoc.GetAs[jsondoc.Object](t.after, exclusionsPath)
	for _, name := range slices.Sorted(maps.Keys(exclusions)) {
		if entry := exclusions[name]; endsTooSoon(entry) || jsondoc.Get(entry, "endTime") == nil && !untilEndOfSupport(entry) {
			t.refuse(exclusionsPath, "%q needs an end_time after its start_time, or the end_time_behavior UNTIL_END_OF_SUPPORT", name)
		}
	}
}
