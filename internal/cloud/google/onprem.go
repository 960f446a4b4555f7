package google

import (
	"cmp"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// OnPremProgress reads an operation of the GKE On-Prem API.
func OnPremProgress(operation map[string]any) cloud.Progress {
	if operation["done"] == true {
		return cloud.Progress{Done: true, Failure: onPremError(operation["error"])}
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
	if jsondoc.Get(operation, "metadata.controlPlaneDisconnected") == true {
		stages = append(stages, "the control plane is out of reach")
	}
	return cloud.Progress{Detail: cmp.Or(strings.Join(stages, "; "), jsondoc.GetAs[string](operation, "metadata.statusMessage"), "running")}
}

func onPremError(failure any) error {
	if failure == nil {
		return nil
	}
	message := []string{strings.TrimRight(jsondoc.GetAs[string](failure, "message"), ". ")}
	for _, detail := range jsondoc.Objects(jsondoc.Get(failure, "details")) {
		if checks := FailedChecks(detail["validationCheck"]); checks != "" {
			message = append(message, checks)
		}
	}
	return RPCError(int64(jsondoc.Number(jsondoc.Get(failure, "code"))), strings.Join(message, "; "))
}

// FailedChecks describes the failed preflight checks of a validationCheck, one a line. It returns "" if none failed.
func FailedChecks(check any) string {
	var lines []string
	for _, result := range jsondoc.Objects(jsondoc.Get(check, "status.result")) {
		if jsondoc.Text(result["state"]) == "STATE_SKIPPED" {
			continue
		}
		parts := []string{jsondoc.Text(result["category"]), jsondoc.Text(result["description"]), jsondoc.Text(result["reason"]), jsondoc.Text(result["details"])}
		lines = append(lines, "\n- "+strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": "))
	}
	if lines == nil {
		return ""
	}
	return "these checks failed:" + strings.Join(lines, "")
}

// GatewayURL is the address of a fleet member's Kubernetes API at Connect Gateway.
func (c *Client) GatewayURL(membership string) string {
	base, segments := c.baseURLs[ConnectGateway], strings.Split(membership, "/")
	if regional := len(segments) > 3 && segments[3] != "global"; regional && base == "https://connectgateway."+c.universe+"/" {
		base = "https://" + cloud.Path(segments[3]) + "-connectgateway." + c.universe + "/"
	}
	return base + ConnectGateway.version() + cloud.Path(segments...)
}
