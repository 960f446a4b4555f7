package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// yamlWriter writes documentation within the line length that ansible-test allows.
type yamlWriter struct{ strings.Builder }

const lineWidth = 140

func (w *yamlWriter) line(depth int, format string, args ...any) {
	w.WriteString(strings.Repeat("  ", depth) + fmt.Sprintf(format, args...) + "\n")
}

// paragraphs writes key and a list of folded texts.
func (w *yamlWriter) paragraphs(depth int, key string, texts ...string) {
	if len(texts) == 0 {
		return
	}
	w.line(depth, "%s:", key)
	for _, text := range texts {
		lead, current := "- ", ""
		for word := range strings.FieldsSeq(scalar(text)) {
			if current != "" && 2*depth+len(current)+len(word) > lineWidth {
				w.line(depth+1, "%s%s", lead, current)
				lead, current = "  ", ""
			}
			current = strings.TrimSpace(current + " " + word)
		}
		w.line(depth+1, "%s%s", lead, current)
	}
}

func (w *yamlWriter) list(depth int, key string, values []string) {
	if len(values) == 0 {
		return
	}
	w.line(depth, "%s:", key)
	for _, value := range values {
		w.line(depth+1, "- %s", scalar(value))
	}
}

// scalar quotes text unless YAML 1.1 surely reads it back as it is.
func scalar(text string) string {
	text = strings.TrimSpace(text)
	reserved := slices.Contains(strings.Fields("y n yes no on off true false null"), strings.ToLower(text))
	if first := strings.ToLower(text + " ")[0]; first >= 'a' && first <= 'z' && !reserved && !strings.ContainsAny(text, ":#") {
		return text
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(out.String())
}
