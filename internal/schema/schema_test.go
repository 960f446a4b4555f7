package schema

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func testSchema() *Field {
	text, secret := &Spec{Kind: String}, &Rule{Secret: true}
	member := func(name string, kind Kind, rule *Rule, members ...Spec) Spec {
		spec := Spec{Name: name, Option: SnakeCase(name), Kind: kind, Rule: rule, Members: members}
		if kind == List || kind == Map {
			spec.Elem = text
		}
		return spec
	}
	return new(member("", Block, nil,
		member("bigCount", Int64, nil), member("count", Int, nil), member("labels", Map, nil),
		member("mode", String, &Rule{Enum: []string{"MODE_UNSPECIFIED", "ON", "OFF"}}), member("note", String, nil), member("on", Bool, nil),
		member("part", Block, nil, member("secretKey", String, secret), member("subKey", String, nil)), member("password", String, secret),
		member("ratio", Float, nil), member("status", String, &Rule{Mode: Output}), member("zones", List, nil),
	)).Build()
}

func parse(t *testing.T, source string) jsondoc.Object {
	t.Helper()
	value, err := jsondoc.Parse([]byte(source))
	require.NoError(t, err)
	return jsondoc.AsObject(value)
}

func TestDecodeTakesEverySpelling(t *testing.T) {
	for given, expected := range map[string]string{
		`{"count": " 3 "}`:                     `{"count":3}`,
		`{"count": 3.0, "ratio": "5e-1"}`:      `{"count":3,"ratio":0.5}`,
		`{"big_count": 9007199254740993}`:      `{"bigCount":"9007199254740993"}`,
		`{"bigCount": 1, "big_count": "1"}`:    `{"bigCount":"1"}`,
		`{"on": "Yes", "note": null}`:          `{"on":true}`,
		`{"on": 0, "note": 7}`:                 `{"note":"7","on":false}`,
		`{"mode": false}`:                      `{"mode":"OFF"}`,
		`{"zones": "a, b"}`:                    `{"zones":["a","b"]}`,
		`{"zones": ""}`:                        `{"zones":[]}`,
		`{"labels": "a_B=1, c.d=e=f"}`:         `{"labels":{"a_B":"1","c.d":"e=f"}}`,
		`{"labels": {"x_y": true, "z": null}}`: `{"labels":{"x_y":"true"}}`,
		`{"part": "{\"sub_key\": \"<&>\"}"}`:   `{"part":{"subKey":"<&>"}}`,
	} {
		decoded := testSchema().Decode(parse(t, given), nil)
		require.NoError(t, errors.Join(decoded.Errors...), given)
		require.Equal(t, expected, jsondoc.Format(decoded.Value), given)
	}
}

func TestSnakeCase(t *testing.T) {
	for name, option := range map[string]string{
		"enableL4ilbSubsetting": "enable_l4ilb_subsetting", "disableL4LbFirewall": "disable_l4_lb_firewall",
		"hugepageSize1g": "hugepage_size1g", "clusterIpv4Cidr": "cluster_ipv4_cidr", "podCIDRBlock": "pod_cidr_block", "ClusterId": "cluster_id",
	} {
		require.Equal(t, option, SnakeCase(name))
	}
}

func TestEqualMeanings(t *testing.T) {
	for _, c := range []struct {
		format   string
		desired  any
		observed string
		equal    bool
	}{
		{"version", "1.31", "1.31.4-gke.100", true},
		{"version", "1.31.4", "1.31.4-gke.100", true},
		{"version", "1.31.4-gke.99", "1.31.4-gke.100", true},
		{"version", "1.31.10", "1.31.4-gke.100", false},
		{"version", "1.4", "1.31.4-gke.100", true},
		{"version", "1.32", "1.31.4-aliyun.1", false},
		{"cidr_or_len", "/20", "10.0.0.0/20", true},
		{"cidr_or_len", "/2", "10.0.0.0/20", false},
		{"cidr", "2001:DB8:0::/32", "2001:db8::/32", true},
		{"link", "net", "projects/p/global/networks/net", true},
		{"link", "net", "projects/p/global/networks/subnet", false},
		{"link", "https://www.googleapis.com/compute/beta/projects/p/global/networks/n", "projects/p/global/networks/n", true},
		{"link", "projects/q/global/networks/n", "projects/p/global/networks/n", false},
		{"time_of_day", json.Number("960"), "16:00", true},
		{"time_of_day", "03:00", "3:00", true},
		{"timestamp", "2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z", true},
		{"duration", "1h30m", "5400s", true},
		{"duration", json.Number("0"), "", true},
		{"duration", "60s", "61s", false},
		{"recurrence", "freq=daily", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU", true},
		{"recurrence", "BYDAY=SU,SA;FREQ=WEEKLY", "FREQ=WEEKLY;BYDAY=SA,SU", true},
		{"recurrence", "FREQ=DAILY", "FREQ=WEEKLY;BYDAY=SA,SU", false},
	} {
		f := &Field{Kind: String, Rule: Rule{Format: c.format}}
		desired, err := f.scalar(c.desired)
		require.NoError(t, err)
		require.Equal(t, c.equal, f.sameScalar(desired, c.observed), "%+v", c)
	}
}

func TestSecretsShowNowhere(t *testing.T) {
	root := testSchema()
	live := parse(t, `{"password": "p", "part": {"subKey": "a", "secretKey": "s"}, "newField": 1}`)
	require.JSONEq(t, `{"newField":1,"part":{"subKey":"a"}}`, jsondoc.Format(root.Facts(live)))
	changes := Differ{}.Diff(root, parse(t, `{"password": "q", "part": {"secretKey": "t"}}`), live)
	require.Len(t, changes, 2)
	for _, c := range changes {
		require.Equal(t, []any{Masked, Masked}, []any{c.Before, c.After})
	}
}

func TestMergeDropsReadOnlyFieldsAndKeepsUnknownOnes(t *testing.T) {
	live := parse(t, `{"status": "UP", "newField": 1, "count": 2, "part": {"subKey": "a"}}`)
	require.JSONEq(t, `{"count":2,"newField":1,"on":false,"part":{"subKey":"a"}}`, jsondoc.Format(Differ{}.Merge(testSchema(), jsondoc.Object{"on": false}, live)))
}

func TestLabelsFollowGooglesRule(t *testing.T) {
	for text, allowed := range map[string][2]bool{ // as a key, as a value
		"env": {true, true}, "a_1-b": {true, true}, "größe": {true, true}, "環境": {true, true},
		"": {false, true}, "1st": {false, true}, "_a": {false, true},
		"Env": {false, false}, "a.b": {false, false}, "a b": {false, false}, "a\n": {false, false}, "a\xff": {false, false},
	} {
		require.Equal(t, allowed[0], isLabelKey(text), "%q", text)
		require.Equal(t, allowed[1], isLabelValue(text), "%q", text)
	}
}

func TestADurationIsSentAsExactSeconds(t *testing.T) {
	for given, expected := range map[string]string{"1.82": "1.82s", "0": "0s", "100": "100s", "1h30m": "5400s", "5ms": "0.005s"} {
		sent, err := readDuration(given)
		require.NoError(t, err)
		require.Equal(t, expected, sent)
	}
}
