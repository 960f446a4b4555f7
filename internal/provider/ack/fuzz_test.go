package ack

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func FuzzConfigSchema(f *testing.F) {
	f.Add(testSchema, `{"names": ["a", 1], "limits": {"cpu": 1}, "child": {"tls": {"on": true}}, "circle": 1}`)
	f.Add(`{"additionalProperties": {"enum": [1], "not": {}}}`, `{}`)
	f.Fuzz(func(t *testing.T, source, given string) {
		const secret = "Secret-4f1c"
		config, isObject := jsondoc.ParseOrNil([]byte(given)).(jsondoc.Object)
		schema, err := newConfigSchema(source)
		if err != nil || !isObject || strings.Contains(jsondoc.Format([]any{schema.root, config}), secret) {
			t.Skip()
		}
		config["size"] = secret
		for _, problem := range schema.validate(config, config) {
			require.NotContains(t, problem.Error(), secret)
		}
	})
}
