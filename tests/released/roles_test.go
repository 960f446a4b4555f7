package released

import (
	"path/filepath"
	"strings"
	"testing"
)

func (f facts) addRoles(t *testing.T) {
	t.Helper()
	shapes := map[bool]string{false: "one task", true: "a loop"}
	for _, folder := range glob(t, root, "roles", "*") {
		role := "role " + filepath.Base(folder)
		for entry, spec := range as[object](parse[object](t, read(t, folder+"/meta/argument_specs.yml"))["argument_specs"]) {
			f.add(role+" "+entry, "exists")
			f.addOptions(role+" "+entry+" option ", as[object](as[object](spec)["options"]))
		}
		for _, path := range glob(t, folder, "tasks", "*.yml") {
			eachMapping(parse[any](t, read(t, path)), func(task object) {
				// A leading underscore marks a role's own variables.
				if name := as[string](task["register"]); name != "" && !strings.HasPrefix(name, "_") {
					// A loop's result has another shape.
					f.add(role, "registers %s from %s", name, shapes[task["loop"] != nil])
				}
				// A fact is as good as a registered result. tests/e2e/test_roles.py reads the values.
				for name, value := range as[object](task["ansible.builtin.set_fact"]) {
					f.add(role, "registers %s from %s", name, shapes[as[object](value)["results"] != nil])
				}
			})
		}
	}
}

func eachMapping(value any, visit func(object)) {
	switch v := value.(type) {
	case object:
		visit(v)
		for _, member := range v {
			eachMapping(member, visit)
		}
	case []any:
		for _, entry := range v {
			eachMapping(entry, visit)
		}
	}
}
