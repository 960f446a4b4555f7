package stack

import (
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
)

// layer is the options that a part gets from one place in the task.
type layer struct {
	args jsondoc.Object
	// prefix is the path of that place.
	prefix string
	// own tells that the options are meant for this very part, so one that it lacks is an error.
	own bool
	// derived tells that the options follow from others, which are the ones to blame for an error.
	derived bool
}

// merge lays the layers over each other, the first on top. It also returns the layer that each option came from.
func merge(root *schema.Field, layers ...layer) (args jsondoc.Object, origins map[string]layer) {
	args, origins = jsondoc.Object{}, map[string]layer{}
	taken := map[string]bool{}
	for _, l := range layers {
		var claims []string
		for key, value := range l.args {
			f := root.Member(key)
			switch {
			case value == nil:
			case f == nil || f.Tag == "" && !l.own: // only a module's own options are inherited, never a cloud's field of the same name
				if l.own {
					args[key] = value
				}
			case !taken[f.Option] && !taken[exclusiveGroup(f)]:
				args[key], origins[f.Option] = value, l
				// auth_kind alone is no credential, and may go with one from another layer.
				claims = append(claims, f.Option, lo.Ternary(f.Enum == nil, exclusiveGroup(f), f.Option))
			}
		}
		for _, claim := range claims {
			taken[claim] = true
		}
	}
	return args, origins
}

// exclusiveGroup keeps a part's own kind of credential from being mixed with the stack's.
func exclusiveGroup(f *schema.Field) string {
	if group := f.Tag.Get("exclusive_group"); group != "" {
		return "group:" + group
	}
	return f.Option
}

// locate gives each error the path at which the user wrote the option. Errors in derived options are dropped if others explain them.
func (s *Stack) locate(err error, p *Part, origins map[string]layer, explained bool) (located []error) {
	for _, each := range options.Split(err) {
		invalid, ok := errors.AsType[*schema.OptionError](each)
		if !ok {
			located = append(located, fmt.Errorf("%s: %w", strings.TrimSuffix(p.prefix, "."), each))
			continue
		}
		option, _, _ := strings.Cut(strings.ReplaceAll(invalid.Path, "[", "."), ".")
		origin, given := origins[option]
		switch {
		case origin.derived && explained:
			continue
		case !given && (s.isCloudOption(option) || option == "location"):
			origin.prefix = "" // it is missing, or from the environment, and so the same for all parts
		case !given:
			origin.prefix = p.prefix
		}
		located = append(located, schema.Below(origin.prefix, invalid))
	}
	return located
}

func (s *Stack) isCloudOption(key string) bool {
	return options.Of(s.request.Provider.Cloud.NewOptions()).Member(key) != nil
}

// removalOptions say how a resource is removed.
var removalOptions = []string{"deletion_policy", "ignore_errors"}

// passedOn picks the cluster's options that reach its parts: else they could reach a namesake elsewhere, or outlive their protection.
func (s *Stack) passedOn(l layer) layer {
	cloudOptions := options.Of(s.request.Provider.Cloud.NewOptions())
	l.own, l.args = false, lo.PickBy(l.args, func(key string, _ any) bool {
		return cloudOptions.Member(key) != nil || lo.Contains(append([]string{options.ProfileOption, "validate_only"}, removalOptions...), schema.SnakeCase(key))
	})
	return l
}
