package ack

import (
	"regexp"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
)

const (
	poolTags      = "scaling_group.tags"
	poolLabels    = "kubernetes_config.labels"
	autoscalerTag = "k8s.io/cluster-autoscaler"
	// elasticKey is both a tag and a label of autoscaled nodes.
	elasticKey = "k8s.aliyun.com"
)

// addedPoolTag matches the keys that addPoolTags owns.
var addedPoolTag = regexp.MustCompile(`^(ack\.aliyun\.com|ack\.alibabacloud\.com/nodepool-id|acs:autoscaling:scalingGroupId|` +
	`k8s\.aliyun\.com|k8s\.io/cluster-autoscaler(/node-template/(label|taint)/.*)?)$`)

func checkPoolTags(body object) error {
	for _, tag := range doc.List[object](body, poolTags) {
		switch key := tagKey(tag); {
		case key == "" || reservedText.MatchString(key):
			return refuse("InvalidParameter.TagKey", "The tag key %q is empty or reserved.", key)
		case reservedText.MatchString(doc.String(tag, "value")):
			return refuse("InvalidParameter.TagValue", "The value of tag %q has a reserved prefix or holds a URL.", key)
		}
	}
	return nil
}

// keepReservedTags carries over the tags that a caller can neither send nor remove.
func keepReservedTags(before, after object) {
	tags := append([]object{}, doc.List[object](after, poolTags)...)
	for _, tag := range doc.List[object](before, poolTags) {
		if reservedText.MatchString(tagKey(tag)) {
			tags = append(tags, tag)
		}
	}
	doc.Set(after, poolTags, tags)
}

// addPoolLabels marks an autoscaled pool. The label stays when autoscaling is turned off.
func addPoolLabels(document object) {
	labels := doc.List[object](document, poolLabels)
	if doc.Bool(document, autoscaled) && !slices.ContainsFunc(labels, func(label object) bool { return tagKey(label) == elasticKey }) {
		doc.Set(document, poolLabels, append(labels, object{"key": elasticKey, "value": "true"}))
	}
}

// addPoolTags puts the tags that ACK and its autoscaler give a pool's instances after the caller's.
func (c *cluster) addPoolTags(document object) {
	tags := slices.DeleteFunc(doc.List[object](document, poolTags), func(tag object) bool { return addedPoolTag.MatchString(tagKey(tag)) })
	add := func(key, value string) { tags = append(tags, object{"key": key, "value": value}) }
	add(clusterTag, c.id)
	add("ack.alibabacloud.com/nodepool-id", doc.String(document, "nodepool_info.nodepool_id"))
	add("acs:autoscaling:scalingGroupId", doc.String(document, "scaling_group.scaling_group_id"))
	if doc.Bool(document, autoscaled) {
		add(elasticKey, "true")
		add(autoscalerTag, "true")
		for _, label := range doc.List[object](document, poolLabels) {
			add(autoscalerTag+"/node-template/label/"+tagKey(label), doc.String(label, "value"))
		}
		for _, taint := range doc.List[object](document, taints) {
			add(autoscalerTag+"/node-template/taint/"+tagKey(taint)+"/"+doc.String(taint, "value"), doc.String(taint, "effect"))
		}
	}
	doc.Set(document, poolTags, tags)
}
