package ack

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	maxTags           = 20
	maxTagKeyLength   = 64
	maxTagValueLength = 128
)

// checkTags holds for any cluster task. Values are checked only when they are to be written.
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

// isReserved tells whether a tag's key or value has a form that only Alibaba's own tags may have.
func isReserved(text string) bool {
	return strings.HasPrefix(text, "aliyun") || strings.HasPrefix(text, "acs:") || strings.Contains(text, "http://") || strings.Contains(text, "https://")
}

// checkNewTags refuses the tags that ACK would, among those that the live ones do not hold already.
func checkNewTags(option string, tags []jsondoc.Object, live jsondoc.Object) (err error) {
	for _, tag := range tags {
		key, value := jsondoc.Text(tag["key"]), jsondoc.Text(tag["value"])
		if live[key] != value && (key == "" || isReserved(key) || isReserved(value)) {
			err = errors.Join(err, schema.OptionErrorf(option+"["+jsondoc.Format(key)+"]",
				"needs a key, and neither that nor its value may start with aliyun or acs:, or hold a URL"))
		}
	}
	return err
}

func checkClusterTags(tags []jsondoc.Object, live jsondoc.Object) error {
	err := checkNewTags("tags", tags, live)
	for _, tag := range tags {
		if key := jsondoc.Text(tag["key"]); (key == "ack.aliyun.com" || key == "ack.playeraccount") && live[key] != jsondoc.Text(tag["value"]) {
			err = errors.Join(err, schema.OptionErrorf("tags["+jsondoc.Format(key)+"]", "is set by ACK; leave it out"))
		}
	}
	return err
}

// checkTagUpdate gets all the tags that a cluster is to have.
func checkTagUpdate(tags []jsondoc.Object, cluster jsondoc.Object) error {
	live := tagsOf(cluster)
	err := checkClusterTags(tags, live)
	for _, tag := range tags {
		if key := jsondoc.Text(tag["key"]); jsondoc.Text(tag["value"]) == "" && live[key] != "" {
			err = errors.Join(err, schema.OptionErrorf("tags["+jsondoc.Format(key)+"]", "needs a value; ACK takes an empty one only when it creates a cluster"))
		}
	}
	if count := countOwnTags(jsondoc.Pluck(tags, "key")); count > maxTags && count > countOwnTags(lo.Keys(live)) {
		err = errors.Join(err, schema.OptionErrorf("tags", "would make %d with those that are kept; ACK allows %d", count, maxTags))
	}
	return err
}

// countOwnTags leaves out the cloud's tags, which do not count towards the limit.
func countOwnTags(keys []string) int {
	return lo.CountBy(keys, func(key string) bool { return !strings.HasPrefix(key, "ack.") && !isReserved(key) })
}

// tag adds or changes the cluster's tags, each a key and a value, and keeps all others.
func (s *clusterScope) tag(tags ...any) alibaba.Request {
	return alibaba.TagResources.Request(jsondoc.Object{"region_id": s.Region, "resource_type": "CLUSTER", "resource_ids": []string{s.id}, "tags": tags})
}

func (s *clusterScope) untag(keys ...string) alibaba.Request {
	return alibaba.UntagResources.Request(jsondoc.Object{"region_id": s.Region, "resource_type": "CLUSTER", "resource_ids": []string{s.id}, "tag_keys": keys})
}

// planTags sends only what differs, so that a tag which another task adds meanwhile survives.
// Removal goes first, to stay within the limit on tags.
func (c *cluster) planTags(call schema.Call, live jsondoc.Object) []reconcile.Step {
	observed := tagsOf(live)
	var set []any
	for _, tag := range jsondoc.GetAs[[]any](call.Body, "tags") {
		key, value := jsondoc.GetAs[string](tag, "key"), jsondoc.GetAs[string](tag, "value")
		if observed[key] != value {
			set = append(set, jsondoc.Object{"key": key, "value": value})
		}
		delete(observed, key)
	}
	var steps []reconcile.Step
	if unwanted := slices.Sorted(maps.Keys(observed)); len(unwanted) > 0 {
		steps = append(steps, c.step("untag", "remove tags", call, c.untag(unwanted...)))
	}
	if len(set) > 0 {
		steps = append(steps, c.step("tag", "set tags", call, c.tag(set...)))
	}
	return steps
}

func tagsOf(cluster jsondoc.Object) jsondoc.Object {
	return lo.Associate(jsondoc.Objects(cluster["tags"]), func(tag jsondoc.Object) (string, any) { return jsondoc.Text(tag["key"]), jsondoc.Text(tag["value"]) })
}
