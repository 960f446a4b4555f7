package stack

import (
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// placeKeys are the spellings of the options that say where a stack is.
var placeKeys = []string{"location", "zone", "region", "alicloud_region"}

// mergedOptions hold the options of one part, so that a fleet can give some of them and a stack the rest.
var mergedOptions = []string{"cluster", "admin_cluster", "addon_options", "kubeconfig"}

// Inherit returns a stack's own options, completed by those that its fleet gives to all. root is the schema of a stack's options.
func Inherit(root *schema.Field, own, fleet jsondoc.Object) jsondoc.Object {
	// One of the fleet's places could outrank the stack's, and lead to a namesake. Only node groups have a zone beside their cluster's location.
	placed := lo.Filter(placeKeys, func(key string, _ int) bool { return own[key] != nil })
	if onlyForGroups := slices.Equal(placed, []string{"zone"}) && (own["node_groups"] != nil || own["node_templates"] != nil); len(placed) > 0 && !onlyForGroups {
		fleet = lo.OmitByKeys(fleet, placeKeys)
	}
	args, _ := merge(root, layer{args: own, own: true}, layer{args: fleet})
	for key, value := range own {
		if jsondoc.AsObject(value) != nil && slices.Contains(mergedOptions, key) {
			args[key] = jsondoc.Overlay(inSnakeCase(value), inSnakeCase(fleet[key]))
		} else if args[key] == nil {
			args[key] = value // a null can be an error
		}
	}
	return args
}

// inSnakeCase lets two spellings of a part's option meet. One that the part itself gives in both keeps them, to be refused.
func inSnakeCase(part any) jsondoc.Object {
	options := jsondoc.AsObject(part)
	return lo.MapKeys(options, func(_ any, key string) string {
		return lo.Ternary(lo.HasKey(options, schema.SnakeCase(key)), key, schema.SnakeCase(key))
	})
}
