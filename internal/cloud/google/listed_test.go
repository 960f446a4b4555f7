package google

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func TestAPageIsIndexedInAnyLayout(t *testing.T) {
	const first, second = `{"name": "a", "location": "x", "pools": [{"name": "b"}]}`, `{"name": "b"}`
	for page, token := range map[string]string{
		`{"items":[` + first + `,` + second + `]}`: "",
		"{\n \"kind\": {\"items\": [{\"name\": \"c\"}]},\n \"items\": [\n  " + first + " ,\n  " + second + "\n ],\n \"nextPageToken\": \"t\"\n}": "t",
		`{"nextPageToken": "t", "items": [` + first + `, ` + second + `, {"name": "cut`:                                                          "t",
	} {
		index, found := &sync.Map{}, map[any]any{}
		require.Equal(t, token, indexPage(index, []byte(page), "items"))
		for id, entry := range index.Range {
			found[id] = jsondoc.ParseOrNil(entry.([]byte))
		}
		require.Equal(t, map[any]any{EntryID{"a", "x"}: jsondoc.ParseOrNil([]byte(first)), EntryID{Name: "b"}: jsondoc.ParseOrNil([]byte(second))}, found, page)
	}
}
