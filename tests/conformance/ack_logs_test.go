package conformance

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/modules"
	"cloudkube/clusters/tests/emulator"
)

// requireExportChangesNothing exports a resource, runs each task, and returns the first one's options.
func requireExportChangesNothing(w *world, m ansible.Module, name object) (first object) {
	w.t.Helper()
	for _, task := range jsondoc.Objects(w.ok(fleet.Export, with(name, object{"kind": m.Name})).get("tasks")) {
		for action, options := range without(task, "name") {
			if w.same(modules.Named(action[len("cloudkube.clusters."):]), jsondoc.AsObject(options)); first == nil {
				first = jsondoc.AsObject(options)
			}
		}
	}
	return first
}

const auditedACK = `{audit_log_config: {enabled: true, sls_project_name: audit}, controlplane_log_components: [apiserver, kcm], controlplane_log_ttl: "7",
	encryption_provider_key: key-1, extra_sans: [a.example, b.example]}`

func TestACKLogsEncryptionAndNamesChangeInPlace(t *testing.T) {
	w := newWorld(t)
	w.ok(ack.Cluster, ackCluster(pro))
	task := ackCluster(auditedACK)
	require.Len(t, w.ok(fleet.Drift, object{"cluster": "shop", "provider": "ack", "spec": object{"cluster": args(auditedACK)}}).get("drift"), 6)
	require.Equal(t, []string{"ModifyCluster", "UpdateClusterAuditLogConfig", "UpdateControlPlaneLog", "UpdateKMSEncryption"},
		w.converge(ack.Cluster, with(task, args(`allow_disruption: false`))).actions())
	require.Subset(t, requireExportChangesNothing(w, ack.Cluster, args(`name: shop`)), viaJSON[object](args(auditedACK)))

	w.converge(ack.Cluster, ackCluster(`controlplane_log_components: [scheduler]`))
	w.same(ack.Cluster, ackCluster(`controlplane_log_ttl: 7`))
	w.refused(ack.Cluster, ackCluster(`{controlplane_log_ttl: 5000, timezone: UTC}`), "controlplane_log_ttl: must be a number of days")
	off := w.converge(ack.Cluster, ackCluster(`{audit_log_config: {enabled: false, sls_project_name: x}, controlplane_log_components: [], extra_sans: []}`))
	require.Contains(t, off.warnings(), "sls_project_name is ignored while the audit log is off")
}

func TestANewACKClusterNeedsNoUpdateForThem(t *testing.T) {
	out := newWorld(t).converge(ack.Cluster, ackCluster(auditedACK, pro, `pod_vswitch_ids: [vsw-2]`))
	require.Equal(t, []string{"CreateCluster"}, out.actions())
	require.Empty(t, out.get("warnings"))
}

func TestACKEncryptionIsTurnedOffOnlyByName(t *testing.T) {
	w := newWorld(t)
	w.ok(ack.Cluster, ackCluster(`cluster_spec: ack.standard`))
	keyed := ackCluster(`encryption_provider_key: key-1`)
	require.Contains(t, w.same(ack.Cluster, keyed).warnings(), "only a Pro cluster encrypts Secrets")
	w.refused(ack.Cluster, ackCluster(`disable_encryption: false`), "encryption_provider_key: is required")
	w.converge(ack.Cluster, with(keyed, args(pro)))

	require.Contains(t, w.same(ack.Cluster, ackCluster(`encryption_provider_key: ""`)).warnings(), "Secrets stay encrypted")
	w.refused(ack.Cluster, with(keyed, args(`disable_encryption: true`)), "disable_encryption: contradicts encryption_provider_key")
	w.refused(ack.Cluster, with(keyed, args(`{name: new, disable_encryption: true}`)), "disable_encryption: contradicts encryption_provider_key")
	// ACK refuses this until five minutes have passed.
	require.Greater(t, len(w.converge(ack.Cluster, ackCluster(`{encryption_provider_key: "", disable_encryption: true}`)).writes()), 1)
	w.converge(ack.Cluster, keyed)
}

func TestACKLogsThatTheCallerMayNotRead(t *testing.T) {
	w, _ := withACK(t)
	w.Inject(emulator.Fault{Action: "GetClusterAuditProject", Kind: emulator.Fault403, Times: -1})
	require.Contains(t, w.same(ack.Cluster, args(`{name: shop, audit_log_config: {enabled: true}}`)).warnings(), "audit_log_config could not be checked")

	w.ok(ack.NodePool, ackPool())
	dest := w.env["HOME"] + "/shop.yml"
	w.ok(fleet.Export, object{"kind": ack.Cluster.Name, "name": "shop", "dest": dest})
	file, err := os.ReadFile(dest)
	require.NoError(t, err)
	require.Regexp(t, `(?s)# The cloud does not report these options of a cluster.*#   snat_entry\n.*#   audit_log_config\n# .* of a node pool.*#   node_config.node_os_config.sysctl\n`, string(file))
}

func TestANewACKClusterWithWhatOnlyAnUpdateTakes(t *testing.T) {
	w := newWorld(t)
	out := w.converge(ack.Cluster, ackCluster(`{endpoint_public_access: true, api_server_eip_id: eip-1, system_events_logging: {enabled: true},
		control_plane_endpoints_config: {internal_dns_config: {enabled: true}}}`))
	require.Subset(t, viaJSON[object](w.ACKUnreported(jsondoc.Text(out.get("cluster_id")))), args(`{api_server_eip_id: eip-1, system_events_logging: {enabled: true}}`))
	require.Nil(t, jsondoc.Get(out.writes()[0].Body, "endpoint_public_access"))
}
