package emulator_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/doc"
)

func TestFieldsPicksPartsOfAReply(t *testing.T) {
	c := withDemo(t, "resourceLabels: {a: b}")
	for fields, wanted := range map[string]string{
		"clusters/name":                                            `{"clusters":[{"name":"demo"}]}`,
		"clusters(resourceLabels),missingZones":                    `{"clusters":[{"resourceLabels":{"a":"b"}}]}`,
		"clusters(name,nodePools(name)),clusters/resourceLabels/*": `{"clusters":[{"name":"demo","nodePools":[{"name":"default-pool"}],"resourceLabels":{"a":"b"}}]}`,
	} {
		require.JSONEq(t, wanted, doc.Text(c.get(clusters+"?fields="+fields)), fields)
	}
	for _, fields := range []string{"clusters(name", "clusters)", "clusters,", "clusters()", "a//b"} {
		refused(t, c.call("GET", clusters+"?fields="+fields, ""), http.StatusBadRequest, "Invalid field selection")
	}
}
