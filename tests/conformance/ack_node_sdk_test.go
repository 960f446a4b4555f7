package conformance

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
)

// withoutPools returns an endpoint of the world at which no node is in a pool, which the emulator itself never has.
func (w *world) withoutPools() object {
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		recorded := httptest.NewRecorder()
		w.ServeHTTP(recorded, request)
		body := recorded.Body.Bytes()
		if request.Header.Get("X-Acs-Action") == "DescribeClusterNodes" {
			body = regexp.MustCompile(`"np[0-9a-f]{32}"`).ReplaceAll(body, []byte(`""`))
		}
		reply.WriteHeader(recorded.Code)
		_, _ = io.Copy(reply, bytes.NewReader(body))
	}))
	w.t.Cleanup(server.Close)
	return object{"alicloud_endpoint": server.URL}
}

func TestAlibabasSDKAgreesOnNodesAndGrants(t *testing.T) {
	t.Parallel()
	acksdktest.Require(t)
	theirs, ours := newWorldWith(t, emulator.Options{}), newWorldWith(t, emulator.Options{})
	id := theirs.AddACKCluster("shop")
	ours.AddACKCluster("shop")
	poolID := theirs.ok(ack.NodePool, ackPool()).get("nodepool_info.nodepool_id")
	ours.ok(ack.NodePool, ackPool())
	address := regexp.MustCompile(`10\.\d+\.\d+\.\d+`)
	agree := func(m ansible.Module, task object, method string, arguments ...any) {
		t.Helper()
		theirs.ClearRequests()
		acksdktest.Call(t, theirs.url, method, arguments...)
		expected, actual := outcome{requests: theirs.Requests()}.writes(), ours.ok(m, task).writes()
		require.Len(t, actual, 1, method)
		require.Equal(t, address.ReplaceAllString(wire(t, expected[0]), "IP"), address.ReplaceAllString(wire(t, actual[0]), "IP"))
		theirs.same(m, without(task, "alicloud_endpoint"))
	}

	agree(ackNode, attaching(), "attachInstancesToNodePool", id, poolID, args(`{instances: [i-a, i-b], format_disk: false, keep_instance_name: true}`))
	agree(ackNode, attaching(`{instance_ids: [i-c, i-d], format_disk: true, keep_instance_name: false, password: Secret-Pass1}`),
		"attachInstancesToNodePool", id, poolID, args(`{instances: [i-c, i-d], format_disk: true, keep_instance_name: false, password: Secret-Pass1}`))
	agree(ackNode, attaching(`state: absent`), "removeNodePoolNodes", id, poolID, args(`{instance_ids: [i-a, i-b], drain_node: true, release_node: false}`))
	agree(ackNode, removing(`{instance_ids: i-c, drain_node: false, release_node: true}`),
		"removeNodePoolNodes", id, poolID, args(`{instance_ids: [i-c], drain_node: false, release_node: true}`))
	agree(ackNode, with(removing(`instance_ids: i-d`), ours.withoutPools()),
		"deleteClusterNodes", id, object{"nodes": []any{theirs.ACKInstance("i-d").Name}, "drain_node": true, "release_node": false})

	for task, grant := range map[string]string{
		`{}`: `{role_type: cluster, role_name: dev, is_custom: false, is_ram_role: false}`,
		`{role_name: reader, is_custom: true, namespace: a, is_ram_role: true}`: `{role_type: namespace, namespace: a, role_name: reader, is_custom: true, is_ram_role: true}`,
	} {
		body := []any{with(args(grant), object{"cluster": id})}
		agree(ackPermission, granting(task), "updateUserPermissions", developer, object{"mode": "patch", "body": body})
		agree(ackPermission, granting(task, `state: absent`), "updateUserPermissions", developer, object{"mode": "delete", "body": body})
	}
}
