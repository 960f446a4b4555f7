package released

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheComparisonTellsBreaksFromAdditions(t *testing.T) {
	const released = `
name: {type: str, required: true, aliases: [id]}
mode: {type: str, default: a, choices: [a, b]}
zone: {type: str, description: [Falls back to the environment variable C(A) or C(B).]}
disk: {type: dict, suboptions: {size: {type: int}}}
`
	factsOf := func(options string) facts {
		f := facts{"module m: exists": true}
		f.addOptions("module m option ", args(options))
		return f
	}
	for name, c := range map[string]struct{ from, to, want string }{
		"nothing":                  {"", "", ""},
		"a new option":             {"mode:", "more: {type: str, default: x, choices: [x]}\nmode:", ""},
		"a new choice":             {"[a, b]", "[a, b, c]", ""},
		"a new alias":              {"[id]", "[id, key]", ""},
		"a new variable":           {"C(A) or", "C(A) or C(C) or", ""},
		"no longer required":       {"required: true, ", "", ""},
		"required in a new block":  {"mode:", "more: {type: dict, suboptions: {x: {type: str, required: true}}}\nmode:", ""},
		"a renamed member":         {"size:", "gb:", "gone or changed: module m option disk.size: type int"},
		"another type":             {"type: int", "type: str", "gone or changed: module m option disk.size: type int"},
		"another default":          {"default: a", "default: b", `gone or changed: module m option mode: default "a"`},
		"a lost choice":            {"[a, b]", "[a]", `gone or changed: module m option mode: choice "b"`},
		"a lost alias":             {"[id]", "[]", "gone or changed: module m option name: alias id"},
		"variables in a new order": {"C(A) or C(B)", "C(B) or C(A)", "gone or changed: module m option zone: env A before B"},
		"now required":             {"zone: {", "zone: {required: true, ", "newly imposed: module m option zone: required"},
		"a new required option":    {"mode:", "more: {type: str, required: true}\nmode:", "newly imposed: module m option more: required"},
		"a new required member":    {"size:", "kind: {type: str, required: true}, size:", "newly imposed: module m option disk.kind: required"},
		"a default where none was": {"type: int", "type: int, default: 1", "newly imposed: module m option disk.size: default 1"},
		"choices where none were":  {"zone: {", "zone: {choices: [x], ", `newly imposed: module m option zone: choice "x"`},
	} {
		t.Run(name, func(t *testing.T) {
			require.Contains(t, released, c.from)
			current := factsOf(strings.Replace(released, c.from, c.to, 1))
			require.Equal(t, c.want, strings.Join(breaks(parseFacts(factsOf(released).String()), current), "\n"))
		})
	}
}

func TestAResultMayGainKeysAndNotLoseThem(t *testing.T) {
	few, more := facts{}, facts{}
	few.addResult("module m on create", args(`{id: a}`))
	more.addResult("module m on create", args(`{id: a, ready: true}`))
	require.Empty(t, breaks(few, more))
	require.Equal(t, []string{"gone or changed: module m on create: returns ready as bool"}, breaks(more, few))
}
