package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// scalar converts a task's value as Ansible would for a Python module.
func (f *Field) scalar(given any) (any, error) {
	switch f.Kind {
	case Bool:
		return asBool(given)
	case Int, Int64, Float:
		if f.Tag.Get("unit") != "" {
			return f.inUnit(given)
		}
		return f.numeric(given)
	default:
		if f.Enum != nil {
			return f.choice(given)
		}
		if err := f.checkReferent(given); err != nil {
			return nil, err
		}
		if read := formats[f.Format].read; read != nil && given != "" {
			return read(given)
		}
		return asText(given)
	}
}

func asBool(given any) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(jsondoc.Text(given))) {
	case "true", "yes", "on", "y", "t", "1", "1.0":
		return true, nil
	case "false", "no", "off", "n", "f", "0", "0.0":
		return false, nil
	}
	return false, fmt.Errorf("needs true or false, not %s", describe(given))
}

func (f *Field) numeric(given any) (any, error) {
	source := strings.TrimSpace(jsondoc.Text(given))
	value, err := strconv.ParseFloat(source, 64)
	finite := err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
	switch {
	case f.Kind == Float && !finite:
		return nil, fmt.Errorf("needs a number, not %s", describe(given))
	case f.Kind != Float && (!finite || value != math.Trunc(value)):
		return nil, fmt.Errorf("needs a whole number, not %s", describe(given))
	case f.Min != nil && value < *f.Min:
		return nil, fmt.Errorf("must be at least %v, not %s", *f.Min, source)
	case f.Kind == Float:
		return json.Number(strconv.FormatFloat(value, 'f', -1, 64)), nil
	}
	bits := map[Kind]int{Int: 32, Int64: 64}[f.Kind]
	// Parse the text first, because a float64 rounds large integers.
	whole, err := strconv.ParseInt(source, 10, bits)
	if err != nil {
		whole, err = strconv.ParseInt(strconv.FormatFloat(value, 'f', 0, 64), 10, bits)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is out of range", quote(source))
	}
	if f.Kind == Int64 {
		return strconv.FormatInt(whole, 10), nil
	}
	return json.Number(strconv.FormatInt(whole, 10)), nil
}

func (f *Field) choice(given any) (any, error) {
	source := strings.TrimSpace(jsondoc.Text(given))
	if on, isBool := given.(bool); isBool {
		// YAML reads a bare ON or OFF as a boolean.
		source = lo.Ternary(on, "ON", "OFF")
	}
	if source == "" && f.ZeroIsAuto {
		return "", nil
	}
	loose := strings.NewReplacer("-", "", "_", "")
	for _, choice := range f.Enum {
		if strings.EqualFold(loose.Replace(choice), loose.Replace(source)) {
			return choice, nil
		}
	}
	return nil, fmt.Errorf("needs one of %s, not %s", strings.Join(f.Enum, ", "), describe(given))
}

func asText(given any) (string, error) {
	switch v := given.(type) {
	case jsondoc.Object, []any:
		return "", fmt.Errorf("needs text, not %s", typeName(given))
	case json.Number:
		if strings.ContainsAny(v.String(), ".eE") {
			return "", errors.New(`needs text but arrived as a decimal number; quote it, because YAML reads 1.30 as 1.3`)
		}
	}
	return jsondoc.Text(given), nil
}

// pairs converts a mapping to the list that it abbreviates, if the field allows that form.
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
	return nil, fmt.Errorf("needs a mapping, not %s", typeName(given))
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
			return nil, fmt.Errorf("needs a list, but got text that is %w%s", err, lo.Ternary(onlyBlocks, "", "; as text, write a,b"))
		}
	case isText && !onlyBlocks:
		return lo.FilterMap(strings.Split(source, ","), func(entry string, _ int) (any, bool) { return strings.TrimSpace(entry), strings.TrimSpace(entry) != "" }), nil
	}
	if list, ok := given.([]any); ok {
		return list, nil
	}
	if _, isMapping := given.(jsondoc.Object); !isMapping && onlyBlocks {
		return nil, fmt.Errorf("needs a list, not %s", typeName(given))
	}
	return []any{given}, nil
}
