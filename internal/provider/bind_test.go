package provider

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// countingSpec records the calls that it gets.
type countingSpec struct {
	Name  string `option:"name" required:"true"`
	calls *[]string
}

func (s *countingSpec) Validate(r *Request) error {
	*s.calls = append(*s.calls, "validate")
	return r.ValidateRange("minSize", "maxSize")
}

func (s *countingSpec) Bind(*Request) Binding {
	*s.calls = append(*s.calls, "bind")
	return Binding{}
}

func TestOptionsAreBoundOnceAndOnlyIfValid(t *testing.T) {
	fields := &schema.Field{Kind: schema.Block, Fields: []*schema.Field{
		{Name: "minSize", Option: "min_size", Kind: schema.Int}, {Name: "maxSize", Option: "max_size", Kind: schema.Int},
	}}
	fields.Link()
	for args, messages := range map[string][]string{
		`{"name": "a"}`: nil,
		`{"name": "a", "init_provider": {"min_size": 1}}`:                 nil,
		`{"name": "a", "min_size": 2, "max_size": 1}`:                     {"min_size: is above max_size"},
		`{"name": "a", "max_size": 1, "init_provider": {"min_size": 2}}`:  {"min_size: is above max_size"},
		`{"min_size": 2, "max_size": 1, "management_policies": "Create"}`: {"3 problems", "name: is required", "min_size: is above", "must include Observe"},
	} {
		var calls []string
		kind := &Kind{Fields: func() *schema.Field { return fields }, NewSpec: func() Spec { return &countingSpec{calls: &calls} }}
		_, err := kind.Bind(jsondoc.AsObject(jsondoc.ParseOrNil([]byte(args))), cloud.Env{Getenv: func(string) string { return "" }})
		if messages == nil {
			require.NoError(t, err, args)
			require.Equal(t, []string{"validate", "bind"}, calls, args)
			continue
		}
		require.Equal(t, []string{"validate"}, calls, args)
		for _, message := range messages {
			require.ErrorContains(t, err, message, args)
		}
	}
}
