package onprem

import "cloudkube/clusters/tests/emulator/doc"

// FillDefaults makes every cluster and pool show the values that its unset fields stand for, until Reset.
func (s *Service) FillDefaults() {
	s.showsDefaults = true
	for _, res := range s.resources {
		fillDefaults(res.kind, res.doc)
	}
}

// fillDefaults sets the documented defaults that the service may or may not show.
// It leaves registryPullQps, whose 0 means no limit.
func fillDefaults(k *kind, document object) {
	for _, config := range poolConfigs(document) {
		doc.Default(config, object{"kubeletConfig.registryBurst": 10})
	}
	if k == pools {
		doc.Default(document, object{"upgradePolicy.parallelUpgradeConfig.concurrentNodes": 1})
		return
	}
	doc.Default(document, object{
		"binaryAuthorization.evaluationMode":                   "DISABLED",
		"loadBalancer.portConfig.controlPlaneLoadBalancerPort": 443, "storage.lvpShareConfig.sharedPathPvCount": 5,
	})
	if k == clusters {
		doc.Default(document, object{"upgradePolicy.policy": "SERIAL"})
	}
}
