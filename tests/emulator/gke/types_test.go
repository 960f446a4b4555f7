package gke

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/schema"
)

func TestGeneratedSchemaIsCurrent(t *testing.T) {
	fresh, err := schema.Generate(t.Context(), "container/v1/container-api.json")
	require.NoError(t, err)
	assert.Equal(t, doc.Hash(fresh), doc.Hash(prunedDiscovery), "run go generate ./tests/emulator/...")
}

func TestTablesNameRealFields(t *testing.T) {
	for _, table := range []map[string][]string{explicitFields, setFields} {
		for typeName, fields := range table {
			assert.Subset(t, slices.Collect(maps.Keys(types().Types[typeName])), fields, typeName)
		}
	}
}

func TestEveryUpdateFieldIsHandled(t *testing.T) {
	handled := slices.Concat(slices.Collect(maps.Keys(clusterUpdates)), slices.Collect(maps.Keys(poolFields)), []string{"etag", "desiredNodePoolId"})
	assert.ElementsMatch(t, slices.Collect(maps.Keys(types().Types["ClusterUpdate"])), handled)

	handled = slices.AppendSeq(slices.Clone(poolUpdateModifiers), maps.Keys(poolUpdates))
	assert.ElementsMatch(t, slices.Collect(maps.Keys(types().Types["UpdateNodePoolRequest"])), handled)
}

func TestEveryBodyTypeExists(t *testing.T) {
	for _, r := range New(0, nil).routes() {
		if r.bodyType != "" {
			assert.Contains(t, types().Types, r.bodyType, r.call)
		}
	}
}

// sample builds a value of the field's type with every member set.
func sample(field schema.Field) any {
	switch {
	case field.Ref != "":
		o := object{}
		for name, member := range types().Types[field.Ref] {
			if !member.ReadOnly {
				o[name] = sample(member)
			}
		}
		return o
	case field.Items != nil:
		return []any{sample(*field.Items)}
	case field.Values != nil:
		return object{"key": sample(*field.Values)}
	case field.Enum != nil:
		return field.Enum[len(field.Enum)-1]
	case field.Type == "boolean":
		return true
	case field.Type == "integer", field.Type == "number":
		return 7.0
	case field.Format == "int64":
		return "7"
	case field.Format == "google-datetime":
		return "2030-01-01T00:00:00Z"
	default:
		return "7s"
	}
}

// A mistyped path in either table would store a value where the API has no such field.
func TestUpdatesStoreValuesWhereTheSchemaHasThem(t *testing.T) {
	// These refuse an arbitrary value, and have tests of their own.
	picky := []string{
		"desiredControlPlaneEndpointsConfig", "desiredEmulatedVersion", "desiredRollbackSafeUpgrade", "desiredLocations", "desiredLoggingService",
		"desiredMasterVersion", "desiredMonitoringService", "desiredReleaseChannel", "desiredUserManagedKeysConfig",
		"removedAdditionalPodRangesConfig", "userManagedKeysConfig", "nodeNetworkConfig", "nodeVersion",
	}
	check := func(field, typeName string, stored object, err error) {
		if slices.Contains(picky, field) {
			assert.Error(t, err, field)
			return
		}
		require.NoError(t, err, field)
		assert.NotEmpty(t, stored, field)
		_, err = types().Decode(typeName, []byte(doc.Text(stored)))
		assert.NoError(t, err, field)
	}
	for field, apply := range clusterUpdates {
		c := &cluster{ID: ID{Location: "us-central1"}, doc: object{}}
		if field == "desiredDatapathProvider" { // The sample asks for the default one.
			doc.Set(c.doc, datapathProvider, "ADVANCED_DATAPATH")
		}
		check(field, "Cluster", c.doc, apply(c, sample(types().Types["ClusterUpdate"][field])))
	}
	for field, apply := range poolUpdates {
		pool := object{}
		check(field, "NodePool", pool, apply(&cluster{doc: object{}}, pool, sample(types().Types["UpdateNodePoolRequest"][field])))
	}
}
