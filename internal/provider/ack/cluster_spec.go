package ack

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Cluster is an ACK managed cluster.
var Cluster = &provider.Kind{
	Module: "ali_cs_cluster", Noun: "cluster", Provider: Provider, Role: provider.RoleCluster, Timeout: 90 * time.Minute,
	Address:    provider.Address{Name: "name", ID: "cluster_id", Location: "alicloud_region"},
	ResultKeys: []string{"cluster_id", "state", "current_version"},
	Fields:     sync.OnceValue(specOfCluster.Build),
	NewSpec:    func() provider.Spec { return &clusterSpec{} },
	NewQuery:   func() provider.Query { return &clusterQuery{} },
}

type clusterSpec struct {
	ClusterID          any            `option:"cluster_id"`
	MasterOnly         bool           `option:"master_only" default:"false"`
	DeleteOptions      []deleteOption `option:"delete_options"`
	RetainAllResources bool           `option:"retain_all_resources" default:"false"`
	RetainResources    []string       `option:"retain_resources" format:"trimmed"`
	Cloud              cloudOptions   `option:",squash"`
	scope              *clusterScope
}

type deleteOption struct {
	ResourceType string `option:"resource_type" json:"resource_type" required:"true" enum:"SLB,ALB,SLS_Data,SLS_ControlPlane,PrivateZone"`
	DeleteMode   string `option:"delete_mode" json:"delete_mode" required:"true" enum:"delete,retain"`
}

func (o *clusterSpec) Validate(r *provider.Request) (err error) {
	o.scope, err = newClusterScope(r.Env, o.Cloud, o.ClusterID, jsondoc.GetAs[string](r.Fields, "name"))
	errs := []error{checkName(o.scope.name, o.scope.id, "cluster_id"), err, r.ValidateFields(checkTags)}
	if o.RetainAllResources && slices.ContainsFunc(o.DeleteOptions, func(d deleteOption) bool { return d.DeleteMode == "delete" }) {
		errs = append(errs, schema.OptionErrorf("delete_options", "asks to delete what retain_all_resources keeps"))
	}
	return errors.Join(errs...)
}

func (o *clusterSpec) Bind(r *provider.Request) provider.Binding {
	c := &cluster{clusterScope: o.scope, options: o}
	b := r.Single(c)
	b.AddFacts = func(facts jsondoc.Object, outcome reconcile.Result) {
		if r.Absent() && outcome.Changed {
			facts["retained_resources"] = c.retained
		}
	}
	return b
}

func checkName(name, id, idOption string) error {
	const maxLength = 63
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' && r != '.'
	}
	switch {
	case name == "" && id == "":
		return schema.OptionErrorf("name", "is required, unless %s is given", idOption)
	case len([]rune(name)) > maxLength || strings.HasPrefix(name, "-") || strings.ContainsFunc(name, odd):
		return schema.OptionErrorf("name", "must have at most %d letters, digits or hyphens, and not start with a hyphen", maxLength)
	}
	return nil
}

const (
	maxTags           = 20
	maxTagKeyLength   = 64
	maxTagValueLength = 128
)

func checkTags(desired jsondoc.Object) error {
	tags := jsondoc.GetAs[[]any](desired, "tags")
	if len(tags) > maxTags {
		return schema.OptionErrorf("tags", "has more than the %d tags that ACK allows", maxTags)
	}
	var errs []error
	for _, tag := range tags {
		key, value := jsondoc.GetAs[string](tag, "key"), jsondoc.GetAs[string](tag, "value")
		reserved := slices.ContainsFunc([]string{"aliyun", "acs:", "http://", "https://"}, func(p string) bool { return strings.HasPrefix(key, p) })
		if reserved || len([]rune(key)) > maxTagKeyLength || len([]rune(value)) > maxTagValueLength {
			errs = append(errs, schema.OptionErrorf("tags["+jsondoc.Format(key)+"]",
				"a key has at most %d characters and does not start with aliyun, acs: or a URL; a value has at most %d", maxTagKeyLength, maxTagValueLength))
		}
	}
	return errors.Join(errs...)
}

type clusterQuery struct {
	Name      string       `option:"name" format:"trimmed"`
	ClusterID any          `option:"cluster_id"`
	Cloud     cloudOptions `option:",squash"`
	scope     *clusterScope
}

func (q *clusterQuery) Validate(d options.Decoded) (err error) {
	q.scope, err = newClusterScope(d.Env, q.Cloud, q.ClusterID, q.Name)
	return err
}

func (q *clusterQuery) String() string { return "clusters in " + q.scope.Region }

func (q *clusterQuery) List(ctx context.Context) ([]reconcile.Observation, error) {
	if q.scope.byName {
		listed, err := q.scope.named(ctx, q.Name)
		return reconcile.Observations(listed, clusterObservation), err
	}
	observed, err := q.scope.read(ctx)
	if err != nil || q.scope.missing() || q.Name != "" && observed.Object["name"] != q.Name {
		return nil, err
	}
	return []reconcile.Observation{observed}, nil
}
