package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATimeoutSaysWhatWasMissing(t *testing.T) {
	w, _ := withKubernetes(t)
	w.AddACKCluster("shop")
	for condition, reason := range map[string]string{
		`kind: Deploymnet, name: a`:                             "the cluster has no kind Deploymnet (did you mean Deployment?)",
		`api_version: apps/v2, kind: Deployment, name: a`:       "the cluster has no kind Deployment in apps/v2",
		`kind: Deployment, name: a`:                             "there is no Deployment a in the namespace default",
		`kind: Node, name: a`:                                   "there is no Node a in the cluster",
		`kind: Service, name: kubernetes, json_path: $.missing`: "the Service kubernetes in the namespace default has nothing at $.missing",
	} {
		w.fails(ack.Addons, waitFor(`{timeout: 1, operator: NotEmpty, `+condition+`}`), "does not hold after 1 s", reason)
	}
}

func TestStrictNamesAnUnknownKind(t *testing.T) {
	w, _ := withKubernetes(t)
	w.AddACKCluster("shop")
	strict := func(condition string) object {
		return with(waitFor(`{name: a, timeout: 1, `+condition+`}`), args(`{validation_mode: Strict, addons: [{name: poseidon}]}`))
	}
	for kind, nearest := range map[string]string{"Deploymnet": "Deployment", "Secert": "Secret", "pods": "Pod"} {
		w.refused(ack.Addons, strict(`operator: Empty, kind: `+kind), "wait_until[0].kind: the cluster has no kind "+kind, "did you mean "+nearest+"?")
	}
	require.Contains(t, w.ok(ack.Addons, strict(`operator: Empty, kind: Rule`)).warnings(), "holds only because the cluster has no kind Rule")
	require.Contains(t, w.fails(ack.Addons, strict(`operator: NotEmpty, kind: Deploymnet`), "after 1 s").warnings(), "it is waited for")
	require.Contains(t, w.ok(ack.Addons, waitFor(`{name: a, operator: Empty, kind: Deploymnet}`)).warnings(), "did you mean Deployment?")
	require.Nil(t, w.ok(ack.Addons, with(strict(`operator: Empty, kind: Rule, stage: Delete`), args(`state: absent`))).get("warnings"))
}
