package google

import (
	"fmt"
	"strconv"
	"strings"
)

func member(value any, path ...string) any {
	for _, name := range path {
		block, _ := value.(map[string]any)
		value = block[name]
	}
	return value
}

func text(value any, path ...string) string {
	if found := member(value, path...); found != nil {
		return fmt.Sprint(found)
	}
	return ""
}

func words(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }

func integer(value any, path ...string) int64 {
	parsed, _ := strconv.ParseInt(text(value, path...), 10, 64)
	return parsed
}

func texts(list any) []string {
	entries, _ := list.([]any)
	out := make([]string, len(entries))
	for i, entry := range entries {
		out[i] = text(entry)
	}
	return out
}
