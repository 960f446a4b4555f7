package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
)

// scalar converts a task's value as Ansible would for a Python module.
func (f *Field) scalar(given any) (any, error) {
	switch f.Kind {
	case Bool:
		return asBool(given)
	case Int, Int64, Float:
		return f.numeric(given)
	default:
		if f.Enum != nil {
			return f.choice(given)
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
	return false, fmt.Errorf("needs true or false, not %s", shown(given))
}

func (f *Field) numeric(given any) (any, error) {
	source := strings.TrimSpace(jsondoc.Text(given))
	value, err := strconv.ParseFloat(source, 64)
	finite := err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
	switch {
	case f.Kind == Float && !finite:
		return nil, fmt.Errorf("needs a number, not %s", shown(given))
	case f.Kind != Float && (!finite || value != math.Trunc(value)):
		return nil, fmt.Errorf("needs a whole number, not %s", shown(given))
	case f.Min != nil && value < *f.Min:
		return nil, fmt.Errorf("must be at least %v, not %s", *f.Min, source)
	case f.Kind == Float:
		return json.Number(strconv.FormatFloat(value, 'f', -1, 64)), nil
	}
	bits := 32
	if f.Kind == Int64 {
		bits = 64
	}
	// The text comes first, because a float64 rounds large integers.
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
		source = map[bool]string{true: "ON", false: "OFF"}[on]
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
	return nil, fmt.Errorf("needs one of %s, not %s", strings.Join(f.Enum, ", "), shown(given))
}

func asText(given any) (string, error) {
	switch v := given.(type) {
	case jsondoc.Object, []any:
		return "", fmt.Errorf("needs text, not %s", describe(given))
	case json.Number:
		if strings.ContainsAny(v.String(), ".eE") {
			return "", errors.New(`needs text but arrived as a decimal number; quote it, because YAML reads 1.30 as 1.3`)
		}
	}
	return jsondoc.Text(given), nil
}

// shown quotes a scalar and only describes a collection, which may hold a secret.
func shown(given any) string {
	switch v := given.(type) {
	case jsondoc.Object, []any:
		return describe(given)
	case string:
		return quote(v)
	}
	return jsondoc.Text(given)
}
