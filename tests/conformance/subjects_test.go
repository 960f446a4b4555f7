package conformance

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/modules"
)

// subject is one resource module, for the tests that hold for all of them.
type subject struct {
	module ansible.Module
	// prepare makes what the resource needs.
	prepare func(w *world)
	// update differs from create in one call, or for an immutable resource in what no call can mend.
	create, update, remove object
	immutable              bool
	// initial gives some of update's values as init_provider.
	initial object
	// longCreate takes several writes, and so does the way from the first task of longUpdate to its second.
	longCreate object
	longUpdate []object
	// moreUpdates are further pairs of that kind, by name.
	moreUpdates map[string][2]object
	// The rest is for a kind without name or update, which is only there or not. label is what its messages call it,
	// another is a task about a second one, and verify checks what must hold after any run.
	label   string
	another object
	verify  func(w *world)
}

// subjectsWithFields leaves out the kinds that have nothing to update.
func subjectsWithFields() []subject {
	return slices.DeleteFunc(subjects(), func(s subject) bool { return s.update == nil })
}

func subjects() []subject {
	nothing := func(*world) {}
	ackParent := func(w *world) { w.AddACKCluster("shop") }
	const absent = `state: absent`
	return []subject{
		{
			module: gke.Cluster, prepare: nothing,
			create: cluster(), update: cluster(`resource_labels: {a: b}`), remove: cluster(absent), initial: args(`resource_labels: {a: b}`),
			longCreate: cluster(`{remove_default_node_pool: true, addons_config: {gce_persistent_disk_csi_driver_config: {enabled: false}}}`),
			longUpdate: []object{
				cluster(`{master_version: "1.30", locations: [us-central1-a, us-central1-b]}`),
				cluster(`{master_version: "1.33", upgrade_trailing_pools: true, locations: [us-central1-a, us-central1-c], resource_labels: {a: b}}`),
			},
		},
		{
			module: gke.NodePool, prepare: func(w *world) { w.ok(gke.Cluster, cluster()) },
			create: pool(), update: pool(`node_count: 4`), remove: pool(absent), initial: args(`node_count: 4`),
			longUpdate: []object{pool(), pool(`{node_count: 1, config: {machine_type: e2-standard-4, labels: {a: b}}}`)},
		},
		{
			module: gce.NodeTemplate, prepare: nothing, immutable: true,
			create: template(), update: template(`description: new`), remove: template(absent), initial: args(`description: new`),
		},
		{
			module: gce.NodeGroup, prepare: func(w *world) { w.ok(gce.NodeTemplate, template()) },
			create: group(), update: group(`size: 4`), remove: group(absent), initial: args(`size: 4`),
			longUpdate: []object{group(`size: 3`), group(`{size: 1, description: new}`)},
		},
		{
			module: onprem.Cluster, prepare: nothing,
			create: metal(metalLB), update: metal(metalLB, `description: new`), remove: site(absent), initial: args(`description: new`),
			longUpdate: []object{metal(metalLB), metal(metalLB, `{description: new, bare_metal_version: "1.33"}`)},
		},
		{
			module: onprem.Admin, prepare: nothing,
			create: newAdmin(), update: newAdmin(`description: new`), remove: adminTask(unenroll), initial: args(`description: new`),
			longUpdate: []object{newAdmin(), newAdmin(`{description: new, bare_metal_version: "1.34"}`)},
		},
		{
			module: onprem.NodePool, prepare: func(w *world) { w.ok(onprem.Cluster, metal(metalLB)) },
			create: workers(), update: workers(`display_name: new`), remove: workers(absent), initial: args(`display_name: new`),
		},
		{
			module: ack.Cluster, prepare: nothing,
			create: ackCluster(), update: ackCluster(`timezone: Asia/Tokyo`), remove: ackCluster(absent), initial: args(`timezone: Asia/Tokyo`),
			longUpdate: []object{ackCluster(`kubernetes_version: "1.32"`), ackCluster(`{kubernetes_version: "1.33", timezone: Asia/Tokyo, tags: {a: b}}`)},
			moreUpdates: map[string][2]object{
				"upgrade": {ackCluster(`kubernetes_version: "1.32"`, nestedPool), ackCluster(`kubernetes_version: "1.33"`)},
				"logs":    {ackCluster(pro), ackCluster(auditedACK)},
			},
		},
		{
			module: ack.NodePool, prepare: ackParent,
			create: ackPool(), update: ackPool(`scaling_group: {desired_size: 4}`), remove: ackPool(absent, `force: true`),
			initial:    args(`scaling_group: {desired_size: 4}`),
			longUpdate: []object{ackPool(), ackPool(`{scaling_group: {desired_size: 4}, kubernetes_config: {labels: {a: b}}}`)},
			moreUpdates: map[string][2]object{"roll": {
				ackPool(`scaling_group: {desired_size: 2}`),
				ackPool(`{scaling_group: {image_id: ` + newImage + `}, roll_nodes: true, node_config: {kubelet_configuration: {max_pods: 64}}}`),
			}},
		},
		{
			module: ack.Addons, prepare: ackParent,
			create: addons(`addons: [{name: logtail-ds}]`), update: addons(`addons: [{name: logtail-ds, config: {sls_project_name: a}}]`),
			remove: addons(absent, `addons: [{name: logtail-ds}]`), initial: args(`addons: [{name: logtail-ds, config: {sls_project_name: a}}]`),
			longUpdate: []object{
				addons(`addons: [{name: logtail-ds, version: v1.8.5.0-aliyun}]`),
				addons(`addons: [{name: logtail-ds, version: latest}, {name: ack-node-problem-detector}]`),
			},
		},
		nodeSubject(),
		permissionSubject(),
	}
}

func (s subject) world(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	s.prepare(w)
	return w
}

func TestEveryResourceModuleIsASubject(t *testing.T) {
	var wanted, listed []string
	for _, m := range modules.All() {
		if m.Schema().Member("init_provider") != nil {
			wanted = append(wanted, m.Name)
		}
	}
	for _, s := range subjects() {
		listed = append(listed, s.module.Name)
	}
	require.ElementsMatch(t, wanted, listed)
}
