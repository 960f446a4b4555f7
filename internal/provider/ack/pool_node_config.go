package ack

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// nodeConfigRanges hold the limits of the numbers in node_config that have any, by the option's own name. 0 stands for no maximum.
var nodeConfigRanges = map[string][2]float64{
	"image_gc_high_threshold_percent": {0, 100}, "image_gc_low_threshold_percent": {0, 100}, "max_pods": {0, 0}, "read_only_port": {0, 65535},
	"max_concurrent_downloads": {1, 20}, "limit_core": {0, 0}, "limit_mem_lock": {65536, 0}, "limit_no_file": {1024, 0}, "khugepaged_defrag": {0, 1},
}

// nodeConfigForms hold the form of each entry of the lists in node_config that have one.
var nodeConfigForms = map[string]struct{ pattern, example string }{
	"insecure_registries": {`^[^/=\s]+$`, "registry.example:5000"},
	"registry_mirrors":    {`^[^/=\s]+=https?://\S+$`, "registry.example=https://mirror.example"},
}

// checkNodeConfig refuses the values in node_config that ACK would, perhaps only after earlier steps.
func checkNodeConfig(changes []schema.Change) (err error) {
	for _, change := range changes {
		limits, limited := nodeConfigRanges[change.Field.Option]
		form, formed := nodeConfigForms[change.Field.Option]
		malformed := func(entry string) bool { return !regexp.MustCompile(form.pattern).MatchString(entry) }
		switch value := jsondoc.Number(change.After); {
		case !strings.HasPrefix(change.Path, "node_config."):
		case limited && value < limits[0]:
			err = errors.Join(err, schema.OptionErrorf(change.Path, "must be at least %v", limits[0]))
		case limited && limits[1] > 0 && value > limits[1]:
			err = errors.Join(err, schema.OptionErrorf(change.Path, "must be at most %v", limits[1]))
		case formed && slices.ContainsFunc(jsondoc.Strings(change.After), malformed):
			err = errors.Join(err, schema.OptionErrorf(change.Path, "needs entries such as %s", form.example))
		}
	}
	return err
}
