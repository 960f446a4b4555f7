package ansible

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// printable spells out the characters that a terminal would obey, because a message can quote any text from a cloud.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// printableValue applies printable to each key and text of a JSON value.
func printableValue(value any) any {
	switch v := value.(type) {
	case string:
		return printable(v)
	case []any:
		return lo.Map(v, func(entry any, _ int) any { return printableValue(entry) })
	case jsondoc.Object:
		return lo.MapEntries(v, func(key string, member any) (string, any) { return printable(key), printableValue(member) })
	}
	return value
}
