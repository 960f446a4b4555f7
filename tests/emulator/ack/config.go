package ack

import (
	"encoding/json"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
)

// configured returns the add-on at a version with the given config merged into
// the stored one. It returns nil when the result does not fit the schema:
// ACK accepts such a request, reports success and does nothing.
func (e entry) configured(version, stored, given string) (*addon, error) {
	if given == "" {
		return &addon{version: version, config: stored}, nil
	}
	var patch object
	if json.Unmarshal([]byte(given), &patch) != nil || patch == nil {
		return nil, malformed("The config of add-on %s is not a JSON object.", e.Name)
	}
	config := mergeConfig(parseObject(stored), patch)
	if !fits(e.schema(), config) {
		return nil, nil
	}
	return &addon{version: version, config: doc.Text(config)}, nil
}

// parseObject reads JSON that travels in a string. An empty or broken text gives an empty object.
func parseObject(text string) object {
	var parsed object
	if json.Unmarshal([]byte(text), &parsed) != nil || parsed == nil {
		return object{}
	}
	return parsed
}

// mergeConfig merges objects and replaces arrays. An empty value clears its key.
func mergeConfig(config, patch object) object {
	if config == nil {
		config = object{}
	}
	for key, value := range patch {
		if child, ok := value.(object); ok && len(child) > 0 {
			stored, _ := config[key].(object)
			value = mergeConfig(stored, child)
		}
		if config[key] = value; slices.Contains([]string{`null`, `""`, `[]`, `{}`}, doc.Text(value)) {
			delete(config, key)
		}
	}
	return config
}

// fits knows the JSON Schema keywords that the catalogue uses.
func fits(schema object, value any) bool {
	kind := jsonType(value)
	if n, ok := value.(float64); ok && n == float64(int64(n)) {
		kind = "integer"
	}
	if enum := doc.List[any](schema, "enum"); schema["type"] != kind || enum != nil && !slices.Contains(enum, value) {
		return false
	}
	switch value := value.(type) {
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !fits(doc.Child(schema, "items"), item) })
	case object:
		for key, item := range value {
			property, known := doc.Child(schema, "properties")[key].(object)
			if known && !fits(property, item) || !known && schema["additionalProperties"] == false {
				return false
			}
		}
	}
	return true
}
