package onprem

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

// requiredFields must each be present once its parent is.
var requiredFields = strings.Fields(`
	bareMetalVersion networkConfig controlPlane loadBalancer storage
	networkConfig.islandModeCidr.podAddressCidrBlocks networkConfig.islandModeCidr.serviceAddressCidrBlocks
	controlPlane.controlPlaneNodePoolConfig controlPlane.controlPlaneNodePoolConfig.nodePoolConfig
	controlPlane.apiServerArgs.argument controlPlane.apiServerArgs.value
	loadBalancer.metalLbConfig.addressPools loadBalancer.metalLbConfig.addressPools.pool loadBalancer.metalLbConfig.addressPools.addresses
	loadBalancer.bgpLbConfig.addressPools loadBalancer.bgpLbConfig.addressPools.pool loadBalancer.bgpLbConfig.addressPools.addresses
	loadBalancer.bgpLbConfig.asn loadBalancer.bgpLbConfig.bgpPeerConfigs
	loadBalancer.bgpLbConfig.bgpPeerConfigs.asn loadBalancer.bgpLbConfig.bgpPeerConfigs.ipAddress
	storage.lvpShareConfig storage.lvpShareConfig.lvpConfig storage.lvpShareConfig.lvpConfig.path storage.lvpShareConfig.lvpConfig.storageClass
	storage.lvpNodeMountsConfig storage.lvpNodeMountsConfig.path storage.lvpNodeMountsConfig.storageClass
	proxy.uri maintenanceConfig.maintenanceAddressCidrBlocks securityConfig.authorization.adminUsers.username`)

var (
	membershipPattern = regexp.MustCompile(`^projects/[^/]+/locations/[^/]+/memberships/[^/]+$`)
	annotationPattern = regexp.MustCompile(`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$`)
)

// collect returns the values of type T at a path that may lead through lists.
func collect[T any](value any, keys []string) []T {
	var found []T
	if list, ok := value.([]any); ok {
		for _, item := range list {
			found = append(found, collect[T](item, keys)...)
		}
		return found
	}
	if parent, ok := value.(object); ok && len(keys) > 0 {
		return collect[T](parent[keys[0]], keys[1:])
	}
	if typed, ok := value.(T); ok && len(keys) == 0 {
		found = append(found, typed)
	}
	return found
}

func texts(o object, path string) []string { return collect[string](o, strings.Split(path, ".")) }

func checkRequired(document object, paths ...string) error {
	for _, path := range paths {
		keys := strings.Split(path, ".")
		for _, parent := range collect[object](document, keys[:len(keys)-1]) {
			if value := parent[keys[len(keys)-1]]; value == nil || value == "" {
				return gapi.Invalid("%s is required.", path)
			}
		}
	}
	return nil
}

// validate checks a normalised cluster or pool on its own.
func validate(k *kind, document object) error {
	problems := []error{checkAnnotations(doc.Child(document, "annotations"))}
	switch k {
	case pools:
		problems = append(problems, checkRequired(document, "nodePoolConfig"))
	case clusters:
		problems = append(problems,
			checkRequired(document, adminMembership), checkRequired(document, requiredFields...), checkUserCluster(document), checkCluster(document))
	case admins:
		problems = append(problems, checkRequired(document, requiredFields...), checkAdminCluster(document), checkCluster(document))
	}
	for _, config := range poolConfigs(document) {
		problems = append(problems,
			checkRequired(config, "nodeConfigs", "nodeConfigs.nodeIp"), checkAddresses("nodeIp", texts(config, "nodeConfigs.nodeIp")))
		if doc.Int(config, "kubeletConfig.registryPullQps") < 0 || doc.Int(config, "kubeletConfig.registryBurst") < 0 {
			problems = append(problems, gapi.Invalid("registryPullQps and registryBurst must not be negative."))
		}
	}
	return cmp.Or(problems...)
}

func checkAnnotations(annotations object) error {
	size := 0
	for key, value := range annotations {
		text, _ := value.(string)
		size += len(key) + len(text)
		if !annotationPattern.MatchString(key) || strings.Index(key, "/") > 253 {
			return gapi.Invalid("annotations: %q is not a valid key.", key)
		}
	}
	if size > 256<<10 {
		return gapi.Invalid("annotations must not exceed 256k in total.")
	}
	return nil
}

func checkMembership(field, membership string) error {
	if !membershipPattern.MatchString(membership) {
		return gapi.Invalid("%s %q must have the form projects/*/locations/*/memberships/*.", field, membership)
	}
	return nil
}

// balancers returns the kinds of load balancer that a cluster names.
func balancers(cluster object) []string {
	var kinds []string
	for _, key := range []string{"metalLbConfig", "bgpLbConfig", "manualLbConfig"} {
		if doc.Has(cluster, "loadBalancer."+key) {
			kinds = append(kinds, key)
		}
	}
	return kinds
}

func checkUserCluster(cluster object) error {
	if len(balancers(cluster)) != 1 {
		return gapi.Invalid("loadBalancer needs exactly one of metalLbConfig, bgpLbConfig and manualLbConfig.")
	}
	// The documented minimum is 32, but Google's published example has 10.
	if pods := doc.Int(cluster, "nodeConfig.maxPodsPerNode"); pods < 1 || pods > 250 {
		return gapi.Invalid("nodeConfig.maxPodsPerNode must be between 1 and 250.")
	}
	return checkMembership(adminMembership, doc.String(cluster, adminMembership))
}

func checkAdminCluster(cluster object) error {
	if len(balancers(cluster)) > 1 { // With neither, the bundled load balancer serves.
		return gapi.Invalid("loadBalancer takes only one of bgpLbConfig and manualLbConfig.")
	}
	fewest := 64
	if len(texts(cluster, controlPlaneConfig+".nodeConfigs.nodeIp")) > 1 {
		fewest = 32
	}
	if pods := doc.Int(cluster, "nodeConfig.maxPodsPerNode"); pods < fewest || pods > 250 {
		return gapi.Invalid("nodeConfig.maxPodsPerNode must be between %d and 250.", fewest)
	}
	return nil
}

// checkCluster checks what admin and user clusters share.
func checkCluster(cluster object) error {
	if uri, err := url.Parse(doc.String(cluster, "proxy.uri")); err != nil || uri.User != nil {
		return gapi.Invalid("proxy.uri must be a URI without credentials.")
	}
	if port := doc.Int(cluster, "loadBalancer.portConfig.controlPlaneLoadBalancerPort"); port < 0 || port > 65535 {
		return gapi.Invalid("controlPlaneLoadBalancerPort %d is not a port.", port)
	}
	for _, argument := range texts(cluster, "controlPlane.apiServerArgs.argument") {
		if strings.HasPrefix(argument, "-") {
			return gapi.Invalid("apiServerArgs: %q must not have leading dashes.", argument)
		}
	}
	var problems []error
	for _, path := range []string{"vipConfig.controlPlaneVip", "vipConfig.ingressVip", "bgpLbConfig.bgpPeerConfigs.ipAddress"} {
		problems = append(problems, checkAddresses(path, texts(cluster, "loadBalancer."+path)))
	}
	return cmp.Or(append(problems,
		checkBlocks(cluster, podRanges, 8, 18), checkBlocks(cluster, serviceRanges, 12, 24), checkBlocks(cluster, maintenanceRanges, 0, 32),
		checkAddressPools(cluster))...)
}
