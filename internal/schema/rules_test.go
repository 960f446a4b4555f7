package schema

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

// ruleSchema has a field for each rule about comparing and merging.
func ruleSchema() *Field {
	field := func(name string, kind Kind, rule Rule, members ...Spec) Spec {
		spec := Spec{Name: name, Option: SnakeCase(name), Kind: kind, Rule: &rule, Members: members}
		if kind == List {
			spec.Members, spec.Elem = nil, &Spec{Kind: lo.Ternary(members == nil, String, Block), Members: members}
		}
		return spec
	}
	text := func(name string) Spec { return field(name, String, Rule{}) }
	return new(field("", Block, Rule{},
		field("taints", List, Rule{Via: "set", Keys: []string{"key", "effect"}, Whole: true, Disrupts: OnEviction}, text("key"), text("value"), text("effect")),
		field("disks", List, Rule{Via: "set", ByPosition: true}, text("size"), text("encrypted")),
		field("addresses", List, Rule{Via: "set", Set: true, Format: "ip_or_network"}),
		field("links", List, Rule{Via: "set", Set: true, Format: "link", NeverEmpty: true}),
		field("scope", String, Rule{Via: "set", Enum: []string{"UNSPECIFIED", "CLUSTER", "VPC"}, Default: "CLUSTER"}),
		field("limits", Block, Rule{Via: "set"}, field("run", String, Rule{Format: "duration"}), field("soak", String, Rule{Format: "duration", Default: "3600s"})),
		field("price", String, Rule{Via: "set", Format: "decimal", KnownAs: []string{"spot_price"}}),
		field("version", String, Rule{Via: "set", Format: "version"}),
		field("pools", List, Rule{Mode: Initial, Keys: []string{"name"}, ManagedBy: "the_pool_module"},
			text("name"), text("machine"), field("count", Int, Rule{NeverCompared: true})),
		field("image", String, Rule{Mode: Initial}),
	)).Build()
}

func decode(t *testing.T, root *Field, task string) jsondoc.Object {
	t.Helper()
	decoded := root.Decode(parse(t, task), nil)
	require.Empty(t, decoded.Errors)
	return decoded.Value
}

func TestChangesByRule(t *testing.T) {
	const evicting = `{"taints": [{"key": "a", "value": "1", "effect": "NoExecute"}]}`
	for name, c := range map[string]struct {
		live, task, sent, refusal string
		disruptive                bool
	}{
		"a new evicting taint": {live: `{}`, task: evicting, sent: evicting, disruptive: true},
		"its value changes":    {live: strings.Replace(evicting, "1", "2", 1), task: evicting, sent: evicting, disruptive: true},
		"it goes":              {live: evicting, task: `{"taints": []}`, sent: `{"taints": []}`},
		"an entry's unknown member": {
			live: `{"taints": [{"key": "a", "value": "0", "effect": "NoSchedule", "new": 1}]}`, task: `{"taints": [{"key": "a", "effect": "NoSchedule"}]}`,
			sent: `{"taints": [{"key": "a", "effect": "NoSchedule", "new": 1}]}`,
		},
		"an entry keeps its other members": {
			live: `{"disks": [{"size": "1", "encrypted": "true"}]}`, task: `{"disks": [{"size": "2"}]}`, sent: `{"disks": [{"size": "2", "encrypted": "true"}]}`,
		},
		"addresses in other spellings":  {live: `{"addresses": ["FD00:0::1/128", "10.0.0.9/24"]}`, task: `{"addresses": ["10.0.0.0/24", "fd00::1"]}`},
		"links in other spellings":      {live: `{"links": ["projects/p/pools/a", "b"]}`, task: `{"links": ["projects/p/pools/b", "a"]}`},
		"a namesake in another place":   {live: `{"links": ["projects/p/pools/a"]}`, task: `{"links": ["projects/q/pools/a"]}`, sent: `{"links": ["projects/q/pools/a"]}`},
		"a list that cannot be empty":   {live: `{"links": ["a"]}`, task: `{"links": []}`, refusal: "links cannot be cleared"},
		"the default, where omitted":    {live: `{}`, task: `{"scope": "CLUSTER"}`},
		"unspecified is the default":    {live: `{"scope": "CLUSTER"}`, task: `{"scope": "UNSPECIFIED"}`},
		"unspecified resets":            {live: `{"scope": "VPC"}`, task: `{"scope": "UNSPECIFIED"}`, sent: `{"scope": "CLUSTER"}`},
		"an empty duration resets":      {live: `{"limits": {"soak": "5s"}}`, task: `{"limits": {"soak": ""}}`, sent: `{"limits": {"soak": "3600s"}}`},
		"an empty duration is not sent": {live: `{}`, task: `{"limits": {"run": "", "soak": "1m"}}`, sent: `{"limits": {"soak": "60s"}}`},
		"a duration without a default":  {live: `{"limits": {"run": "5s"}}`, task: `{"limits": {"run": ""}}`, refusal: "limits.run cannot be cleared"},
		"a number as text":              {live: `{"price": "0.720"}`, task: `{"price": 0.72}`},
		"a block as a list of one":      {live: `{"limits": {"run": "5s"}}`, task: `{"limits": [{"run": 5}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			root, live := ruleSchema(), parse(t, c.live)
			desired := decode(t, root, c.task)
			changes := Differ{}.Diff(root, desired, live)
			if c.refusal != "" {
				require.ErrorContains(t, CheckUpdatable(changes), c.refusal)
				return
			}
			if c.sent == "" {
				require.Empty(t, changes)
				return
			}
			require.Len(t, changes, 1)
			require.Equal(t, c.disruptive, changes[0].Disruptive)
			require.JSONEq(t, c.sent, jsondoc.Format(Differ{}.Merge(root, desired, live)))
		})
	}
}

func TestWhatIsNotEnforcedIsNamed(t *testing.T) {
	live := parse(t, `{"version": "1.33.5-gke.1", "pools": [{"name": "web", "machine": "small", "count": 9}, {"name": "other"}]}`)
	for task, note := range map[string]string{
		`{"version": "1.32"}`:                      "",
		`{"version": "1.33.5"}`:                    "",
		`{"version": "1.34.1"}`:                    "",
		`{"version": "1.33.2"}`:                    "version is 1.33.2, but it runs 1.33.5-gke.1; versions are minimums, and nothing is downgraded",
		`{"image": "not reported"}`:                "",
		`{"pools": [{"name": "web", "count": 1}]}`: "",
		`{"pools": [{"name": "web", "machine": "big"}, {"name": "gpu"}]}`: "pools counts at creation only, so this is not applied: " +
			`in web, machine (have "small", want "big"); gpu does not exist. the_pool_module would apply it`,
	} {
		root := ruleSchema()
		require.Equal(t, note, strings.Join(Differ{}.Unenforced(root, decode(t, root, task), live), "\n"), task)
	}
}

func TestAnEmptyTextForAListIsExplained(t *testing.T) {
	require.Empty(t, ruleSchema().Decode(parse(t, `{"addresses": [], "links": "[]"}`), nil).Warnings)
	require.Contains(t, ruleSchema().Decode(parse(t, `{"addresses": ""}`), nil).Warnings[0], "addresses is an empty text, which is read as the empty list")
}

func TestAnotherToolsNameLeadsToTheOption(t *testing.T) {
	require.EqualError(t, ruleSchema().Decode(parse(t, `{"spot_price": 1}`), nil).Errors[0], "spot_price: unknown option; here it is called price")
}
