package stack

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/schema"
)

func TestMerge(t *testing.T) {
	type object = jsondoc.Object
	root := options.Schema(&schema.Field{Fields: []*schema.Field{{Name: "project", Option: "project", Kind: schema.String}}}, struct {
		Region string `option:"alicloud_region" aliases:"region"`
		Kind   string `option:"auth_kind" exclusive_group:"credential" enum:"a,b"`
		Token  string `option:"token" exclusive_group:"credential"`
		File   string `option:"file" exclusive_group:"credential"`
	}{})
	for name, c := range map[string]struct{ own, shared, want object }{
		"a part's value wins in any spelling":        {object{"region": "a"}, object{"alicloud_region": "b"}, object{"region": "a"}},
		"null counts as omitted":                     {object{"region": nil}, object{"alicloud_region": "b"}, object{"alicloud_region": "b"}},
		"its own credential replaces the stack's":    {object{"token": "t"}, object{"auth_kind": "a", "file": "f"}, object{"token": "t"}},
		"auth_kind alone goes with the stack's":      {object{"auth_kind": "a"}, object{"file": "f"}, object{"auth_kind": "a", "file": "f"}},
		"one layer's credential stays whole":         {nil, object{"auth_kind": "a", "file": "f"}, object{"auth_kind": "a", "file": "f"}},
		"only its own unknown options are passed on": {object{"typo": 1}, object{"enroll": true}, object{"typo": 1}},
		"a cloud's field is never inherited":         {nil, object{"project": "p"}, object{}},
	} {
		t.Run(name, func(t *testing.T) {
			args, _ := merge(root, layer{args: c.own, own: true}, layer{args: c.shared})
			require.Equal(t, c.want, args)
		})
	}
}
