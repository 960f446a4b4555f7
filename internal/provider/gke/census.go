package gke

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// zoneSize is the size of one of a pool's instance groups.
type zoneSize struct {
	zone  string
	nodes int
}

type zoneSizes []zoneSize

func (s zoneSizes) total() int { return s.above(0) }

// above counts the nodes that a limit for each zone leaves no room for.
func (s zoneSizes) above(limit int) int {
	return lo.SumBy(s, func(z zoneSize) int { return max(0, z.nodes-limit) })
}

func (s zoneSizes) in(zones []string) zoneSizes {
	return lo.Filter(s, func(z zoneSize, _ int) bool { return slices.Contains(zones, z.zone) })
}

func (s zoneSizes) even() bool {
	return len(lo.UniqBy(s, func(z zoneSize) int { return z.nodes })) == 1
}

func (s zoneSizes) String() string {
	return strings.Join(slices.Sorted(slices.Values(lo.Map(s, func(z zoneSize, _ int) string { return fmt.Sprintf("%s has %d", z.zone, z.nodes) }))), ", ")
}

func number(n int) json.Number { return json.Number(strconv.Itoa(n)) }

func integer(value any) int { return int(jsondoc.Number(value)) }

// readSizes returns the real size of each group that Compute Engine has. A pool's initialNodeCount follows neither the autoscaler nor Compute.
func (s *locationScope) readSizes(ctx context.Context, pool jsondoc.Object) (zoneSizes, error) {
	var sizes zoneSizes
	for _, link := range jsondoc.Strings(pool["instanceGroupUrls"]) {
		parts := schema.LinkParts(link)
		groups, name := cloud.Path("projects", parts["projects"], "zones", parts["zones"], "instanceGroupManagers"), parts["instanceGroupManagers"]
		group, err := s.GetListed(ctx, google.Request{API: google.Compute, Path: groups + "/" + cloud.Path(name)},
			google.Listing{Path: groups, Key: "items", ID: google.EntryID{Name: name}})
		if cloud.KindOf(err) == cloud.NotFound {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("read its size from Compute Engine: %w", err)
		}
		sizes = append(sizes, zoneSize{parts["zones"], integer(group["targetSize"])})
	}
	return sizes.moved(pool), nil
}

// census counts the nodes of pools for one plan, and reads each pool at most once.
type census struct {
	scope *locationScope
	sizes map[string]zoneSizes
	// err is a failure that may pass, so that the plan is made again.
	err error
}

func (s *locationScope) newCensus() *census { return &census{scope: s, sizes: map[string]zoneSizes{}} }

// of reports false for a pool whose nodes cannot be counted. It must then be taken to have any number of them.
func (c *census) of(ctx context.Context, pool jsondoc.Object) (zoneSizes, bool) {
	name := jsondoc.Text(pool["name"])
	if _, read := c.sizes[name]; !read && cmp.Or(c.err, c.scope.computeErr) == nil {
		var err error
		c.sizes[name], err = c.scope.readSizes(ctx, pool)
		if kind := cloud.KindOf(err); kind == cloud.Transient || kind == cloud.Throttled || ctx.Err() != nil {
			c.err = err
		} else {
			c.scope.computeErr = errors.Unwrap(err)
		}
	}
	sizes := c.sizes[name]
	return sizes, len(sizes) > 0 && len(sizes) == cmp.Or(len(jsondoc.AsList(pool["locations"])), len(jsondoc.AsList(pool["instanceGroupUrls"])))
}

func (c *census) hasNodes(ctx context.Context, pool jsondoc.Object) bool {
	sizes, known := c.of(ctx, pool)
	return !known || sizes.total() > 0
}

// uncounted is the effect of a change that may be harmless, if only the nodes could be counted.
const uncounted = "may remove nodes, which cannot be counted without reading their instance groups (compute.instanceGroupManagers.get)"

func removes(nodes int) string {
	return fmt.Sprintf("removes %d %s", nodes, lo.Ternary(nodes == 1, "node", "nodes"))
}

func namePools(names []string) string {
	return lo.Ternary(len(names) == 1, "the pool ", "the pools ") + strings.Join(names, ", ")
}

func withDisruption(changes []schema.Change, disruptive bool) []schema.Change {
	return lo.Map(changes, func(change schema.Change, _ int) schema.Change {
		change.Disruptive = disruptive
		return change
	})
}
