package gke

import (
	_ "embed"
	"sync"

	"cloudkube/clusters/tests/emulator/schema"
)

//go:generate go run ../schema/prune container/v1/container-api.json container.gen.json

//go:embed container.gen.json
var prunedDiscovery []byte

var types = sync.OnceValue(func() *schema.Schema { return schema.MustLoad(prunedDiscovery, explicitFields, setFields) })

// explicitFields are optional or wrapped in GKE's protobuf definitions, which
// discovery does not show. IPEndpointsConfig.globalAccess is optional too, but
// the service drops it when false.
var explicitFields = map[string][]string{
	"AccurateTimeConfig":                      {"enablePtpKvmTimeSync"},
	"AdvancedDatapathObservabilityConfig":     {"enableRelay"},
	"AdvancedMachineFeatures":                 {"threadsPerCore", "enableNestedVirtualization"},
	"AutoIpamConfig":                          {"enabled"},
	"AutoprovisioningNodePoolDefaults":        {"insecureKubeletReadonlyPortEnabled"},
	"ClusterPolicyConfig":                     {"noSystemMutation", "noSystemImpersonation", "noUnsafeWebhooks", "noStandardNodePools"},
	"DNSEndpointConfig":                       {"allowExternalTraffic", "enableK8sTokensViaDns", "enableK8sCertsViaDns"},
	"EncryptionConfig":                        {"disabled"},
	"HugepagesConfig":                         {"hugepageSize2m", "hugepageSize1g"},
	"IPEndpointsConfig":                       {"enabled", "enablePublicEndpoint"},
	"ManagedMachineLearningDiagnosticsConfig": {"enabled"},
	"MasterAuthorizedNetworksConfig":          {"gcpPublicCidrsAccessEnabled", "privateEndpointEnforcementEnabled"},
	"MeshCertificates":                        {"enableCertificates"},
	"NetworkConfig": {
		"enableFqdnNetworkPolicy", "enableCiliumClusterwideNetworkPolicy",
		"defaultEnablePrivateNodes", "disableL4LbFirewallReconciliation",
	},
	"NodeConfig":      {"flexStart"},
	"NodeDrainConfig": {"respectPdbDuringNodePoolDeletion"},
	"NodeKubeletConfig": {
		"cpuCfsQuota", "insecureKubeletReadonlyPortEnabled", "singleProcessOomKill",
		"shutdownGracePeriodSeconds", "shutdownGracePeriodCriticalPodsSeconds",
	},
	"NodeNetworkConfig":     {"enablePrivateNodes"},
	"PodAutoscaling":        {"hpaProfile"},
	"RBACBindingConfig":     {"enableInsecureBindingSystemUnauthenticated", "enableInsecureBindingSystemAuthenticated"},
	"RotationConfig":        {"enabled"},
	"SecretManagerConfig":   {"enabled"},
	"SecretSyncConfig":      {"enabled"},
	"SecurityPostureConfig": {"mode", "vulnerabilityMode"},
	"SwapConfig":            {"enabled"},
	"SyncRotationConfig":    {"enabled"},
	"WorkloadPolicyConfig":  {"allowNetAdmin", "autopilotCompatibilityAuditingEnabled"},
}

// setFields come back in another order than they were sent.
var setFields = map[string][]string{
	"AutoprovisioningNodePoolDefaults": {"oauthScopes"},
	"Cluster":                          {"locations"},
	"ClusterAutoscaling":               {"autoprovisioningLocations"},
	"ClusterUpdate":                    {"desiredLocations"},
	"LoggingComponentConfig":           {"enableComponents"},
	"MasterAuthorizedNetworksConfig":   {"cidrBlocks"},
	"MonitoringComponentConfig":        {"enableComponents"},
	"NetworkTags":                      {"tags"},
	"NodeConfig":                       {"oauthScopes", "tags", "taints"},
	"NodePool":                         {"locations"},
	"NodeTaints":                       {"taints"},
	"SetLocationsRequest":              {"locations"},
	"UpdateNodePoolRequest":            {"locations"},
}
