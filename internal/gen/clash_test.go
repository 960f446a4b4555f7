package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
)

func TestASpellingStandsForOneOption(t *testing.T) {
	type credentials struct {
		Profile string `option:"profile" aliases:"account"`
	}
	for name, c := range map[string]struct {
		field   schema.Spec
		clashes []string
	}{
		"the same name":     {schema.Spec{Name: "profile", Option: "profile"}, []string{"profile stands for both profile and profile"}},
		"an alias":          {schema.Spec{Name: "account", Option: "account"}, []string{"account stands for both profile and account"}},
		"a renamed field":   {schema.Spec{Name: "profile", Option: "profile", Rule: &schema.Rule{Rename: "cluster_profile"}}, nil},
		"a read-only field": {schema.Spec{Name: "profile", Option: "profile", Rule: &schema.Rule{Mode: schema.Output}}, nil},
	} {
		fields := schema.Spec{Kind: schema.Block, Members: []schema.Spec{c.field}}
		require.Equal(t, c.clashes, clashes(options.Schema(fields.Build(), credentials{}).Fields), name)
	}
}
