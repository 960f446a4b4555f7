package google

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Phrases in the progress, or the error, of an operation of the GKE On-Prem API.
const (
	Disconnected = "the control plane is out of reach"
	ChecksFailed = "these checks failed:"
)

func (c *Client) pollOnPrem(ctx context.Context, path string) (cloud.Progress, error) {
	operation, err := c.Get(ctx, GKEOnPrem, path)
	return onPremProgress(operation), err
}

// onPremProgress reads an operation of the GKE On-Prem API.
func onPremProgress(operation map[string]any) cloud.Progress {
	disconnected := lo.Ternary(jsondoc.Get(operation, "metadata.controlPlaneDisconnected") == true, Disconnected, "")
	if operation["done"] == true {
		return cloud.Progress{Done: true, Failure: onPremError(operation["error"], disconnected)}
	}
	var stages []string
	for _, stage := range jsondoc.Objects(jsondoc.Get(operation, "metadata.progress.stages")) {
		line := humanize(jsondoc.Text(stage["stage"]) + " " + jsondoc.Text(stage["state"]))
		var counts []string
		for _, metric := range jsondoc.Objects(stage["metrics"]) {
			value := cmp.Or(jsondoc.Text(metric["intValue"]), jsondoc.Text(metric["doubleValue"]), jsondoc.Text(metric["stringValue"]), "0")
			counts = append(counts, humanize(jsondoc.Text(metric["metric"]))+" "+value)
		}
		if counts != nil {
			line += " (" + strings.Join(counts, ", ") + ")"
		}
		stages = append(stages, line)
	}
	detail := strings.Join(lo.Compact(append(stages, disconnected)), "; ")
	return cloud.Progress{Detail: cmp.Or(detail, jsondoc.GetAs[string](operation, "metadata.statusMessage"), "running")}
}

func onPremError(failure any, note string) error {
	if failure == nil {
		return nil
	}
	message := []string{strings.TrimRight(jsondoc.GetAs[string](failure, "message"), ". "), note}
	for _, detail := range jsondoc.Objects(jsondoc.Get(failure, "details")) {
		message = append(message, DescribeChecks(detail["validationCheck"]))
	}
	return rpcError(int64(jsondoc.Number(jsondoc.Get(failure, "code"))), strings.Join(lo.Compact(message), "; "))
}

// Checks describes each preflight check of a validationCheck that did not pass.
func Checks(check any) (failed, warned []string) {
	for _, result := range jsondoc.Objects(jsondoc.Get(check, "status.result")) {
		parts := []string{jsondoc.Text(result["category"]), jsondoc.Text(result["description"]), jsondoc.Text(result["reason"]), jsondoc.Text(result["details"])}
		switch line := strings.Join(lo.Compact(parts), ": "); result["state"] {
		case "STATE_SKIPPED":
		case "STATE_WARNING":
			warned = append(warned, line)
		default:
			failed = append(failed, line)
		}
	}
	return failed, warned
}

// DescribeChecks lists the checks that failed and then those that warned, one per line. It returns "" if all passed.
func DescribeChecks(check any) string {
	list := func(heading string, lines []string) string {
		return lo.Ternary(lines == nil, "", strings.Join(append([]string{heading}, lines...), "\n- "))
	}
	failed, warned := Checks(check)
	return strings.TrimSpace(list(ChecksFailed, failed) + "\n" + list("these checks gave a warning:", warned))
}
