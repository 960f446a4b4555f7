package alibaba

import (
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/tests/emulator"
)

func TestAnInstanceRolesKeySignsCalls(t *testing.T) {
	world := emulator.New(emulator.Options{})
	server := httptest.NewServer(world)
	defer server.Close()
	ack, err := newService(server.Client(), "alicloud_endpoint", server.URL, "")
	require.NoError(t, err)

	for _, name := range []string{emulator.AlibabaInstanceRole, ""} {
		k, err := instanceKey(t.Context(), server.URL, name, true)
		require.NoError(t, err)
		world.ClearRequests()
		_, err = ack.send(t.Context(), k, request{action: "DescribeClustersV1", method: "GET", path: "/api/v1/clusters"})
		require.NoError(t, err)
		require.Equal(t, emulator.AlibabaInstanceRoleARN, world.Requests()[0].Principal)
	}
	_, err = instanceKey(t.Context(), server.URL, "another", true)
	require.Equal(t, cloud.Denied, cloud.KindOf(err))
}
