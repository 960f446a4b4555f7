package gke

import (
	"cmp"
	"math"
	"time"

	"cloudkube/clusters/internal/jsondoc"
)

// requestedSoak is how long the blue-green settings of a task make an upgrade pause, on top of its work.
// Where the task does not tell how many batches there are, one is counted.
func requestedSoak(desired jsondoc.Object) time.Duration {
	settings := jsondoc.Get(desired, "upgradeSettings.blueGreenSettings")
	duration := func(path string) time.Duration {
		parsed, _ := time.ParseDuration(jsondoc.GetAs[string](settings, path))
		return parsed
	}
	batches := 1.0
	if share := jsondoc.Number(jsondoc.Get(settings, "standardRolloutPolicy.batchPercentage")); share > 0 {
		batches = math.Ceil(1 / share)
	} else if size := jsondoc.Number(jsondoc.Get(settings, "standardRolloutPolicy.batchNodeCount")); size > 0 {
		perZone := jsondoc.Number(cmp.Or(desired["nodeCount"], jsondoc.Get(desired, "autoscaling.maxNodeCount")))
		nodes := max(perZone*float64(max(1, len(jsondoc.AsList(desired["locations"])))), jsondoc.Number(jsondoc.Get(desired, "autoscaling.totalMaxNodeCount")))
		batches = max(1, math.Ceil(nodes/size))
	}
	const mostBatches = 1000 // keeps a tiny share from overflowing the duration
	return duration("nodePoolSoakDuration") + duration("autoscaledRolloutPolicy.waitForDrainDuration") +
		time.Duration(min(batches, mostBatches))*duration("standardRolloutPolicy.batchSoakDuration")
}
