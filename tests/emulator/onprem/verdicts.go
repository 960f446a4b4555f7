package onprem

import (
	"maps"
	"strings"
)

// verdict is what a change of a field does to running machines. The worst comes first.
type verdict int

const (
	// removesMissing removes the machines that the list no longer has.
	removesMissing verdict = iota
	// recreatesAll reaches every machine of the resource, and of a cluster's pools.
	recreatesAll
	// previewRecreatesAll is recreatesAll if a preview feature is switched.
	previewRecreatesAll
	// recreatesOwn reaches the machines of the pool config that holds the field.
	recreatesOwn
	recreatesControlPlane
	// recreatesBalancers reaches the control plane and the load balancer pool.
	recreatesBalancers
	// evictsOwn empties the machines of the pool config if it gains a NoExecute taint.
	evictsOwn
	// drainsCovered empties the machines that the ranges newly cover.
	drainsCovered
	harmless
)

// Each table classifies every writable field of its type, the members of lists
// included. Google documents a drain only for removals, upgrades and
// maintenance. Other settings that reach machines are taken to recreate them.
var (
	poolConfigVerdicts = map[verdict]string{
		removesMissing: "nodeConfigs.nodeIp",
		recreatesOwn:   "operatingSystem kubeletConfig.registryBurst kubeletConfig.registryPullQps kubeletConfig.serializeImagePullsDisabled",
		evictsOwn:      "taints.key taints.value taints.effect",
		harmless:       "labels nodeConfigs.labels",
	}
	poolVerdicts = map[verdict]string{
		harmless: `name etag displayName annotations
			upgradePolicy.parallelUpgradeConfig.concurrentNodes upgradePolicy.parallelUpgradeConfig.minimumAvailableNodes`,
	}
	// An admin cluster has a part of these fields.
	clusterVerdicts = map[verdict]string{
		recreatesAll: `bareMetalVersion nodeConfig.containerRuntime nodeConfig.maxPodsPerNode osEnvironmentConfig.packageRepoExcluded
			networkConfig.srIovConfig.enabled networkConfig.advancedNetworking networkConfig.multipleNetworkInterfacesConfig.enabled
			networkConfig.islandModeCidr.podAddressCidrBlocks proxy.uri proxy.noProxy
			storage.lvpNodeMountsConfig.path storage.lvpNodeMountsConfig.storageClass storage.lvpShareConfig.sharedPathPvCount
			storage.lvpShareConfig.lvpConfig.path storage.lvpShareConfig.lvpConfig.storageClass
			loadBalancer.vipConfig.controlPlaneVip loadBalancer.portConfig.controlPlaneLoadBalancerPort`,
		previewRecreatesAll: "annotations",
		recreatesControlPlane: `controlPlane.apiServerArgs.argument controlPlane.apiServerArgs.value
			networkConfig.islandModeCidr.serviceAddressCidrBlocks`,
		recreatesBalancers: `loadBalancer.manualLbConfig.enabled loadBalancer.vipConfig.ingressVip loadBalancer.bgpLbConfig.asn
			loadBalancer.bgpLbConfig.bgpPeerConfigs.asn loadBalancer.bgpLbConfig.bgpPeerConfigs.ipAddress
			loadBalancer.bgpLbConfig.bgpPeerConfigs.controlPlaneNodes`,
		drainsCovered: maintenanceRanges,
		harmless: `name etag description adminClusterMembership binaryAuthorization.evaluationMode clusterOperations.enableApplicationLogs
			nodeAccessConfig.loginUser securityConfig.authorization.adminUsers.username upgradePolicy.policy
			loadBalancer.metalLbConfig.addressPools.pool loadBalancer.metalLbConfig.addressPools.addresses
			loadBalancer.metalLbConfig.addressPools.avoidBuggyIps loadBalancer.metalLbConfig.addressPools.manualAssign
			loadBalancer.bgpLbConfig.addressPools.pool loadBalancer.bgpLbConfig.addressPools.addresses
			loadBalancer.bgpLbConfig.addressPools.avoidBuggyIps loadBalancer.bgpLbConfig.addressPools.manualAssign`,
	}
)

// verdicts returns a kind's table by full path.
func verdicts(k *kind) map[string]verdict {
	byPath := map[string]verdict{}
	add := func(prefix string, table map[verdict]string) {
		for v, paths := range table {
			for path := range strings.FieldsSeq(paths) {
				byPath[prefix+path] = v
			}
		}
	}
	own, configs := clusterVerdicts, clusterConfigs
	if k == pools {
		own, configs = poolVerdicts, []string{workerConfig}
	}
	add("", own)
	for _, config := range configs {
		add(config+".", poolConfigVerdicts)
	}
	maps.DeleteFunc(byPath, func(path string, _ verdict) bool { return !writable(k.typeName, path) })
	return byPath
}

// writable reports whether a type has a writable field at a path that may lead through lists.
func writable(typeName, path string) bool {
	key, rest, nested := strings.Cut(path, ".")
	field, known := types().Types[typeName][key]
	if !known || field.ReadOnly || !nested {
		return known && !field.ReadOnly
	}
	if field.Items != nil {
		return writable(field.Items.Ref, rest)
	}
	return writable(field.Ref, rest)
}

// verdictOf returns the worst verdict at or below a path. A field that the table lacks may do anything.
func verdictOf(table map[string]verdict, path string) verdict {
	worst, found := harmless, false
	for field, v := range table {
		if within(field, path) {
			worst, found = min(worst, v), true
		}
	}
	if !found {
		return recreatesAll
	}
	return worst
}

func within(path, block string) bool { return strings.HasPrefix(path+".", block+".") }
