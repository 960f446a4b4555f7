package gke

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// resolveExclusionSet makes the task's exclusions the whole wanted map: without those that are absent, and with the live ones that are not purged.
func (c *cluster) resolveExclusionSet(desired, live jsondoc.Object) error {
	wanted, given := jsondoc.Get(desired, exclusionsPath).(jsondoc.Object)
	if !given {
		return nil
	}
	field := Cluster.Fields().Find(exclusionsPath)
	others := lo.OmitByKeys(jsondoc.GetAs[jsondoc.Object](live, exclusionsPath), lo.Keys(wanted))
	listed := len(wanted)
	maps.DeleteFunc(wanted, func(_ string, entry any) bool { return jsondoc.Get(entry, "state") == "absent" })
	if len(wanted) < listed && len(others) > 0 && !c.keepsExclusions {
		return schema.OptionErrorf(field.OptionPath(), "removes single entries with state: absent, but would also purge %s; give purge_exclusions: false, or list those too",
			strings.Join(slices.Sorted(maps.Keys(others)), ", "))
	}
	for _, entry := range wanted {
		delete(jsondoc.AsObject(entry), "state")
	}
	for name, entry := range others {
		if c.keepsExclusions {
			wanted[name] = field.Elem.WritablePart(entry)
		}
	}
	return nil
}

func untilEndOfSupport(exclusion any) bool {
	return jsondoc.Get(exclusion, "maintenanceExclusionOptions.endTimeBehavior") == "UNTIL_END_OF_SUPPORT"
}

// withoutFilledEnds returns a live policy without the end times that GKE works out itself.
func withoutFilledEnds(policy any) any {
	policy = jsondoc.Clone(policy)
	for _, exclusion := range jsondoc.GetAs[jsondoc.Object](policy, "window.maintenanceExclusions") {
		if untilEndOfSupport(exclusion) {
			delete(jsondoc.AsObject(exclusion), "endTime")
		}
	}
	return policy
}

// resolveExclusions gives each exclusion one kind of end. An entry replaces the live one whole, but for a time that it cannot do without.
func (c *cluster) resolveExclusions(desired, live jsondoc.Object) {
	for name, entry := range jsondoc.GetAs[jsondoc.Object](desired, exclusionsPath) {
		exclusion, current := jsondoc.AsObject(entry), jsondoc.AsObject(jsondoc.GetAs[jsondoc.Object](live, exclusionsPath)[name])
		for _, key := range []string{"startTime", "endTime"} {
			// An end that GKE worked out is years away, and was never the user's choice.
			if jsondoc.IsZero(exclusion[key]) && current[key] != nil && (key == "startTime" || !untilEndOfSupport(current)) {
				exclusion[key] = current[key]
			}
		}
		if !untilEndOfSupport(exclusion) {
			continue
		}
		if !jsondoc.IsZero(exclusion["endTime"]) && !jsondoc.Time(exclusion["endTime"]).Equal(jsondoc.Time(current["endTime"])) {
			c.Warn(fmt.Sprintf("the maintenance exclusion %q lasts until the end of support, so its end_time is ignored", name))
		}
		delete(exclusion, "endTime")
	}
}
