package kube

import (
	"fmt"
	"strings"

	"github.com/theory/jsonpath"
)

// Query is a parsed JSONPath.
type Query struct{ path *jsonpath.Path }

// ParseQuery reads RFC 9535, and also kubectl's braces, a missing $ and a dot before a bracket.
// The empty query selects the whole object.
func ParseQuery(source string) (Query, error) {
	const longest = 4096
	normal := strings.TrimSpace(source)
	if len(normal) > longest {
		return Query{}, fmt.Errorf("is longer than %d characters", longest)
	}
	if strings.HasPrefix(normal, "{") && strings.HasSuffix(normal, "}") {
		normal = strings.TrimSpace(normal[1 : len(normal)-1])
	}
	switch {
	case strings.HasPrefix(normal, "$"):
	case normal == "" || normal[0] == '.' || normal[0] == '[':
		normal = "$" + normal
	default:
		normal = "$." + normal
	}
	path, err := jsonpath.Parse(dropDotsBeforeBrackets(normal))
	if err != nil {
		return Query{}, fmt.Errorf("is not a JSONPath such as $.status.readyReplicas or $.metadata.labels['a.b/c']: %w", err)
	}
	return Query{path}, nil
}

func dropDotsBeforeBrackets(source string) string {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case quote != 0 && c == '\\' && i+1 < len(source):
			out.WriteByte(c)
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.HasPrefix(source[i:], ".[") && source[i-1] != '.':
			continue
		}
		out.WriteByte(source[i])
	}
	return out.String()
}

// Select returns every match. A nil object has none.
func (q Query) Select(from map[string]any) []any {
	if from == nil {
		return []any{}
	}
	return append([]any{}, q.path.Select(from)...)
}
