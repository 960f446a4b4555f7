package conformance

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// requireAnswers fails until testdata/answers holds a line for each field of a module, and the overlay agrees with it.
// So a field that a new release of an API adds cannot quietly inherit the rules of its block.
func requireAnswers(t *testing.T, m ansible.Module) {
	t.Helper()
	file := "testdata/answers/" + m.Name + ".txt"
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	answers := map[string]string{}
	for line := range strings.Lines(string(data)) {
		path, answer, _ := strings.Cut(strings.TrimSpace(line), " ")
		answers[path] = answer
	}
	for _, f := range fieldsToAnswer(m.Schema()) {
		switch answer, found := answers[f.OptionPath()]; {
		case !found:
			t.Errorf("%s lacks %s: does a change disturb nodes, what does its zero or unspecified value mean, and what does the cloud add to it?", file, f.OptionPath())
		case answer != overlayAnswer(f):
			t.Errorf("%s says %s %s, but the overlay says %s", file, f.OptionPath(), answer, overlayAnswer(f))
		}
		delete(answers, f.OptionPath())
	}
	require.Empty(t, answers, "%s has lines for fields that do not exist", file)
}

// fieldsToAnswer returns the writable cloud fields that hold a value, also inside lists, but not inside what counts at creation only.
func fieldsToAnswer(root *schema.Field) (fields []*schema.Field) {
	for _, f := range root.Item().Fields {
		if !f.Writable() || f.Parent.Type == "" {
			continue
		}
		if f.Kind != schema.Block || f.Mode == schema.Initial {
			fields = append(fields, f)
		}
		if f.Mode != schema.Initial {
			fields = append(fields, fieldsToAnswer(f)...)
		}
	}
	return fields
}

func overlayAnswer(f *schema.Field) string {
	disrupts := cmp.Or(string(f.Disrupts), "never")
	if f.Route == nil {
		disrupts = string(f.Mode)
	}
	fallback := f.Default
	if fallback == nil {
		fallback = jsondoc.Get(f.Parent.Default, f.Name)
	}
	zero := "value"
	switch {
	case f.ZeroIsAuto:
		zero = "cloud_chooses"
	case f.Required || f.NeverEmpty || f.Min != nil && *f.Min > 0 || f.Enum != nil && !hasUnspecified(f) && fallback == nil:
		zero = "refused"
	case fallback != nil:
		zero = "default:" + jsondoc.Text(fallback)
	case slices.Contains(f.Same, jsondoc.Text(zeroOf(f))):
		zero = "default:" + f.Same[0]
	case hasUnspecified(f):
		zero = "unset"
	}
	return fmt.Sprintf("disrupts=%s zero=%s adds=%s", disrupts, zero, cmp.Or(strings.Join(slices.Concat(f.CloudAdds, f.Implied), ","), "nothing"))
}
