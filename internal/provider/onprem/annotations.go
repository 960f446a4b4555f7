package onprem

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// The server and its users both set annotations under cluster.gke.io, and no prefix tells whose a key is. So a purge removes none.
const (
	sharedDomain    = "cluster.gke.io/"
	bareMetalPrefix = "baremetal." + sharedDomain
	previewPrefix   = "preview." + bareMetalPrefix
	preventDeletion = bareMetalPrefix + "prevent-deletion"
)

// serverAnnotations are the keys that the server is known to set.
var serverAnnotations = []string{
	"onprem." + sharedDomain + "user-cluster-resource-link", "onprem." + sharedDomain + "admin-cluster-resource-link",
	"alpha." + bareMetalPrefix + "cluster-metrics-webhook",
	bareMetalPrefix + "operation", bareMetalPrefix + "operation-id", bareMetalPrefix + "start-time",
	bareMetalPrefix + "install-version", bareMetalPrefix + "upgrade-from-version", bareMetalPrefix + "version", bareMetalPrefix + "gke-version",
	previewPrefix + "incremental-network-preflight-checks",
}

func annotationsOf(document jsondoc.Object) jsondoc.Object {
	return jsondoc.AsObject(document["annotations"])
}

func isPreviewFeature(key string) bool {
	return strings.HasPrefix(key, previewPrefix) && !slices.Contains(serverAnnotations, key)
}

// isSwitch recognises the keys that Google has users set and remove. An empty value removes one.
func isSwitch(key string) bool { return isPreviewFeature(key) || key == preventDeletion }

func dropLiftedAnnotations(annotations any) {
	maps.DeleteFunc(jsondoc.AsObject(annotations), func(key string, value any) bool { return isSwitch(key) && value == "" })
}

func (r *record) resolveAnnotations(desired, live jsondoc.Object) {
	wanted, has := annotationsOf(desired), annotationsOf(live)
	kept := lo.Filter(slices.Sorted(maps.Keys(has)), func(key string, _ int) bool {
		return wanted[key] == nil && strings.Contains(key, sharedDomain) && !slices.Contains(serverAnnotations, key)
	})
	if wanted != nil && r.purges && len(kept) > 0 {
		r.Warn(fmt.Sprintf("annotations does not list %s, but a purge keeps what is under cluster.gke.io. List each with its value, "+
			`or with "" to remove a preview feature or prevent-deletion`, strings.Join(kept, ", ")))
	}
	maps.DeleteFunc(wanted, func(key string, value any) bool { return isSwitch(key) && value == "" && has[key] == nil })
}

// switchedFeatures returns the preview features that a change of the annotations turns on or off.
func switchedFeatures(change schema.Change) []string {
	before, after := jsondoc.AsObject(change.Before), jsondoc.AsObject(change.After)
	return lo.Filter(slices.Sorted(maps.Keys(lo.Assign(before, after))), func(key string, _ int) bool {
		return isPreviewFeature(key) && before[key] != after[key]
	})
}

// exportFields adds the user's switches to an export, which otherwise leaves out all of cluster.gke.io.
func exportFields(fields *schema.Field, live jsondoc.Object) jsondoc.Object {
	exported := fields.Export(live, nil)
	if switches := lo.PickBy(annotationsOf(live), func(key string, _ any) bool { return isSwitch(key) }); len(switches) > 0 {
		exported["annotations"] = lo.Assign(annotationsOf(exported), switches)
	}
	return exported
}

func checkAnnotations(desired jsondoc.Object) error {
	const maxSize = 256 << 10
	size := 0
	for key, value := range annotationsOf(desired) {
		size += len(key) + len(jsondoc.Text(value))
	}
	if size > maxSize {
		return schema.OptionErrorf("annotations", "hold %d bytes in keys and values, and at most %d are allowed", size, maxSize)
	}
	return nil
}
