package modules

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/jsondoc"
)

// nodeBuilder turns JSON values into YAML that Ansible reads as the same values.
type nodeBuilder struct {
	// needsTag tells which texts are marked !unsafe, so that Ansible never takes them for templates.
	needsTag func(text string) bool
}

// hasActiveCharacter is true of all text but that of letters, digits and a few marks that cannot start a template.
// The marks include all that YAML's numbers, times and nulls hold, because ansible-core 2.19 reads !unsafe "1" as a number.
func hasActiveCharacter(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" \t\n-_.,:;/@=+~<>!&*()'", r)
	})
}

func (b nodeBuilder) node(value any) *yaml.Node {
	switch v := value.(type) {
	case jsondoc.Object:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		keys := slices.Sorted(maps.Keys(v))
		if i := slices.Index(keys, "name"); i > 0 {
			keys = slices.Insert(slices.Delete(keys, i, i+1), 0, "name")
		}
		for _, key := range keys {
			mapping.Content = append(mapping.Content, b.node(key), b.node(v[key]))
		}
		return mapping
	case []any:
		return &yaml.Node{Kind: yaml.SequenceNode, Content: lo.Map(v, func(entry any, _ int) *yaml.Node { return b.node(entry) })}
	case string:
		return b.textNode(v)
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: yamlNumber(v)}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: cmp.Or(jsondoc.Text(value), "null")}
}

func (b nodeBuilder) textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	switch {
	case b.needsTag(text):
		n.Tag, n.Style = "!unsafe", yaml.DoubleQuotedStyle
	// The encoder's block style loses the white space that a text starts with.
	case readsAsOtherType(text), strings.Contains(text, "\n") && strings.ContainsAny(text[:1], " \t\n"):
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// readsAsOtherType tells whether YAML 1.1, which Ansible reads, could take bare text for a number, a time, a boolean
// or a merge. The encoder quotes only what Go's own types can hold.
func readsAsOtherType(text string) bool {
	return strings.Trim(text, "0123456789.:_-+ TZ") == "" && strings.Count(text, ".") < 2 || numberOrTime().MatchString(text) ||
		slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "=", "<<"}, strings.ToLower(text))
}

var numberOrTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?(0b[01_]+|0x[0-9a-fA-F_]+|[0-9_]*\.[0-9_]*[eE][-+]\d+)|\d{4}-\d\d?-\d\d?[Tt \t]+[-+:.\d \tZ]+)$`)
})

// yamlNumber gives a number with an exponent the point and the sign without which YAML 1.1 reads it as text.
func yamlNumber(number json.Number) string {
	i := strings.IndexAny(number.String(), "eE")
	if i < 0 {
		return number.String()
	}
	mantissa, e, exponent := string(number[:i]), string(number[i]), string(number[i+1:])
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if !strings.ContainsAny(exponent, "+-") {
		exponent = "+" + exponent
	}
	return mantissa + e + exponent
}
