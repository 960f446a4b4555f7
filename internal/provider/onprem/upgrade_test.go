package onprem

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func TestPickingAVersion(t *testing.T) {
	catalog := versionCatalog{
		"1.31.100-gke.1": nil, "1.31.300-gke.1": nil, "1.32.100-gke.1": nil,
		"1.33.0-gke.1": {"dependencies": []any{jsondoc.Object{"resourceName": "admin", "currentVersion": "1.32.100-gke.1", "targetVersion": "1.33.0-gke.1"}}},
	}
	for minimum, c := range map[string]struct{ version, err string }{
		"1.31":     {version: "1.31.300-gke.1"},
		"1.31.100": {version: "1.31.100-gke.1"},
		"1.31.200": {version: "1.31.300-gke.1"},
		"latest":   {version: "1.32.100-gke.1"},
		"1.33":     {err: "1.33.0-gke.1 needs the admin cluster upgraded first: admin from 1.32.100-gke.1 to 1.33.0-gke.1"},
		"1.34":     {err: "nothing that matches 1.34 is on offer"},
	} {
		version, err := catalog.pick(minimum)
		require.Equal(t, c.version, version, minimum)
		if c.err == "" {
			require.NoError(t, err, minimum)
		} else {
			require.ErrorContains(t, err, c.err, minimum)
		}
	}
}
