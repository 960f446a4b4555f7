package gke

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func membersOf(typeName string) []string { return slices.Collect(maps.Keys(types().Types[typeName])) }

func TestEveryUpdateMemberIsClassifiedOnce(t *testing.T) {
	assert.ElementsMatch(t, membersOf("ClusterUpdate"), slices.AppendSeq(slices.Clone(calmClusterMembers), maps.Keys(clusterRules)))
	assert.ElementsMatch(t, membersOf("UpdateNodePoolRequest"),
		slices.AppendSeq(slices.Concat(calmPoolMembers, poolUpdateModifiers), maps.Keys(poolRules)))
}

func TestEveryCallIsClassifiedOnce(t *testing.T) {
	// These stand for a member of ClusterUpdate, only read or end an operation, or write to the ledger themselves.
	classified := []string{
		"setAddons", "setLocations", "setLogging", "setMonitoring", "updateMaster",
		"fetchClusterUpgradeInfo", "fetchNodePoolUpgradeInfo", "cancel", "completeUpgrade", "rollback",
	}
	var verbs []string
	for _, r := range New(0, nil).routes() {
		if _, verb, ok := strings.Cut(r.call, ":"); ok {
			verbs = append(verbs, verb)
		}
	}
	assert.ElementsMatch(t, verbs, slices.AppendSeq(slices.Concat(classified, calmCalls), maps.Keys(callRules)))
}

func TestEveryAddonIsClassified(t *testing.T) {
	var recreating, calm []string
	for _, addon := range membersOf("AddonsConfig") {
		pool := object{"initialNodeCount": 1.0, "locations": []any{"z"}}
		after := object{"addonsConfig": object{addon: sample(types().Types["AddonsConfig"][addon])}}
		if _, nodes := clusterRules["desiredAddonsConfig"](poolState{&cluster{}, pool}, poolState{&cluster{doc: after}, pool}); nodes > 0 {
			recreating = append(recreating, addon)
		} else {
			calm = append(calm, addon)
		}
	}
	assert.ElementsMatch(t, []string{"dnsCacheConfig", "lustreCsiDriverConfig"}, recreating)
	assert.ElementsMatch(t, []string{
		"agentSandboxConfig", "cloudRunConfig", "configConnectorConfig", "gcePersistentDiskCsiDriverConfig", "gcpFilestoreCsiDriverConfig",
		"gcsFuseCsiDriverConfig", "gkeBackupAgentConfig", "highScaleCheckpointingConfig", "horizontalPodAutoscaling", "httpLoadBalancing",
		"kubernetesDashboard", "networkPolicyConfig", "nodeReadinessConfig", "parallelstoreCsiDriverConfig", "podSnapshotConfig",
		"rayOperatorConfig", "sliceControllerConfig", "slurmOperatorConfig", "statefulHaConfig", "wizSensorConfig",
	}, calm)
}
