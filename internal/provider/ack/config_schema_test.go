package ack

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

const testSchema = `{
	"$schema": "http://json-schema.org/draft-07/schema", "$id": "https://example.com/addon", "type": "object", "x-ui-order": ["size"],
	"definitions": {"port": {"type": "integer", "minimum": 1, "maximum": 65535}},
	"$defs": {"name": {"type": "string", "pattern": "^[a-z]+$"}},
	"properties": {
		"size": {"type": ["integer", "string"], "x-ui-hidden": true},
		"port": {"$ref": "#/definitions/port"},
		"names": {"type": "array", "maxItems": 2, "items": {"$ref": "#/$defs/name"}},
		"pair": {"items": [{"type": "string"}], "additionalItems": false},
		"limits": {"required": ["cpu", "memory"], "properties": {"cpu": {"enum": ["1", "2"]}, "memory": true}, "additionalProperties": false},
		"env": {"patternProperties": {"^N_": {"type": "number"}}, "additionalProperties": {"type": "string"}},
		"either": {"anyOf": [{"type": "boolean"}, {"$ref": "#/definitions/port"}]},
		"both": {"allOf": [{"minLength": 8}, {"$ref": "#/$defs/name"}]},
		"tls": {"if": {"properties": {"on": {"const": true}}}, "then": {"required": ["key"]}},
		"child": {"$ref": "#"},
		"circle": {"allOf": [{"$ref": "#/properties/circle"}, {"$ref": "#/properties/circle"}]}
	}}`

func problemsOf(t *testing.T, config, given string) []string {
	t.Helper()
	subschema, err := newConfigSchema(testSchema)
	require.NoError(t, err)
	parse := func(text string) jsondoc.Object {
		return jsondoc.GetAs[jsondoc.Object](jsondoc.ParseOrNil([]byte(text)), "")
	}
	var messages []string
	for _, problem := range subschema.validate(parse(config), parse(given)) {
		messages = append(messages, problem.Error())
	}
	return messages
}

func TestEveryFaultOfAConfigIsNamedAndNoValueIsQuoted(t *testing.T) {
	const rule = "; ali_cs_cluster_addons_info shows the schema"
	for config, wanted := range map[string][]string{
		`{"size": 2.0, "port": 80, "names": ["a"], "env": {"N_A": 1, "B": "b"}, "either": 1, "tls": {"on": false}}`: nil,

		`{"circle": 1}`:                   nil,
		`{"size": 1.5}`:                   {"config.size: needs the type integer or string, not number; quote it"},
		`{"port": 0, "size": []}`:         {"config.port: must be at least 1", "config.size: needs the type integer or string, not array"},
		`{"child": {"port": 70000}}`:      {"config.child.port: must be at most 65535"},
		`{"names": ["a", "SECRET", "c"]}`: {"config.names[1]: must match ^[a-z]+$", "config.names: breaks the schema's rule maxItems" + rule},
		`{"pair": ["a", "SECRET"]}`:       {"config.pair[1]: is not allowed"},
		`{"env": {"N_A": "x", "B": true}}`: {
			"config.env.N_A: needs the type number, not string", "config.env.B: needs the type string, not boolean; quote it",
		},
		`{"limits": {"cpu": "SECRET", "memroy": 1}}`: {
			`config.limits.cpu: needs one of ["1","2"]`, "config.limits: lacks memory",
			"config.limits.memroy: is not a setting of this add-on; did you mean memory?",
		},
		`{"either": "SECRET"}`:  {"config.either: breaks the schema's rule anyOf" + rule},
		`{"both": "SECRET"}`:    {"config.both: breaks the schema's rule minLength" + rule, "config.both: must match ^[a-z]+$"},
		`{"tls": {"on": true}}`: {"config.tls: lacks key"},
	} {
		require.ElementsMatch(t, wanted, problemsOf(t, config, config), config)
	}
}

func TestAFaultThatTheTaskDidNotBringIsLeftAlone(t *testing.T) {
	require.Empty(t, problemsOf(t, `{"port": 0, "size": 1}`, `{"size": 1}`))
}

func TestASchemaThatCannotBeUsedSaysSo(t *testing.T) {
	for _, source := range []string{`[]`, `{`, `{"$ref": "file:///schema.json"}`, `{"$ref": "#/gone"}`, `{"pattern": "(?=a)"}`} {
		_, err := newConfigSchema(source)
		require.Error(t, err, source)
	}
}
