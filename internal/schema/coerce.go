package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
)

// pairs reads a mapping that stands for a list.
func (f *Field) pairs(given any) ([]any, bool) {
	mapping, err := asMapping(given)
	keys := slices.Sorted(maps.Keys(mapping))
	isOneEntry := f.NamedBy != "" && slices.ContainsFunc(keys, func(key string) bool { return f.Elem.Member(key) != nil })
	if !f.Pairs && f.NamedBy == "" || err != nil || isOneEntry {
		return nil, false
	}
	list := []any{}
	for _, key := range keys {
		switch {
		case f.NamedBy != "":
			list = append(list, jsondoc.Overlay(jsondoc.Object{f.NamedBy: key}, mapping[key]))
		case mapping[key] != nil:
			list = append(list, jsondoc.Object{"key": key, "value": mapping[key]})
		}
	}
	return list, true
}

func asMapping(given any) (jsondoc.Object, error) {
	source, isText := given.(string)
	source = strings.TrimSpace(source)
	switch {
	case isText && strings.HasPrefix(source, "{"):
		var err error
		if given, err = jsondoc.Parse([]byte(source)); err != nil {
			return nil, fmt.Errorf("needs a mapping, but got text that is %w", err)
		}
	case isText && strings.Contains(source, "="):
		return keyValuePairs(source)
	}
	if mapping, ok := given.(jsondoc.Object); ok {
		return mapping, nil
	}
	return nil, fmt.Errorf("needs a mapping, not %s", describe(given))
}

func keyValuePairs(source string) (jsondoc.Object, error) {
	pairs := jsondoc.Object{}
	for _, pair := range strings.FieldsFunc(source, func(r rune) bool { return r == ',' || r == ' ' }) {
		key, value, found := strings.Cut(pair, "=")
		if !found || strings.ContainsAny(pair, `"'`) {
			return nil, errors.New("needs a mapping, JSON text, or key=value pairs without spaces or quotes in them")
		}
		pairs[key] = value
	}
	return pairs, nil
}

func asList(given any, onlyBlocks bool) ([]any, error) {
	source, isText := given.(string)
	source = strings.TrimSpace(source)
	switch {
	case isText && (strings.HasPrefix(source, "[") || strings.HasPrefix(source, "{")):
		var err error
		if given, err = jsondoc.Parse([]byte(source)); err != nil {
			return nil, fmt.Errorf("needs a list, but got text that is %w", err)
		}
	case isText && !onlyBlocks:
		list := []any{}
		for entry := range strings.SplitSeq(source, ",") {
			if entry = strings.TrimSpace(entry); entry != "" {
				list = append(list, entry)
			}
		}
		return list, nil
	}
	if list, ok := given.([]any); ok {
		return list, nil
	}
	if _, isMapping := given.(jsondoc.Object); !isMapping && onlyBlocks {
		return nil, fmt.Errorf("needs a list, not %s", describe(given))
	}
	return []any{given}, nil
}
