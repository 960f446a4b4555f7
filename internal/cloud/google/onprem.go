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
		return cloud.Progress{Done: true, Failure: onPremFailure(operation["error"])}
	}
	var stages []string
	for _, stage := range jsondoc.Objects(member(operation, "metadata", "progress", "stages")) {
		line := words(text(stage, "stage") + " " + text(stage, "state"))
		var counts []string
		for _, metric := range jsondoc.Objects(stage["metrics"]) {
			value := cmp.Or(text(metric, "intValue"), text(metric, "doubleValue"), text(metric, "stringValue"), "0")
			counts = append(counts, words(text(metric, "metric"))+" "+value)
		}
		if counts != nil {
			line += " (" + strings.Join(counts, ", ") + ")"
		}
		stages = append(stages, line)
	}
	if member(operation, "metadata", "controlPlaneDisconnected") == true {
		stages = append(stages, "the control plane is out of reach")
	}
	return cloud.Progress{Detail: cmp.Or(strings.Join(stages, "; "), text(operation, "metadata", "statusMessage"), "running")}
}

func onPremFailure(failure any) error {
	if failure == nil {
		return nil
	}
	message := []string{strings.TrimRight(text(failure, "message"), ". ")}
	for _, detail := range jsondoc.Objects(member(failure, "details")) {
		if checks := FailedChecks(detail["validationCheck"]); checks != "" {
			message = append(message, checks)
		}
	}
	return RPCError(integer(failure, "code"), strings.Join(message, "; "))
}

// FailedChecks words each failed preflight check of a validationCheck, a line each. It gives "" for none.
func FailedChecks(check any) string {
	var lines []string
	for _, result := range jsondoc.Objects(member(check, "status", "result")) {
		if text(result, "state") == "STATE_SKIPPED" {
			continue
		}
		parts := []string{text(result, "category"), text(result, "description"), text(result, "reason"), text(result, "details")}
		lines = append(lines, "\n- "+strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": "))
	}
	if lines == nil {
		return ""
	}
	return "these checks failed:" + strings.Join(lines, "")
}

// GatewayURL is the address of a fleet member's Kubernetes API at Connect Gateway.
func (c *Client) GatewayURL(membership string) string {
	root := c.roots[ConnectGateway]
	segments := strings.Split(membership, "/")
	if regional := len(segments) > 3 && segments[3] != "global"; regional && root == "https://connectgateway.googleapis.com/" {
		root = "https://" + cloud.Path(segments[3]) + "-connectgateway.googleapis.com/"
	}
	return root + ConnectGateway.version() + cloud.Path(segments...)
}
