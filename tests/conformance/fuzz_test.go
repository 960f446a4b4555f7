package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/modules"
	"cloudkube/clusters/internal/schema"
)

// FuzzArgs feeds the args reader and every module's decoder. What decodes must survive a second
// reading, and once merged over anything live it must be no difference from that.
func FuzzArgs(f *testing.F) {
	for _, s := range subjects() {
		f.Add([]byte(jsondoc.Format(s.update)), []byte(jsondoc.Format(s.create)))
	}
	f.Add([]byte(`{"share_settings": {"project_map": {"a": null}}, "tags": "a=b", "maintenance_window": {"start_time": 720}}`), []byte(`{}`))
	f.Add([]byte(`{"config": {"taints": [{"key": "a", "effect": "NoSchedule"}], "max_run_duration": "1h"}, "version": "v1.30"}`), []byte(`{"locations": "a,b"}`))
	var schemas []*schema.Field
	for _, m := range modules.EntryPoints() {
		schemas = append(schemas, m.Schema())
	}
	f.Fuzz(func(t *testing.T, task, other []byte) {
		wish, err := ansible.ParseArgs(task)
		live, _ := ansible.ParseArgs(other)
		if err != nil {
			return
		}
		for _, root := range schemas {
			decode := func(options object) schema.Decoded { return root.Decode(options, func(string) string { return "" }) }
			want, have := decode(wish), decode(live).Value
			for _, member := range root.Fields {
				value := want.Value[member.Name]
				if value == nil || member.Parent.Type == "" || len(want.Errors) > 0 {
					continue
				}
				one := object{member.Name: value}
				require.Equal(t, value, decode(one).Value[member.Name], "it reads back the same")
				for _, policy := range []schema.Differ{{}, {KeepLabels: true}} {
					merged := object{member.Name: policy.Merge(member, value, have[member.Name])}
					require.Empty(t, policy.Diff(root, one, merged), member.Name)
				}
			}
		}
	})
}
