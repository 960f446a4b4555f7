package ack

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Cluster is the module ali_cs_cluster.
var Cluster = ansible.Resource[clusterOptions]{
	Name: "ali_cs_cluster", Timeout: 90 * time.Minute, Body: clusterSchema, Bind: bindCluster,
}.Module()

type clusterOptions struct {
	ClusterID          any             `option:"cluster_id"`
	MasterOnly         bool            `option:"master_only" default:"false"`
	DeleteOptions      []deleteOption  `option:"delete_options"`
	RetainAllResources bool            `option:"retain_all_resources" default:"false"`
	RetainResources    []string        `option:"retain_resources" format:"trimmed"`
	Alibaba            alibaba.Options `option:",squash" profile:"*"`
}

type deleteOption struct {
	ResourceType string `option:"resource_type" json:"resource_type" required:"true" enum:"SLB,ALB,SLS_Data,SLS_ControlPlane,PrivateZone"`
	DeleteMode   string `option:"delete_mode" json:"delete_mode" required:"true" enum:"delete,retain"`
}

func bindCluster(t *ansible.Task, o *clusterOptions, want jsondoc.Object) (ansible.Binding, error) {
	h, err := newHome(t, o.Alibaba, o.ClusterID, jsondoc.GetAs[string](want, "name"))
	c := &cluster{home: h, options: o}
	problems := []error{checkName(h.name, h.id, "cluster_id"), err, checkTags(want)}
	if o.RetainAllResources && slices.ContainsFunc(o.DeleteOptions, func(d deleteOption) bool { return d.DeleteMode == "delete" }) {
		problems = append(problems, schema.OptionErrorf("delete_options", "asks to delete what retain_all_resources keeps"))
	}
	report := func(result ansible.Result, outcome reconcile.Result) {
		if t.Absent && outcome.Changed {
			result["retained_resources"] = c.retained
		}
	}
	return ansible.Binding{Resource: c, Report: report}, errors.Join(problems...)
}

func checkName(name, id, idOption string) error {
	const longest = 63
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' && r != '.'
	}
	switch {
	case name == "" && id == "":
		return schema.OptionErrorf("name", "is required, unless %s is given", idOption)
	case len([]rune(name)) > longest || strings.HasPrefix(name, "-") || strings.ContainsFunc(name, odd):
		return schema.OptionErrorf("name", "must have at most %d letters, digits or hyphens, and not start with a hyphen", longest)
	}
	return nil
}

const (
	mostTags        = 20
	longestTagKey   = 64
	longestTagValue = 128
)

func checkTags(want jsondoc.Object) error {
	tags := jsondoc.GetAs[[]any](want, "tags")
	if len(tags) > mostTags {
		return schema.OptionErrorf("tags", "has more than the %d tags that ACK allows", mostTags)
	}
	var problems []error
	for _, tag := range tags {
		key, value := jsondoc.GetAs[string](tag, "key"), jsondoc.GetAs[string](tag, "value")
		reserved := slices.ContainsFunc([]string{"aliyun", "acs:", "http://", "https://"}, func(p string) bool { return strings.HasPrefix(key, p) })
		if reserved || len([]rune(key)) > longestTagKey || len([]rune(value)) > longestTagValue {
			problems = append(problems, schema.OptionErrorf("tags["+jsondoc.Format(key)+"]",
				"a key has at most %d characters and does not start with aliyun, acs: or a URL; a value has at most %d", longestTagKey, longestTagValue))
		}
	}
	return errors.Join(problems...)
}
