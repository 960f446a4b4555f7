package emulator_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
	"cloudkube/clusters/tests/emulator/gcloudtest"
)

const allGroups = computeProject + "/aggregated/nodeGroups?"

// withGroupsInThreeZones returns five groups, two of which share a name.
func withGroupsInThreeZones(t *testing.T) *cloud {
	t.Helper()
	c := newCloud(t, 0).withHosts(0, "")
	for _, group := range [][2]string{{"b", "web"}, {"b", "db"}, {"b", "hosts"}, {"f", "batch"}} {
		c.ok("POST", computeProject+"/zones/us-central1-"+group[0]+"/nodeGroups?initialNodeCount=0", "name: "+group[1]+", "+onTemplate)
	}
	return c
}

// groupPages returns the groups on each page of the aggregated list, as zone/name.
func (c *cloud) groupPages(query string) [][]string {
	c.t.Helper()
	var pages [][]string
	for token := ""; ; {
		page := c.get(allGroups + query + "&pageToken=" + token)
		var names []string
		for _, scope := range slices.Sorted(maps.Keys(doc.Child(page, "items"))) {
			for _, group := range doc.List[doc.Object](page, "items."+scope+".nodeGroups") {
				names = append(names, gapi.LastSegment(scope)+"/"+doc.String(group, "name"))
			}
		}
		pages = append(pages, names)
		if token = doc.String(page, "nextPageToken"); token == "" {
			return pages
		}
	}
}

func TestAnAggregatedListPagesAcrossZones(t *testing.T) {
	t.Parallel()
	c := withGroupsInThreeZones(t)
	assert.Equal(t, [][]string{
		{"us-central1-a/hosts", "us-central1-b/db", "us-central1-b/hosts"}, {"us-central1-b/web", "us-central1-f/batch"},
	}, c.groupPages(""))
	assert.Equal(t, [][]string{{"us-central1-a/hosts"}, {"us-central1-b/hosts"}}, c.groupPages("filter=name=hosts&maxResults=1"))
	assert.Equal(t, [][]string{nil}, c.groupPages("filter=name=none"))

	c.SetZoneOut("us-central1-b", true)
	assert.Equal(t, [][]string{{"us-central1-a/hosts"}, {"us-central1-f/batch"}}, c.groupPages("returnPartialSuccess=true&maxResults=1"))
}

func TestScopesWithNothingOnAPageHoldAWarning(t *testing.T) {
	t.Parallel()
	c := withGroupsInThreeZones(t)
	holds(t, c.get(allGroups), `kind: "compute#nodeGroupAggregatedList", unreachables: null, items.global: null, items.regions/us-central1: null,
		items.zones/us-central1-a.warning: null, items.zones/us-central1-f.nodeGroups: null,
		items.zones/us-central1-f.warning.code: NO_RESULTS_ON_PAGE, items.zones/asia-east1-a.warning.data: [{key: scope, value: zones/asia-east1-a}]`)
	holds(t, c.get(allGroups+"includeAllScopes=true"), "items.global.warning.code: NO_RESULTS_ON_PAGE, items.regions/us-central1.warning.code: NO_RESULTS_ON_PAGE")
	holds(t, c.get(computeProject+"/aggregated/nodeTemplates"), "items.regions/us-west1.warning.code: NO_RESULTS_ON_PAGE, items.zones/us-west1-a: null")
}

func TestGcloudListsGroupsInEveryZone(t *testing.T) {
	t.Parallel()
	c := withGroupsInThreeZones(t)
	stdout, stderr, err := gcloudtest.Try(t, c.Env(c.url), strings.Fields("compute sole-tenancy node-groups list --format value(name)")...)
	require.NoError(t, err, stderr)
	assert.Equal(t, []string{"hosts", "db", "hosts", "web", "batch"}, strings.Fields(stdout))
}
