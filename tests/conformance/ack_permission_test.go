package conformance

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/modules"
	"cloudkube/clusters/tests/emulator"
)

var ackPermission, ackPermissionInfo = modules.Named("ali_cs_permission"), modules.Named("ali_cs_permission_info")

// developer is a uid that a float64 cannot hold.
const developer = "203456789012345679"

func granting(more ...string) object {
	return args(append([]string{`{cluster_name: shop, uid: "` + developer + `", role_name: dev}`}, more...)...)
}

// otherGrants each differ in one way from the grant of granting().
func otherGrants(w *world) []emulator.ACKGrant {
	id := func(name string) string {
		return jsondoc.Text(jsondoc.Find(w.ACKClusters(), "name", name)["cluster_id"])
	}
	return []emulator.ACKGrant{
		{Cluster: id("other"), Role: "dev"},
		{Role: "dev"},
		{Cluster: id("shop"), Role: "dev", Namespace: "checkout"},
		{Cluster: id("shop"), Role: "dev", Custom: true},
		{Cluster: id("shop"), Role: "restricted"},
	}
}

func permissionSubject() subject {
	return subject{
		module: ackPermission, label: "role dev of " + developer,
		prepare: func(w *world) {
			w.AddACKCluster("shop")
			w.AddACKCluster("other")
			w.SetACKGrants(developer, otherGrants(w)...)
		},
		create: granting(), remove: granting(`state: absent`), another: granting(`role_name: ops`),
		verify: func(w *world) { require.Subset(w.t, w.ACKGrants(developer), otherGrants(w)) },
	}
}

func shownGrant(w *world, clusterID string) object {
	if slices.Contains(w.ACKGrants(developer), emulator.ACKGrant{Cluster: clusterID, Role: "dev"}) {
		return object{"state": "present"}
	}
	return object{}
}

func TestEachKindOfGrantComesAndGoesAlone(t *testing.T) {
	w := permissionSubject().world(t)
	others := otherGrants(w)
	id := others[2].Cluster
	for task, grant := range map[string]emulator.ACKGrant{
		`{}`:                                  {Cluster: id, Role: "dev"},
		`role_name: " Admin_View"`:            {Cluster: id, Role: "admin-view"},
		`namespace: Search`:                   {Cluster: id, Role: "dev", Namespace: "search"},
		`{role_name: admin, is_custom: true}`: {Cluster: id, Role: "admin", Custom: true},
		`{role_name: "system:Aggregate-to-view", is_custom: true, namespace: a}`: {Cluster: id, Role: "system:Aggregate-to-view", Custom: true, Namespace: "a"},
	} {
		granted := w.converge(ackPermission, granting(task, `allow_disruption: false`))
		require.Equal(t, append(slices.Clone(others), grant), w.ACKGrants(developer), task)
		require.Equal(t, grant.Role, granted.get("role_name"))
		revoked := w.converge(ackPermission, granting(task, `{state: absent, allow_disruption: false}`))
		require.Equal(t, others, w.ACKGrants(developer), task)
		require.Equal(t, []string{"mode=patch", "mode=delete"}, []string{granted.writes()[0].Query, revoked.writes()[0].Query})
	}
}

func TestAUIDArrivesIntactOrNotAtAll(t *testing.T) {
	w, _ := withACK(t)
	for _, uid := range []string{developer, "92345678901234567891"} {
		require.Equal(t, uid, w.converge(ackPermission, with(granting(), object{"uid": json.Number(uid)})).get("uid"))
		require.Len(t, w.ACKGrants(uid), 1)
	}
	for _, float := range []json.Number{"2.0345678901234568e+17", "12.0"} {
		require.Empty(t, w.refused(ackPermission, with(granting(), object{"uid": float}), "uid: arrived as the decimal number").requests)
		w.refused(ackPermissionInfo, object{"uid": float}, "uid: arrived as the decimal number")
	}
}

func TestBadPermissionOptionsSendNothing(t *testing.T) {
	w := newWorld(t)
	for task, message := range map[string]string{
		`uid: null`:                         "uid: is required",
		`uid: ""`:                           "uid: needs the id",
		`uid: 1/update`:                     "uid: needs the id",
		`uid: [1]`:                          "uid: needs the id",
		`role_name: null`:                   "role_name: is required",
		`role_name: ""`:                     "role_name: must not be empty",
		`role_name: amdin`:                  "did you mean admin? For a ClusterRole of that name, give is_custom: true",
		`{role_name: opps, state: absent}`:  "did you mean ops?",
		`role_name: cluster-reader`:         "is_custom: true",
		`{role_name: a/b, is_custom: true}`: "is not the name of a ClusterRole",
		`namespace: " "`:                    "namespace: is empty",
		`namespace: "a,b"`:                  "namespace: must be one namespace's name",
		`{namespace: a, role_name: ops}`:    "namespace: cannot be given with the role ops",
		`cluster_name: null`:                "cluster_id: is required",
	} {
		require.Empty(t, w.refused(ackPermission, granting(task), message).requests)
	}
	w.refused(ackPermission, granting(), "the cluster shop in cn-hangzhou does not exist")
	require.Contains(t, w.check(ackPermission, granting()).warnings(), "check mode assumes")
	require.Contains(t, w.same(ackPermission, granting(`state: absent`)).warnings(), "does not exist")
}

func TestARAMRoleIsKnownByItsGrants(t *testing.T) {
	w, id := withACK(t)
	w.converge(ackPermission, granting(`is_ram_role: true`))
	w.converge(ackPermission, granting(`role_name: ops`))
	w.refused(ackPermission, granting(`is_ram_role: false`), "is_ram_role: is false, but ACK has this grant for a RAM role")
	w.converge(ackPermission, granting(`{state: absent, is_ram_role: false}`))
	require.Equal(t, []emulator.ACKGrant{{Cluster: id, Role: "ops", RAMRole: true}}, w.ACKGrants(developer))
}

func TestARightThatRemainsDrawsAWarning(t *testing.T) {
	w, id := withACK(t)
	revoke := granting(`{state: absent, namespace: a}`)
	w.SetACKGrants(developer, emulator.ACKGrant{Cluster: id, Role: "dev", Namespace: "a"}, emulator.ACKGrant{Cluster: id, Role: "dev", Namespace: "b"})
	require.Nil(t, w.converge(ackPermission, revoke).get("warnings"))
	require.Contains(t, w.same(ackPermission, granting(`state: absent`)).warnings(), "keeps the role dev on the namespace b of cluster shop")
	for grant, warning := range map[emulator.ACKGrant]string{
		{Role: "dev"}: "keeps the role dev on all clusters", {Role: "admin"}: "keeps the role admin on all clusters", {Cluster: id, Role: "dev"}: "keeps the role dev on the cluster shop",
	} {
		w.SetACKGrants(developer, grant, emulator.ACKGrant{Cluster: id, Role: "dev", Namespace: "a"})
		require.Contains(t, w.converge(ackPermission, revoke).warnings(), warning)
	}

	key, secret := w.AlibabaUser("maker")
	w.ok(ack.Cluster, with(ackCluster(`name: own`), object{"alicloud_access_key": key, "alicloud_secret_key": secret}))
	owner := granting(`{cluster_name: own, role_name: admin, uid: "` + w.AlibabaUID("maker") + `"}`)
	require.Equal(t, true, w.same(ackPermission, owner).get("is_owner"))
	require.Contains(t, w.same(ackPermission, with(owner, args(`state: absent`))).warnings(), "created the cluster own in cn-hangzhou, and so stays its admin")
	require.Empty(t, w.ok(fleet.Export, exportOf(ackPermission, owner)).get("tasks"))
}

func TestPermissionInfoSpellsGrantsAsTasksDo(t *testing.T) {
	w := permissionSubject().world(t)
	list := func(task string) []object {
		return jsondoc.Objects(w.check(ackPermissionInfo, args(`uid: `+developer, task)).get("resources"))
	}
	require.Len(t, list(`{}`), 5)
	require.Equal(t, []string{"all-clusters", "cluster", "cluster", "namespace"}, jsondoc.Pluck(list(`cluster_name: shop`), "role_type"))
	for _, grant := range list(`cluster_name: shop`)[1:] {
		w.same(ackPermission, without(without(grant, "role_type"), "is_owner"))
	}
	require.Empty(t, list(`uid: 1`))
	require.Empty(t, list(`cluster_name: shpo`))
	w.refused(ackPermissionInfo, args(`{uid: 1, cluster_name: ""}`), "cluster_id: is required")
}

func TestAnExportOfAUsersGrants(t *testing.T) {
	w := permissionSubject().world(t)
	for _, asStack := range []bool{false, true} {
		empty, _ := withACK(t)
		requireRoundTrip(w, empty, object{"kind": ackPermission.Name, "name": json.Number(developer), "cluster": "shop", "as_stack": asStack})
		require.Len(t, empty.ACKGrants(developer), 3)
	}
	require.Contains(t, w.ok(fleet.Export, exportOf(ackPermission, granting())).warnings(), "on all clusters, which no task manages")
	w.refused(fleet.Export, args(`{kind: ali_cs_permission, cluster: shop}`), "name: is required to export ali_cs_permission, and holds its uid")
	w.refused(fleet.Export, args(`{kind: ali_cs_permission, name: 1}`), "cluster: is required")
}
