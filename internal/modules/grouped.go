package modules

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
)

// grouped collects texts about many clusters, and keeps each once. One cause, such as a bad key file, can reach thousands.
type grouped struct {
	texts []string
	names map[string][]string
}

func (g *grouped) add(name, text string) {
	if g.names == nil {
		g.names = map[string][]string{}
	}
	if g.names[text] = append(g.names[text], name); len(g.names[text]) == 1 {
		g.texts = append(g.texts, text)
	}
}

// lines returns each text after the names that it is about.
func (g *grouped) lines() []string {
	return lo.Map(g.texts, func(text string, _ int) string { return firstFew(g.names[text]) + ": " + text })
}

func (g *grouped) warn(task *ansible.Task) {
	for _, line := range g.lines() {
		task.Warn(line)
	}
}

func firstFew(names []string) string {
	const most = 10
	return strings.Join(lo.Slice(names, 0, most), ", ") + lo.Ternary(len(names) > most, fmt.Sprintf(" and %d more", len(names)-most), "")
}
