package ack

import (
	"fmt"
	"slices"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// mergeDisks completes each of a task's data disks from the live one that it stands for, because ACK takes an entry whole.
func mergeDisks(disk *schema.Field, desired, live []jsondoc.Object) []any {
	merged := make([]any, len(desired))
	for i, base := range pairDisks(disk, desired, live) {
		entry := jsondoc.AsObject(schema.Differ{}.Merge(disk, desired[i], base))
		dropAutomatic(disk, entry)
		// The old settings that the new ones rule out stay behind.
		if entry["category"] != nil && entry["category"] != essd {
			delete(entry, "performance_level")
		}
		if entry["category"] != base["category"] && entry["category"] != autoPL {
			jsondoc.Remove(entry, "provisioned_iops", "bursting_enabled")
		}
		if entry["encrypted"] != "true" && base["encrypted"] == "true" && desired[i]["kms_key_id"] == nil {
			delete(entry, "kms_key_id")
		}
		merged[i] = entry
	}
	return merged
}

// pairDisks returns the live disk, or nil, for each desired one: by its name or mount point, else one that is as desired, else the next in order.
func pairDisks(disk *schema.Field, desired, live []jsondoc.Object) []jsondoc.Object {
	same := func(key string) func(a, b jsondoc.Object) bool {
		return func(a, b jsondoc.Object) bool { return !jsondoc.IsZero(a[key]) && a[key] == b[key] }
	}
	// With as many disks as before, one that merely fits elsewhere has not moved.
	fits := func(a, b jsondoc.Object) bool {
		return len(desired) != len(live) && len(schema.Differ{}.Diff(disk, a, b)) == 0
	}
	next := func(_, _ jsondoc.Object) bool { return true }

	paired, free := make([]jsondoc.Object, len(desired)), slices.Clone(live)
	for _, matches := range []func(a, b jsondoc.Object) bool{same("disk_name"), same("mount_target"), fits, next} {
		for i, entry := range desired {
			if at := slices.IndexFunc(free, func(other jsondoc.Object) bool { return matches(entry, other) }); paired[i] == nil && at >= 0 {
				paired[i] = free[at]
				free = slices.Delete(free, at, at+1)
			}
		}
	}
	return paired
}

// warnOfPlainDisks is for a pool with encrypted disks, where a disk that matches none of them is not encrypted unless the task says so.
func (p *pool) warnOfPlainDisks(disks []any, live jsondoc.Object) {
	before := jsondoc.Objects(jsondoc.Get(live, disksPath))
	for i, disk := range jsondoc.Objects(disks) {
		if disk["encrypted"] == nil && len(disks) > len(before) && jsondoc.Find(before, "encrypted", "true") != nil {
			p.warn(fmt.Sprintf("%s[%d] is taken for a new disk, and is not encrypted as others are; give encrypted on each disk", disksPath, i))
		}
	}
}
