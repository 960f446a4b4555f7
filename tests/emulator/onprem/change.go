package onprem

import (
	"cmp"
	"slices"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// fixedOnceInstalled returns the fields, and the blocks, that a running cluster cannot change.
func fixedOnceInstalled(k *kind) []string {
	fixed := []string{
		"networkConfig.advancedNetworking", "networkConfig.multipleNetworkInterfacesConfig",
		"loadBalancer.vipConfig", "loadBalancer.portConfig", "loadBalancer.manualLbConfig", "storage", "osEnvironmentConfig",
	}
	if k == admins { // gcloud updates their proxy and pod density.
		return append(fixed, serviceRanges)
	}
	return append(fixed, "proxy", "nodeConfig.maxPodsPerNode")
}

// changedPaths returns the leaves that differ between two clusters or pools.
func changedPaths(k *kind, before, after object) []string {
	paths := slices.Concat(leaves(k.typeName, before), leaves(k.typeName, after))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return doc.Equal(doc.Get(before, path), doc.Get(after, path)) })
}

func checkFixed(changed []string, fixed ...string) error {
	for _, path := range changed {
		if slices.ContainsFunc(fixed, func(block string) bool { return within(path, block) }) {
			return gapi.Invalid("%s is immutable.", path)
		}
	}
	return nil
}

// planClusterChange checks the step from a cluster to next, and makes op an install or an upgrade if it is one.
func (s *Service) planClusterChange(op *operation, next object, versionMasked bool) error {
	res := op.target
	before := doc.Clone(res.doc)
	s.normalise(res.kind, before)
	changed := changedPaths(res.kind, before, next)
	if err := checkFixed(changed, adminMembership, podRanges); err != nil {
		return err
	}
	running, target := doc.String(res.doc, "status.version"), doc.String(next, "bareMetalVersion")
	if running == "" { // Its create failed, and this is another try.
		op.kind = "CREATE"
		return s.checkNewVersion(res.kind, next, target)
	}
	if err := cmp.Or(checkBalancerChange(res.doc, next), checkFixed(changed, fixedOnceInstalled(res.kind)...), checkServiceChange(res.doc, next)); err != nil {
		return err
	}
	if !versionMasked || target == running {
		return nil
	}
	if i := slices.IndexFunc(changed, func(path string) bool { return path != "bareMetalVersion" }); i >= 0 {
		return gapi.Invalid("An upgrade cannot be combined with a change of %s.", changed[i])
	}
	op.kind, op.nodes = "UPGRADE", len(s.allMachines(res))
	op.fail = func() {
		if op.Fault.Kind == core.FaultPreflight {
			noteFailedChecks(op)
			return
		}
		res.doc["bareMetalVersion"] = target
		markFailed(op, "DEGRADED")
	}
	return cmp.Or(checkUpgrade(res.kind, running, target), s.checkNewVersion(res.kind, res.doc, target))
}

func checkBalancerChange(before, after object) error {
	if !slices.Equal(balancers(before), balancers(after)) {
		return gapi.Invalid("The kind of loadBalancer is immutable.")
	}
	if len(poolConfigs(after)) > len(poolConfigs(before)) {
		return gapi.Invalid("loadBalancerNodePoolConfig cannot be added after creation.")
	}
	addresses := func(pool object) []string { return slices.Sorted(slices.Values(texts(pool, "addresses"))) }
	for _, old := range addressPools(before) {
		if !slices.ContainsFunc(addressPools(after), func(pool object) bool {
			return pool["pool"] == old["pool"] && slices.Equal(addresses(pool), addresses(old))
		}) {
			return gapi.Invalid("The name and addresses of address pool %q are immutable: add another pool.", old["pool"])
		}
	}
	return nil
}

func checkServiceChange(before, after object) error {
	if doc.Equal(doc.Get(before, serviceRanges), doc.Get(after, serviceRanges)) {
		return nil
	}
	if compareVersions(doc.String(before, "status.version"), "1.15.0") < 0 {
		return gapi.Invalid("%s is immutable before version 1.15.", serviceRanges)
	}
	for _, text := range texts(before, serviceRanges) {
		old := parseRange(text)
		if !slices.ContainsFunc(texts(after, serviceRanges), func(text string) bool {
			wider := parseRange(text)
			return wider.holds(old.first) && wider.holds(old.last)
		}) {
			return gapi.Invalid("%s can only be widened.", serviceRanges)
		}
	}
	return nil
}
