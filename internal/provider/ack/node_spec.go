package ack

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Nodes is the ECS instances that one task attaches to a pool, or the nodes that it removes. They share one target, because they share one call.
// A teardown removes them before their cluster, whose deletion might release them.
var Nodes = &provider.Kind{
	Module: "ali_cs_node", Noun: "attached nodes", Provider: Provider, Role: provider.RoleNode, Timeout: 90 * time.Minute,
	Address:  provider.Address{ClusterName: "cluster_name", ClusterID: "cluster_id", Location: "alicloud_region"},
	Fields:   sync.OnceValue(specOfNodeSet.Build),
	NewSpec:  func() provider.Spec { return &nodeSpec{} },
	NewQuery: func() provider.Query { return &nodeQuery{} },
	NotNull: provider.LifecycleNotNull(
		provider.NotNull{Option: "nodepool_name", Unless: "nodepool_id"}, provider.NotNull{Option: "nodepool_id", Unless: "nodepool_name"}),
	InStack: provider.StackRules{Option: "nodes", Tier: provider.Member},
}

const instancesPath = "instance_ids"

type nodeSpec struct {
	NodeNames        []string      `option:"node_names" aliases:"node_name" format:"lower"`
	Pool             poolOptions   `option:",squash"`
	FormatDisk       bool          `option:"format_disk" default:"false"`
	KeepInstanceName bool          `option:"keep_instance_name" default:"true"`
	Password         string        `option:"password" secret:"true"`
	Drain            bool          `option:"drain_node" default:"true"`
	Release          bool          `option:"release_node" default:"false"`
	Parent           parentOptions `option:",squash"`
	instanceIDs      []string
}

// poolOptions names the pool that holds nodes.
type poolOptions struct {
	NodePoolID   any    `option:"nodepool_id" aliases:"node_pool_id"`
	NodePoolName string `option:"nodepool_name" aliases:"node_pool_name" format:"trimmed"`
	id, name     string
}

// validate refuses an empty value, because a variable that was not set must not widen a task to every pool.
func (o *poolOptions) validate(d options.Decoded) (err error) {
	o.id, err = readID("nodepool_id", o.NodePoolID)
	if o.id == "" {
		o.name = cmp.Or(o.NodePoolName, jsondoc.GetAs[string](o.NodePoolID, poolNamePath)) // a pool that is only predicted has no id
	}
	switch {
	case o.id != "" && o.NodePoolName != "":
		return schema.OptionErrorf("nodepool_name", "cannot be given together with nodepool_id")
	case !o.given() && o.NodePoolID != nil:
		return schema.OptionErrorf("nodepool_id", "names no pool; give an id or the registered result of an ACK pool, or omit the option")
	case !o.given() && d.Empty["nodepool_name"]:
		return schema.OptionErrorf("nodepool_name", "is empty; give a pool's name, or omit the option")
	}
	return err
}

func (o *poolOptions) given() bool { return o.id+o.name != "" }

func (o *poolOptions) String() string { return "node pool " + cmp.Or(o.id, o.name) }

// find returns the pool among those of its cluster, or nil.
func (o *poolOptions) find(pools []jsondoc.Object) (jsondoc.Object, error) {
	id, err := o.id, error(nil)
	if o.name != "" {
		id, err = uniqueID(lo.Filter(pools, func(live jsondoc.Object, _ int) bool { return poolNameOf(live) == o.name }), poolIDPath, "nodepool_id")
	}
	return jsondoc.Find(pools, poolIDPath, id), err
}

func (o *nodeSpec) Validate(r *provider.Request) error {
	o.instanceIDs = jsondoc.Strings(r.Fields[instancesPath])
	errs := []error{o.Parent.validate(r.Env), o.Pool.validate(r.Decoded), checkNodeNames(o.instanceIDs, o.NodeNames)}
	refuseIf := func(wrong bool, option, message string) {
		if wrong {
			errs = append(errs, schema.OptionErrorf(option, "%s", message))
		}
	}
	refuseIf(len(r.Initial) > 0, "init_provider", "does not apply to nodes; give instance_ids in the task itself")
	if r.Absent() {
		refuseIf(r.Fields[instancesPath] == nil && o.NodeNames == nil, instancesPath, "is required, unless node_names is given")
	} else {
		refuseIf(len(o.NodeNames) > 0, "node_names", "is for state: absent, because an instance has no such name before it is attached; give instance_ids")
		refuseIf(len(o.NodeNames) == 0 && r.Fields[instancesPath] == nil, instancesPath, "is required")
		refuseIf(o.Pool.NodePoolID == nil && o.Pool.NodePoolName == "", "nodepool_name", "is required to attach instances, unless nodepool_id is given")
	}
	return errors.Join(errs...)
}

// checkNodeNames checks the options instance_ids and node_names.
func checkNodeNames(ids, names []string) error {
	var errs []error
	isInstanceID := regexp.MustCompile(`^i-[a-z0-9]{1,64}$`).MatchString
	for i, id := range ids {
		if !isInstanceID(id) {
			errs = append(errs, schema.OptionErrorf(fmt.Sprintf("%s[%d]", instancesPath, i),
				"needs an ECS instance's id, which starts with i-, not %.80q; a node's name in Kubernetes belongs in node_names", id))
		}
	}
	for i, name := range names {
		errs = append(errs, options.CheckName(fmt.Sprintf("node_names[%d]", i), "dotted_name", name))
	}
	return errors.Join(errs...)
}

// listed returns the ids and the names in one order, whichever the task has.
func (o *nodeSpec) listed() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.instanceIDs, o.NodeNames))))
}

func (o *nodeSpec) Bind(r *provider.Request) provider.Binding {
	target := r.Target(string(provider.RoleNode))
	n := &nodeSet{clusterScope: o.Parent.scope, options: o, removing: r.Absent()}
	target.Resource, target.Schema, target.Desired = n, Nodes.Fields(), r.Fields
	// To the loop, attaching is an update of the list. To the user it makes nodes, so it is Create that allows it.
	target.Policies.Update, target.Policies.NoUpdate = target.Policies.Create, "management_policies lacks Create"
	n.mayWrite = target.Policies.AllowWrites(r.State)

	b := provider.Binding{Job: reconcile.Job{Targets: []reconcile.Target{target}}, Connection: n, Nodes: n, PartName: strings.Join(o.listed(), ",")}
	if b.Checks = append(b.Checks, n.checkStack); r.Absent() {
		b.Checks = append(b.Checks, n.mustExist(true), n.warnOfUnknown)
	}
	if len(o.listed()) == 0 {
		b.PartName = "none"
		r.Warn("the task lists no nodes, so none is attached or removed")
	}
	b.AddFacts = func(facts jsondoc.Object, outcome reconcile.Result) {
		maps.Copy(facts, n.clusterFacts())
		facts["nodes"] = append([]any{}, jsondoc.GetAs[[]any](lo.FirstOrEmpty(outcome.Objects), "nodes")...)
		facts["nodepool_id"] = jsondoc.Get(n.pool, poolIDPath)
	}
	return b
}

// clusterFacts names the cluster in the result of one of its parts.
func (s *clusterScope) clusterFacts() jsondoc.Object {
	return jsondoc.Object{"cluster_id": s.id, "cluster_name": cmp.Or(jsondoc.GetAs[string](s.last.Object, "name"), s.name), "region_id": s.Region}
}
