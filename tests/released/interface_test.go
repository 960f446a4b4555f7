package released

import (
	"regexp"
	"strings"
	"testing"
)

func TestTheDeclaredInterfaceIsKept(t *testing.T) {
	t.Parallel()
	f := facts{}
	f.addPlugins(t, "module", "modules")
	f.addPlugins(t, "inventory", "inventory")
	f.addRuntime(t)
	f.addRoles(t)
	f.addPlaybooks(t)
	f.addMakeTargets(t)
	requireKept(t, "interface.txt", f)
}

func (f facts) addRuntime(t *testing.T) {
	t.Helper()
	runtime := parse[object](t, read(t, root+"/meta/runtime.yml"))
	f.add("collection", "requires_ansible %v", runtime["requires_ansible"])
	for group, members := range as[object](runtime["action_groups"]) {
		for _, member := range as[[]any](members) {
			f.add("action_group "+group, "holds %v", member)
		}
	}
}

var makeRule = regexp.MustCompile(`(?m)^([a-z][-a-z0-9% ]*):(?:[^=]|$)`)

func (f facts) addMakeTargets(t *testing.T) {
	t.Helper()
	for _, rule := range makeRule.FindAllStringSubmatch(read(t, root+"/Makefile"), -1) {
		for target := range strings.FieldsSeq(rule[1]) {
			f.add("make "+target, "exists")
		}
	}
}
