package emulator_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/acksdktest"
	"cloudkube/clusters/tests/emulator/doc"
)

func (a ack) permissions(uid string) (listed []doc.Object) {
	a.t.Helper()
	require.NoError(a.t, json.Unmarshal([]byte(a.try("DescribeUserPermission "+uid, "").text), &listed))
	return listed
}

func TestSDKGrantsPermissions(t *testing.T) {
	t.Parallel()
	a := withShop(t, 0)
	other := shopIn(a.cloud)
	acksdktest.Call(t, a.url, "grantPermissions", "21", parse(t, `body: [{cluster: '', role_type: all-clusters, role_name: restricted},
		{cluster: `+other.id+`, role_type: cluster, role_name: ops}]`))
	reader := "body: [{cluster: " + a.id + ", role_type: namespace, namespace: web, role_name: reader, is_custom: true}]"
	acksdktest.Call(t, a.url, "updateUserPermissions", "21", parse(t, "mode: patch, "+reader))
	holds(t, acksdktest.Call(t, a.url, "describeUserPermission", "21"), `items: [
		{resource_id: all-clusters, resource_type: console, role_type: restricted, role_name: '', is_owner: 0, is_ram_role: 0},
		{resource_id: `+other.id+`, resource_type: cluster, role_type: ops, role_name: '', is_owner: 0, is_ram_role: 0},
		{resource_id: `+a.id+`/web, resource_type: namespace, role_type: custom, role_name: reader, is_owner: 0, is_ram_role: 0}]`)
}

func TestACKPermissionModes(t *testing.T) {
	a := withShop(t, 0)
	const dev = "[{cluster: '{c}', role_type: cluster, role_name: dev}]"
	everywhere, here := emulator.ACKGrant{Role: "ops"}, emulator.ACKGrant{Cluster: a.id, Role: "dev"}
	for call, want := range map[string][]emulator.ACKGrant{
		"UpdateUserPermissions 21?mode=patch": {everywhere, here}, "UpdateUserPermissions 21?mode=delete": {everywhere},
		"UpdateUserPermissions 21?mode=apply": {here}, "UpdateUserPermissions 21": {here}, "GrantPermissions 21": {here},
	} {
		a.SetACKGrants("21", everywhere, here)
		a.do(call, dev)
		assert.Equal(t, want, a.ACKGrants("21"), call)
	}
	a.SetACKGrants("21", everywhere, here)
	a.do("DeleteCluster", "")
	assert.Equal(t, []emulator.ACKGrant{everywhere}, a.ACKGrants("21"))
	a.refuses("ErrorClusterNotFound", "GrantPermissions 21", dev)
}

func TestACKRefusesBadGrants(t *testing.T) {
	a := withShop(t, 0)
	for _, grant := range []string{
		"role_type: all-clusters, role_name: dev, cluster: '{c}'", "role_type: all-clusters, role_name: admin-view",
		"role_type: cluster, role_name: dev", "role_type: cluster, role_name: reader, cluster: '{c}'",
		"role_type: namespace, role_name: dev, cluster: '{c}'", "role_type: namespace, role_name: admin, namespace: a, cluster: '{c}'",
		"role_type: all-clusters, role_name: dev, is_ram_role: true",
	} {
		a.refuses("InvalidParameter", "GrantPermissions "+a.AlibabaUID("ann"), "[{"+grant+"}]")
	}
	a.refuses("InvalidParameter.Format", "DescribeUserPermission ann", "")
	a.refuses("InvalidParameter", "UpdateUserPermissions 21?mode=add", "[]")

	role := a.AlibabaUID(emulator.AlibabaInstanceRoleARN)
	a.refuses("InvalidParameter", "GrantPermissions "+role, "[{role_type: all-clusters, role_name: dev}]")
	a.do("GrantPermissions "+role, "[{role_type: all-clusters, role_name: dev, is_ram_role: true}]")
	holds(t, a.permissions(role)[0], "is_ram_role: 1")
}

func TestACKOnlyAdministratorsGrant(t *testing.T) {
	a := withShop(t, 0)
	const admin = "[{cluster: '{c}', role_type: cluster, role_name: admin}]"
	owner, ann := a.AlibabaUID(emulator.AlibabaOwner), a.asUser("ann")
	a.do("UpdateUserPermissions "+owner+"?mode=delete", admin)
	holds(t, a.permissions(owner)[0], "is_owner: 1, role_type: admin, resource_id: "+a.id)
	assert.Empty(t, ann.permissions(owner))
	ann.refuses("ForbiddenGrantPermissions", "GrantPermissions 21", admin)

	a.do("GrantPermissions "+a.AlibabaUID("ann"), admin)
	a.SetACKGrants("21", emulator.ACKGrant{Role: "dev"})
	ann.refuses("ForbiddenGrantPermissions", "GrantPermissions 21", admin)
	ann.do("UpdateUserPermissions 21?mode=patch", admin)
	assert.Len(t, ann.permissions("21"), 1)
	assert.Len(t, a.permissions("21"), 2)
}
