package onprem

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func writableFields(typeName string) []string {
	var paths []string
	for name, field := range types().Types[typeName] {
		ref := field.Ref
		if field.Items != nil {
			ref = field.Items.Ref
		}
		switch {
		case field.ReadOnly:
		case ref == "":
			paths = append(paths, name)
		default:
			for _, path := range writableFields(ref) {
				paths = append(paths, name+"."+path)
			}
		}
	}
	return paths
}

func TestEveryWritableFieldHasAVerdict(t *testing.T) {
	t.Parallel()
	for _, k := range []*kind{admins, clusters, pools} {
		assert.ElementsMatch(t, writableFields(k.typeName), slices.Collect(maps.Keys(verdicts(k))), k.typeName)
	}
}

func TestEveryVerdictOfAClusterIsForAField(t *testing.T) {
	t.Parallel()
	paths := strings.Fields(strings.Join(slices.Collect(maps.Values(clusterVerdicts)), " "))
	assert.Subset(t, append(writableFields(clusters.typeName), writableFields(admins.typeName)...), paths)
}

func TestNoFieldHasTwoVerdicts(t *testing.T) {
	t.Parallel()
	for _, table := range []map[verdict]string{poolConfigVerdicts, poolVerdicts, clusterVerdicts} {
		paths := strings.Fields(strings.Join(slices.Collect(maps.Values(table)), " "))
		slices.Sort(paths)
		assert.Equal(t, slices.Compact(slices.Clone(paths)), paths)
	}
}
