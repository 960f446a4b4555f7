package conformance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/tests/emulator"
)

// refusedInBothModes requires the same refusal in check mode and in a real run.
func (w *world) refusedInBothModes(m ansible.Module, options object, parts ...string) {
	w.t.Helper()
	w.refused(m, with(options, object{"_ansible_check_mode": true}), parts...)
	w.refused(m, options, parts...)
}

func TestMistakesInANewACKCluster(t *testing.T) {
	w := newWorld(t)
	const pool = `nodepools: [{nodepool_info: {name: web}, scaling_group: {instance_types: a, vswitch_ids: b`
	for task, message := range map[string]string{
		`name: c.d`:                                                      "name: must have at most 63 letters",
		`tags: {u: "https://a"}`:                                         `tags["u"]`,
		`container_cidr: 172.21.0.0/16`:                                  "overlaps service_cidr",
		`addons: null`:                                                   "must hold a network add-on",
		`addons: [logtail-ds]`:                                           "must hold a network add-on",
		`addons: [flanel]`:                                               "did you mean flannel?",
		`addons: [flannel, logtail]`:                                     "did you mean logtail-ds?",
		`addons: [flannel, terway-eniip]`:                                "one network add-on",
		`addons: [flannel, {name: poseidon, version: v9}]`:               "version v9 of poseidon is not on offer",
		`nodepools: [{scaling_group: {instance_types: a}}]`:              "nodepools[0].scaling_group.vswitch_ids: is required",
		pool + `, soc_enabled: true}}]`:                                  "nodepools[0].scaling_group.soc_enabled: cannot be given",
		pool + `, key_pair: k, login_password: pw-123456}}]`:             "together with key_pair",
		pool + `}, auto_scaling: {min_instances: 3, max_instances: 2}}]`: "nodepools[0].auto_scaling.min_instances",
	} {
		w.refusedInBothModes(ack.Cluster, ackCluster(task), message)
	}
}

func TestANewACKClusterIsNotRefusedOnAGuess(t *testing.T) {
	for _, kind := range []string{emulator.Fault403, emulator.Fault500} {
		w := newWorld(t)
		w.Inject(emulator.Fault{Action: "ListAddons", Kind: kind, Times: -1})
		require.Contains(t, w.check(ack.Cluster, ackCluster(`addons: [a-new-network]`)).warnings(), "could not be checked")
		w.converge(ack.Cluster, ackCluster(`addons: [terway-eniip, logtail-ds]`))
	}
	w := newWorld(t)
	w.check(ack.Cluster, ackCluster(`{cluster_profile: Serverless, addons: null}`))
	w.converge(ack.Cluster, ackCluster(`addons: [{name: kube-flannel-ds, disabled: true}]`))
}

func TestTerwayNeedsVSwitchesForItsPods(t *testing.T) {
	w := newWorld(t)
	require.Contains(t, w.converge(ack.Cluster, ackCluster(`name: old`)).warnings(), "PodVswitchId")
	w.SetACKQuirks(emulator.ACKQuirks{RequirePodVSwitches: true})
	out := w.converge(ack.Cluster, ackCluster(`addons: [{name: terway-eniip, config: {PodVswitchId: '{"cn-hangzhou-k": ["vsw-2"]}'}}]`))
	require.Empty(t, out.get("warnings"))
	exported := tasksIn(w.ok(fleet.Export, object{"kind": ack.Cluster.Name, "name": out.get("cluster_id")}).get("tasks"), ack.Cluster.Name)
	w.converge(ack.Cluster, with(exported[0], args(`name: copy`)))
}

func TestMistakesInAnACKUpdate(t *testing.T) {
	w, id, _ := withACKPool(t, `auto_scaling: {enable: true, max_instances: 3}`)
	w.EditACKCluster(id, patchWith(`cluster_spec: ack.standard`))
	for task, message := range map[string]string{
		`name: c.d`:                  "name: must have at most 63 letters",
		`tags: {u: "https://a"}`:     `tags["u"]`,
		`tags: {u: ""}`:              "needs a value",
		`tags: {ack.aliyun.com: x}`:  "is set by ACK",
		`cluster_spec: ack.pro.smal`: "cluster_spec: must be ack.standard",
	} {
		w.refusedInBothModes(ack.Cluster, with(args(`deletion_protection: true`, task), object{"cluster_id": id}), message)
	}
	for task, message := range map[string]string{
		`name: a_b`:                                     "name: must have at most 63 letters",
		`auto_scaling: {min_instances: 4}`:              "would be 4, which is above max_instances (3)",
		`{name: new, auto_scaling: {min_instances: 1}}`: "above max_instances (0)",
		`scaling_group: {tags: {u: "acs:x"}}`:           `scaling_group.tags["u"]`,
		`scaling_group: {instance_types: []}`:           "cannot be cleared",
		`scaling_group: {system_disk_size: 9999}`:       "at most 2048",
		`scaling_group: {security_group_ids: [sg-9]}`:   "cannot change after creation",
	} {
		w.refusedInBothModes(ack.NodePool, ackPool(`management: {enable: true}`, task), message)
	}

	w.EditACKCluster(id, patchWith(`{name: c.d, tags: [{key: u, value: "https://a"}, {key: e, value: ""}]}`))
	w.converge(ack.Cluster, args(`{name: c.d, tags: {u: "https://a", e: "", n: new}}`))
}

func TestTurningRRSAOffGoesFirst(t *testing.T) {
	w := newWorld(t)
	w.ok(ack.Cluster, ackCluster(`rrsa_config: {enabled: true}`))
	task := ackCluster(`{rrsa_config: {enabled: false}, tags: {a: b}}`)
	w.SetACKQuirks(emulator.ACKQuirks{KeepRRSA: true})
	require.False(t, w.fails(ack.Cluster, task, "RRSA cannot be turned off").changed())
	w.SetACKQuirks(emulator.ACKQuirks{})
	w.converge(ack.Cluster, task)
}

func TestAnAddonWithoutASchemaIsConfigured(t *testing.T) {
	w, id := withACK(t)
	w.PutACKAddon(id, "arms-prometheus", "1.1.9", `{"a": "1"}`)
	for _, name := range []string{"arms-prometheus", "storage-operator"} {
		require.Contains(t, w.converge(ack.Addons, addons(`addons: [{name: `+name+`, config: {a: "2"}}]`)).warnings(), "ACK has no schema for it")
	}
}

func TestOrdinaryACKSpellings(t *testing.T) {
	w := newWorld(t)
	w.converge(ack.Cluster, ackCluster(`addons: [terway-eniip, logtail-ds]`))
	w.converge(ack.Addons, addons(`addons: [poseidon, {name: arms-prometheus}]`))
	priced := func(limit string) object {
		return ackPool(`scaling_group: {spot_price_limit: [{instance_type: a, price_limit: ` + limit + `}]}`)
	}
	require.Contains(t, w.converge(ack.NodePool, priced(`0.72`)).bodies()[0], `"price_limit":"0.72"`)
	w.same(ack.NodePool, priced(`"0.720"`))

	for theirs, ours := range map[string]string{
		"pod_cidr": "container_cidr", "new_nat_gateway": "snat_entry", "enable_rrsa": "rrsa_config.enabled", "version": "kubernetes_version",
		"worker_vswitch_ids": "vswitch_ids", "slb_internet_enabled": "endpoint_public_access", "custom_san": "extra_sans",
	} {
		w.refused(ack.Cluster, ackCluster(theirs+`: x`), "here it is called "+ours)
	}
	for theirs, ours := range map[string]string{
		`key_name: x`: "scaling_group.key_pair", `scaling_group: {key_name: x}`: "scaling_group.key_pair", `password: x`: "scaling_group.login_password",
		`scaling_config: {}`: "auto_scaling", `auto_scaling: {max_size: 1}`: "auto_scaling.max_instances", `node_pool_name: x`: "name",
	} {
		w.refused(ack.NodePool, ackPool(theirs), "here it is called "+ours)
	}
}
