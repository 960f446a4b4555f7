package gke

import "cloudkube/clusters/internal/jsondoc"

const windowPath = "maintenancePolicy.window."

// windowKeys maps each kind of maintenance window to the member that a task leaves empty to be rid of it.
var windowKeys = map[string]string{
	"dailyMaintenanceWindow":     "startTime",
	"recurringWindow":            "recurrence",
	"recurringMaintenanceWindow": "recurrence",
}

// resolveBlankWindows reduces the wish for no window of a kind to its empty member, or to nothing if the cluster has none.
func resolveBlankWindows(want, live jsondoc.Object) {
	for kind, key := range windowKeys {
		if jsondoc.Get(want, windowPath+kind+"."+key) != "" {
			continue
		}
		jsondoc.Remove(want, windowPath+kind)
		if jsondoc.Get(live, windowPath+kind) != nil {
			jsondoc.Put(want, windowPath+kind+"."+key, "")
		}
	}
}

// dropBlankWindows takes such a window out of a call, as GKE refuses an empty one.
func dropBlankWindows(body jsondoc.Object) {
	for kind, key := range windowKeys {
		if jsondoc.Get(body, windowPath+kind+"."+key) == "" {
			jsondoc.Remove(body, windowPath+kind)
		}
	}
}
