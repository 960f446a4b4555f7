package kube

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/theory/jsonpath"
)

// Query is a parsed JSONPath.
type Query struct{ path *jsonpath.Path }

// ParseQuery reads RFC 9535, and also kubectl's braces, a missing $ and a dot before a bracket.
// The empty query selects the whole object.
func ParseQuery(source string) (Query, error) {
	const maxLength = 4096
	normal := strings.TrimSpace(source)
	if len(normal) > maxLength {
		return Query{}, fmt.Errorf("is longer than %d characters", maxLength)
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
	path, err := jsonpath.Parse(quotedOrDotBracket().ReplaceAllString(normal, "$1$2"))
	if err != nil {
		return Query{}, fmt.Errorf("is not a JSONPath such as $.status.readyReplicas or $.metadata.labels['a.b/c']: %w", err)
	}
	return Query{path}, nil
}

// quotedOrDotBracket matches a dot before a bracket, and also what must stay as it is: a quoted string, or two dots.
var quotedOrDotBracket = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.\.)|\.(\[)`)
})

// Select returns every match. A nil object has none.
func (q Query) Select(from map[string]any) []any {
	if from == nil {
		return []any{}
	}
	return append([]any{}, q.path.Select(from)...)
}
