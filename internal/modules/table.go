package modules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// table pads all columns but the last.
func table(rows [][]string) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, text := range row[:len(row)-1] {
			widths[i] = max(widths[i], utf8.RuneCountInString(text)+2)
		}
	}
	return lo.Map(rows, func(row []string, _ int) string {
		return strings.Join(lo.Map(row, func(text string, i int) string { return fmt.Sprintf("%-*s", widths[i], text) }), "")
	})
}

// cell shows plain text as it is, and anything else as JSON, which keeps a row on one line.
func cell(value any) string {
	if text, isText := value.(string); isText && text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return text
	}
	return spacedJSON(value)
}

// spacedJSON writes a value with a space after each comma and colon.
func spacedJSON(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case []any:
		return "[" + strings.Join(lo.Map(v, func(entry any, _ int) string { return spacedJSON(entry) }), ", ") + "]"
	case jsondoc.Object:
		return "{" + strings.Join(lo.Map(slices.Sorted(maps.Keys(v)), func(key string, _ int) string { return spacedJSON(key) + ": " + spacedJSON(v[key]) }), ", ") + "}"
	}
	return jsondoc.Format(value)
}
