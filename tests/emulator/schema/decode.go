package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

var (
	durationPattern = regexp.MustCompile(`^-?\d+(\.\d{1,9})?s$`)
	upperCase       = regexp.MustCompile(`[A-Z]`)
)

// Decode checks a request body against a type and returns it in the server's
// form: no nulls or read-only fields, int64 as strings, times in UTC, sets
// reordered. Zero values stay, because an update may turn on their presence.
func (s *Schema) Decode(typeName string, body []byte) (doc.Object, error) {
	if len(bytes.TrimSpace(body)) == 0 {
		return doc.Object{}, nil
	}
	var object doc.Object
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if !json.Valid(body) || decoder.Decode(&object) != nil {
		return nil, payloadError("Root element must be a message.")
	}
	return s.message(typeName, object, "")
}

func (s *Schema) message(typeName string, in doc.Object, path string) (doc.Object, error) {
	out := doc.Object{}
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(in)) {
		field, known := s.Types[typeName][key]
		if !known {
			problems = append(problems, unknownName(key, path))
			continue
		}
		if in[key] == nil {
			continue
		}
		value, err := s.value(field, in[key], strings.TrimPrefix(path+"."+SnakeCase(key), "."))
		problems = append(problems, err)
		if list, ok := value.([]any); ok && slices.Contains(s.Sets[typeName], key) {
			// Descending, since people tend to write lists ascending.
			slices.SortFunc(list, func(a, b any) int { return strings.Compare(doc.Text(b), doc.Text(a)) })
		}
		if !field.ReadOnly {
			out[key] = value
		}
	}
	return out, errors.Join(problems...)
}

func (s *Schema) value(field Field, in any, path string) (any, error) {
	object, isObject := in.(doc.Object)
	list, isList := in.([]any)
	switch {
	case field.Ref != "" && isObject:
		return s.message(field.Ref, object, path)
	case field.Values != nil && isObject:
		out := doc.Object{}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			value, err := s.value(*field.Values, object[key], fmt.Sprintf("%s[%s]", path, key))
			if err != nil {
				return nil, err
			}
			out[key] = value
		}
		return out, nil
	case field.Items != nil && isList:
		out := make([]any, len(list))
		for i, item := range list {
			value, err := s.value(*field.Items, item, fmt.Sprintf("%s[%d]", path, i))
			if err != nil {
				return nil, err
			}
			out[i] = value
		}
		return out, nil
	}
	if value, ok := scalar(field, in); ok {
		return value, nil
	}
	return nil, wireError(fmt.Sprintf("Invalid value at '%s' (%s), %s", path, wireType(field), doc.Text(in)))
}

func scalar(field Field, in any) (any, bool) {
	text, isText := in.(string)
	digits := text
	if number, ok := in.(json.Number); ok {
		digits = number.String()
	}
	switch {
	case field.Type == "any":
		return in, true
	case field.Type == "boolean":
		value, ok := in.(bool)
		return value, ok
	case field.Type == "integer":
		n, err := strconv.ParseInt(digits, 10, 32)
		return float64(n), err == nil
	case field.Format == "int64":
		n, err := strconv.ParseInt(digits, 10, 64)
		return strconv.FormatInt(n, 10), err == nil
	case field.Type == "number":
		var f float64
		err := json.Unmarshal([]byte(digits), &f)
		return f, err == nil
	case field.Format == "google-datetime":
		t, err := time.Parse(time.RFC3339Nano, text)
		return t.UTC().Format(time.RFC3339Nano), err == nil
	case field.Format == "google-duration":
		return text, durationPattern.MatchString(text)
	case len(field.Enum) > 0:
		return text, slices.Contains(field.Enum, text)
	default:
		return text, isText && field.Type == "string"
	}
}

func wireType(field Field) string {
	switch {
	case field.Ref != "":
		return field.Ref
	case len(field.Enum) > 0:
		return "TYPE_ENUM"
	case field.Type == "boolean":
		return "TYPE_BOOL"
	case field.Format != "":
		return "TYPE_" + strings.ToUpper(strings.TrimPrefix(field.Format, "google-"))
	default:
		return "TYPE_" + strings.ToUpper(field.Type)
	}
}

// wireError is a message in the API's words, not a Go error string.
type wireError string

func (e wireError) Error() string { return string(e) }

func payloadError(problem string) error {
	return wireError("Invalid JSON payload received. " + problem)
}

func unknownName(key, path string) error {
	if path != "" {
		path = " at '" + path + "'"
	}
	return payloadError(fmt.Sprintf("Unknown name %q%s: Cannot find field.", key, path))
}

// SnakeCase returns the protobuf spelling of a JSON name.
func SnakeCase(name string) string {
	return strings.ToLower(upperCase.ReplaceAllString(name, "_$0"))
}
