package ack

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

func TestUpgradePaths(t *testing.T) {
	upgrades := map[string][]string{
		"1.30.1-aliyun.1": {"1.30.7-aliyun.1", "1.31.2-aliyun.1", "1.31.9-aliyun.1"},
		"1.31.9-aliyun.1": {"1.32.4-aliyun.1"},
		"1.32.4-aliyun.1": {"1.32.7-aliyun.1"},
		"1.32.7-aliyun.1": {"1.33.3-aliyun.1"},
	}
	for minimum, c := range map[string]struct {
		path []string
		err  string
	}{
		"1.30":            {},
		"1.30.5":          {path: []string{"1.30.7-aliyun.1"}},
		"1.31":            {path: []string{"1.31.9-aliyun.1"}},
		"1.31.2-aliyun.1": {path: []string{"1.31.2-aliyun.1"}},
		"1.33":            {path: []string{"1.31.9-aliyun.1", "1.32.4-aliyun.1", "1.32.7-aliyun.1", "1.33.3-aliyun.1"}},
		"1.34":            {err: "ACK offers no way from 1.30.1-aliyun.1 to 1.34; after 1.33.3-aliyun.1"},
	} {
		path, err := upgradePath("1.30.1-aliyun.1", minimum, func(running string) ([]string, error) { return upgrades[running], nil })
		require.Equal(t, c.path, path, minimum)
		if c.err == "" {
			require.NoError(t, err, minimum)
		} else {
			require.ErrorContains(t, err, c.err, minimum)
		}
	}
}

func TestTagSteps(t *testing.T) {
	tags := func(pairs ...string) (list []any) {
		for pair := range slices.Chunk(pairs, 2) {
			list = append(list, jsondoc.Object{"key": pair[0], "value": pair[1]})
		}
		return list
	}
	for name, c := range map[string]struct {
		desired []any
		steps   []string
	}{
		"a new tag":                      {tags("a", "1", "b", ""), []string{"tag"}},
		"a new value":                    {tags("a", "2"), []string{"tag"}},
		"a removal":                      {tags(), []string{"untag"}},
		"a removal before the additions": {tags("b", "1"), []string{"untag", "tag"}},
	} {
		shop := &cluster{clusterScope: &clusterScope{Client: &alibaba.Client{}}}
		var ids []string
		for _, step := range shop.planTags(schema.Call{Body: jsondoc.Object{"tags": c.desired}}, jsondoc.Object{"tags": tags("a", "1")}) {
			ids = append(ids, step.ID)
		}
		require.Equal(t, c.steps, ids, name)
	}
}
