package released

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	jinja     = regexp.MustCompile(`\{\{.*?\}\}`)
	envLookup = regexp.MustCompile(`env', '(\w+)'`)
)

// playbook is what a playbook and the files that it includes do with variables.
type playbook struct {
	expressions []string
	// own holds the variables that it sets for itself, which are no input.
	own  object
	tags []any
}

// addPlaybooks takes as a playbook's input each variable that it reads and does not set,
// and whose name starts with cluster_ or with the playbook's own.
func (f facts) addPlaybooks(t *testing.T) {
	t.Helper()
	for _, path := range glob(t, root, "playbooks", "*.yml") {
		subject := "playbook " + stem(path)
		f.add(subject, "exists")
		// Unlike the other variables of a play, upgrade_policies is not meant to be overridden.
		p := playbook{own: object{"upgrade_policies": nil}}
		p.scan(t, path)
		for _, tag := range p.tags {
			f.add(subject, "tag %v", tag)
		}
		text := strings.Join(p.expressions, "\n")
		for _, use := range envLookup.FindAllStringSubmatch(text, -1) {
			f.add(subject, "env %s", use[1])
		}
		defaults := object{}
		for _, play := range parse[[]object](t, read(t, path)) {
			maps.Copy(defaults, as[object](play["vars"]))
		}
		input := regexp.MustCompile(`[^.\w]((?:cluster|` + stem(path) + `)_\w+)(?: \| default\((\d+|true|false)\))?`)
		for _, use := range input.FindAllStringSubmatch(" "+text, -1) {
			if _, own := p.own[use[1]]; own {
				continue
			}
			f.add(subject+" variable "+use[1], "exists")
			if value := cmp.Or(use[2], as[string](defaults[use[1]])); value != "" && !jinja.MatchString(value) {
				f.add(subject+" variable "+use[1], "default %s", value)
			}
		}
	}
}

func (p *playbook) scan(t *testing.T, path string) {
	t.Helper()
	eachMapping(parse[any](t, read(t, path)), func(mapping object) {
		for key, value := range mapping {
			key = strings.TrimPrefix(key, "ansible.builtin.")
			p.expressions = append(p.expressions, jinja.FindAllString(as[string](value), -1)...)
			switch {
			case slices.Contains([]string{"when", "failed_when", "changed_when", "that", "host_variables"}, key):
				p.expressions = append(p.expressions, fmt.Sprint(value))
			case key == "register", key == "loop_var":
				p.own[as[string](value)] = nil
			case key == "set_fact", key == "vars" && mapping["hosts"] == nil:
				maps.Copy(p.own, as[object](value))
			case key == "tags":
				p.tags = append(p.tags, as[[]any](value)...)
			case key == "import_playbook", key == "import_tasks", key == "include_tasks":
				file := jinja.ReplaceAllString(cmp.Or(as[string](value), as[string](as[object](value)["file"])), "*")
				if file == "*" {
					continue // the user's own file
				}
				for _, included := range glob(t, filepath.Dir(path), file) {
					p.scan(t, included)
				}
			}
		}
	})
}
