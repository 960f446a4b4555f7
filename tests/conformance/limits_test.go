package conformance

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func serve(t *testing.T, handler http.HandlerFunc) object {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return object{"api_endpoints": object{"container": server.URL, "compute": server.URL}, "alicloud_endpoint": server.URL}
}

func TestAnEndlessReplyIsRefused(t *testing.T) {
	endless := serve(t, func(reply http.ResponseWriter, _ *http.Request) {
		chunk := bytes.Repeat([]byte(" "), 1<<20)
		for range 1024 {
			if _, err := reply.Write(chunk); err != nil {
				return
			}
		}
	})
	newWorld(t).refused(gke.Cluster, with(cluster(), object{"api_endpoints": endless["api_endpoints"]}), "the reply is larger than 256 MiB")
}

func TestEndlessPagingIsRefused(t *testing.T) {
	pages := 0
	endless := serve(t, func(reply http.ResponseWriter, _ *http.Request) {
		pages++
		_, _ = fmt.Fprintf(reply, `{"nextPageToken": "%d", "clusters": [{"cluster_id": "c%[1]d"}]}`, pages)
	})
	w := newWorld(t)
	w.refused(gce.NodeGroupInfo, object{"zone": zone, "api_endpoints": endless["api_endpoints"]}, "does not end after 2000 pages")
	w.refused(ack.ClusterInfo, object{"alicloud_endpoint": endless["alicloud_endpoint"]}, "does not end after 2000 pages")
	require.Equal(t, 4000, pages)
}

func TestHugeOptionsAreRefused(t *testing.T) {
	w := withCluster(t)
	zones := strings.Repeat("us-central1-a,", 20000)
	w.refused(gke.Cluster, with(cluster(), object{"locations": zones}), "locations: has more than 10000 entries")
	w.refused(gke.Cluster, with(cluster(), object{"service_account_file": "/dev/zero"}), "larger than 16 MiB")

	bomb := []byte("profiles:\n  a0: &a0 {k: [x, x]}\n")
	for i := 1; i < 40; i++ {
		bomb = fmt.Appendf(bomb, "  a%d: &a%[1]d {k: [*a%d, *a%[2]d]}\n", i, i-1)
	}
	w.env["CLOUDKUBE_PROVIDER_CONFIG"] = w.file("bomb.yml", bomb)
	w.refused(gke.Cluster, cluster(`provider_config_ref: {name: a1}`), "is not valid YAML")
}
