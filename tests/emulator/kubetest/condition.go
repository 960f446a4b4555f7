package kubetest

import (
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

type object = doc.Object

func condition(kind string, holds bool, since time.Time) object {
	status := "False"
	if holds {
		status = "True"
	}
	return object{"type": kind, "status": status, "lastTransitionTime": timestamp(since)}
}

// isReady reads the condition of a pod or a node.
func isReady(item object) bool {
	return slices.ContainsFunc(doc.List[object](item, "status.conditions"), func(c object) bool {
		return c["type"] == "Ready" && c["status"] == "True"
	})
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
