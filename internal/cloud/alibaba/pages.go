package alibaba

import (
	"context"
	"strconv"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// paging names the parts of a list that comes in pages, which ACK spells differently from call to call.
type paging struct {
	number, size      string // in the query
	entries, id, info string // in the reply
	pageSize          int
	// enough, if set, tells that the pages after this one are not needed.
	enough func(page []jsondoc.Object) bool
}

var (
	clusterPaging = paging{"page_number", "page_size", "clusters", "cluster_id", "page_info", 50, nil}
	nodePaging    = paging{"pageNumber", "pageSize", "nodes", "instance_id", "page", 100, nil}
	taskPaging    = paging{"page_number", "page_size", "tasks", "task_id", "page_info", 100, reachesLastMonth}
)

// reachesLastMonth goes by a page of tasks only if that has the newest first, which ACK does not promise.
func reachesLastMonth(page []jsondoc.Object) bool {
	const month = 30 * 24 * time.Hour
	first, last := jsondoc.Time(page[0]["created"]), jsondoc.Time(page[len(page)-1]["created"])
	return !last.IsZero() && first.After(last) && time.Since(last) > month
}

// Clusters lists the region's clusters from the index of all regions, which can lag or miss some.
// ACK matches name loosely, so callers filter again.
func (c *Client) Clusters(ctx context.Context, name string) ([]jsondoc.Object, error) {
	return c.allPages(ctx, describeClusters, clusterPaging, jsondoc.Object{"region_id": c.Region, "name": name})
}

// RegionalClusters is Clusters from the region's own list, which is current but has fewer fields.
func (c *Client) RegionalClusters(ctx context.Context, name string) ([]jsondoc.Object, error) {
	return c.allPages(ctx, describeRegional, clusterPaging, jsondoc.Object{"name": name}, c.Region)
}

// Nodes lists a cluster's nodes. filter is the query, such as nodepool_id.
func (c *Client) Nodes(ctx context.Context, clusterID string, filter jsondoc.Object) ([]jsondoc.Object, error) {
	return c.allPages(ctx, describeNodes, nodePaging, filter, clusterID)
}

func (c *Client) allPages(ctx context.Context, action Action, p paging, filter jsondoc.Object, ids ...string) ([]jsondoc.Object, error) {
	var all []jsondoc.Object
	seen := map[string]bool{}
	for page := 1; page <= cloud.MaxPages; page++ {
		request := action.Request(lo.Assign(filter, jsondoc.Object{p.number: page, p.size: p.pageSize}), ids...)
		reply, err := c.Get(ctx, request)
		if err != nil {
			return nil, err
		}
		if !lo.HasKey(reply, p.entries) && reply[p.info] == nil {
			return nil, request.unusable("list")
		}
		entries, before := jsondoc.Objects(reply[p.entries]), len(all)
		for _, entry := range entries {
			if id := jsondoc.Text(entry[p.id]); !seen[id] {
				seen[id], all = true, append(all, entry)
			}
		}
		total, err := strconv.Atoi(jsondoc.Text(jsondoc.Get(reply[p.info], "total_count")))
		if len(entries) == 0 || err == nil && len(all) >= total || p.enough != nil && p.enough(entries) {
			return all, nil
		}
		if len(all) == before {
			return nil, &cloud.Error{Kind: cloud.Transient, Message: "the list of " + p.entries + " repeats a page"}
		}
	}
	return nil, cloud.ErrEndlessList
}
