package alibaba

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Findings are the items of a pre-check that did not pass, each as a sentence.
type Findings struct{ Errors, Warnings []string }

// StartPrecheck has ACK check whether a pool, or for "" the cluster, can be upgraded. What judge returns is the operation's failure.
func (c *Client) StartPrecheck(ctx context.Context, clusterID, poolID string, judge func(Findings) error) (*cloud.Operation, error) {
	body := lo.Ternary(poolID == "", jsondoc.Object{"type": "ClusterUpgrade"}, jsondoc.Object{"type": "NodePoolUpgrade", "target": poolID})
	request := runCheck.Request(body, clusterID)
	reply, err := c.call(ctx, request)
	id := jsondoc.GetAs[string](reply, "check_id")
	if err != nil || id == "" {
		return nil, cmp.Or(err, request.unusable("check_id"))
	}
	return &cloud.Operation{ID: id, Poll: func(ctx context.Context) (cloud.Progress, error) {
		check, err := c.Get(ctx, getCheck.Request(nil, clusterID, id))
		status := strings.ToLower(jsondoc.Text(check["status"]))
		failed := slices.Contains(failedTaskStates, status)
		if err != nil || !failed && !slices.Contains(succeededTaskStates, status) {
			return cloud.Progress{Detail: status}, err
		}
		found := findingsOf(check)
		if failed && len(found.Errors) == 0 {
			found.Errors = []string{cmp.Or(jsondoc.Text(check["message"]), "it failed") + "; the console has the report"}
		}
		return cloud.Progress{Done: true, Failure: judge(found)}, nil
	}}, nil
}

// findingsOf reads check_items, whose entries have no documented shape.
func findingsOf(check jsondoc.Object) (found Findings) {
	groups := jsondoc.AsObject(check["check_items"])
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		for _, item := range jsondoc.Objects(groups[group]) {
			first := func(keys ...string) string {
				return cmp.Or(lo.Map(keys, func(key string, _ int) string { return strings.TrimSpace(jsondoc.Text(item[key])) })...)
			}
			sentence := strings.Join(lo.Compact([]string{cmp.Or(first("display", "name"), group), first("message", "description"), first("advice", "suggestion")}), ": ")
			switch level := strings.ToLower(first("level", "status", "result")); {
			case slices.Contains(failedTaskStates, level), level == "critical":
				found.Errors = append(found.Errors, sentence)
			case strings.HasPrefix(level, "warn"):
				found.Warnings = append(found.Warnings, sentence)
			}
		}
	}
	return found
}
