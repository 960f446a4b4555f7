package ack

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	clusterTag = "ack.aliyun.com"
	maxTags    = 20
)

var reservedText = regexp.MustCompile(`^(aliyun|acs:)|https?://`)

// ownTag reports whether the cloud set a tag, so that callers cannot change it.
func ownTag(key string) bool {
	return key == clusterTag || key == "ack.playeraccount" || reservedText.MatchString(key)
}

func tagKey(tag object) string { return doc.String(tag, "key") }

func (c *cluster) tags() []object { return doc.List[object](c.doc, "tags") }

// mergeTags returns the stored tags with the given ones added or replaced, sorted by key.
func mergeTags(stored, given []object) ([]object, error) {
	tags := slices.Clone(stored)
	for _, tag := range given {
		key, value := tagKey(tag), doc.String(tag, "value")
		switch {
		case key == "" || utf8.RuneCountInString(key) > 64 || ownTag(key):
			return nil, refuse("InvalidParameter.TagKey", "The tag key %q is empty, over 64 characters or reserved.", key)
		case utf8.RuneCountInString(value) > 128 || reservedText.MatchString(value):
			return nil, refuse("InvalidParameter.TagValue", "The value of tag %q is over 128 characters, has a reserved prefix or holds a URL.", key)
		}
		tags = slices.DeleteFunc(tags, func(other object) bool { return tagKey(other) == key })
		tags = append(tags, object{"key": key, "value": value})
	}
	if len(tags)-len(ownTags(tags)) > maxTags {
		return nil, refuse("QuotaExceeded.Tags", "A cluster has at most %d tags.", maxTags)
	}
	slices.SortFunc(tags, func(a, b object) int { return strings.Compare(tagKey(a), tagKey(b)) })
	return tags, nil
}

func ownTags(tags []object) []object {
	return slices.DeleteFunc(slices.Clone(tags), func(tag object) bool { return !ownTag(tagKey(tag)) })
}

// retag changes all the clusters or none.
func retag(r *request, clusters []*cluster, change func(stored []object) ([]object, error)) error {
	results := make([][]object, len(clusters))
	for i, c := range clusters {
		var err error
		if results[i], err = change(c.tags()); err != nil {
			return err
		}
	}
	if !r.Ignored() {
		for i, c := range clusters {
			doc.Set(c.doc, "tags", results[i])
		}
	}
	return nil
}

func (s *Service) tagTargets(r *request, region, resourceType string, ids []string) ([]*cluster, error) {
	switch {
	case region == "":
		return nil, missing("region_id")
	case len(ids) == 0:
		return nil, missing("resource_ids")
	case resourceType != "CLUSTER":
		return nil, aliapi.Invalid("resource_type must be CLUSTER.")
	}
	var clusters []*cluster
	for _, id := range ids {
		c := s.findFor(r, id)
		if c == nil || c.doc["region_id"] != region {
			return nil, clusterNotFound(id)
		}
		clusters = append(clusters, c)
	}
	return clusters, nil
}

func (s *Service) tagResources(r *request) (any, error) {
	clusters, err := s.tagTargets(r, doc.String(r.body, "region_id"), doc.String(r.body, "resource_type"), doc.List[string](r.body, "resource_ids"))
	if err := firstError(err, required(r.body, "tags"), atMost(r.body, "tags", maxTags)); err != nil {
		return nil, err
	}
	return object{"RequestId": aliapi.RequestID()}, retag(r, clusters, func(stored []object) ([]object, error) {
		given := doc.List[object](r.body, "tags")
		tags, err := mergeTags(stored, given)
		if err == nil && slices.ContainsFunc(given, func(tag object) bool { return doc.String(tag, "value") == "" }) {
			err = refuse("InvalidParameter.TagValue", "A tag's value cannot be empty.")
		}
		return tags, err
	})
}

func (s *Service) untagResources(r *request) (any, error) {
	ids, idsErr := queryList[string](r, "resource_ids")
	keys, keysErr := queryList[string](r, "tag_keys")
	clusters, err := s.tagTargets(r, r.query.Get("region_id"), r.query.Get("resource_type"), ids)
	if err := firstError(idsErr, keysErr, err); err != nil {
		return nil, err
	}
	switch {
	case len(keys) == 0 && !r.flag("all"):
		return nil, missing("tag_keys")
	case slices.ContainsFunc(keys, ownTag):
		return nil, refuse("InvalidParameter.TagKey", "A reserved tag cannot be removed.")
	}
	return object{"RequestId": aliapi.RequestID()}, retag(r, clusters, func(stored []object) ([]object, error) {
		if len(keys) == 0 {
			return ownTags(stored), nil
		}
		return slices.DeleteFunc(stored, func(tag object) bool { return slices.Contains(keys, tagKey(tag)) }), nil
	})
}

func replaceTags(r *request) (any, error) {
	return noBody(), retag(r, []*cluster{r.cluster}, func(stored []object) ([]object, error) {
		return mergeTags(ownTags(stored), r.items)
	})
}
