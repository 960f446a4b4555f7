package gke

import "cloudkube/clusters/internal/jsondoc"

const windowPath = "maintenancePolicy.window."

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
