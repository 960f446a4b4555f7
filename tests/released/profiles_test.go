package released

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
)

// Users write this file, so -pin does not: a release needs one of its own only when the format grows.
func TestAReleasedProfileFileIsStillRead(t *testing.T) {
	t.Parallel()
	eachRelease(t, "providers.txt", func(t *testing.T, pinned string) {
		t.Helper()
		w := newWorld(t)
		w.create(gke.resources[0], soleTenant.resources[0], ack.resources[0], ack.resources[1])
		requireUntouched := w.place(".config/cloudkube/providers.yml", w.thaw(pinned))
		write(t, w.path(".config/cloudkube/keys/prod.json"), string(w.ServiceAccountKey(w.url, robot)))
		id, secret := w.AlibabaUser("ops")
		write(t, w.path(".aliyun/config.json"), asJSON(object{
			"profiles": []any{object{"name": "ops", "mode": "AK", "access_key_id": id, "access_key_secret": secret}},
		}))
		// Only the profile can lead to the resources.
		w.env["GCP_PROJECT"], w.env["ALIBABA_CLOUD_REGION"] = "other-project", "cn-beijing"
		for _, name := range []string{"CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER", "CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE", "ALICLOUD_CS_ENDPOINT"} {
			w.env[name] = w.url + "/wrong/"
		}

		for _, c := range []struct{ module, options, caller string }{
			{"gcp_container_cluster", `{name: shop, provider_config_ref: {name: prod}}`, robot},
			{"gcp_compute_node_template", `{name: large, provider_config_ref: {name: prod}}`, robot},
			{"ali_cs_node_pool", `{name: web, cluster_name: store, provider_config_ref: {name: china, kind: ClusterProviderConfig}}`, "ops"},
		} {
			w.same(c.module, args(c.options))
			var callers []string
			for _, request := range w.Requests() {
				callers = append(callers, request.Principal)
			}
			require.Contains(t, callers, c.caller)
			require.NotContains(t, callers, emulator.Principal)
			require.NotContains(t, callers, emulator.AlibabaOwner)
		}
		requireUntouched()
	})
}
