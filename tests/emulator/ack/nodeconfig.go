package ack

import (
	"maps"
	"regexp"
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	kubeletConfig = "node_config.kubelet_configuration"
	// sysctls are stored with the pool, and never reported.
	sysctls = "node_config.node_os_config.sysctl"
)

var (
	// configBlocks gives the pool's field for each block of ModifyNodePoolNodeConfig.
	configBlocks = map[string]string{
		"kubelet_config": kubeletConfig, "containerd_config": "node_config.containerd_config", "os_config": "node_config.node_os_config",
	}
	registryHost   = regexp.MustCompile(`^[^/=\s]+$`)
	registryMirror = regexp.MustCompile(`^[^/=\s]+=https?://[^,\s]+(,https?://[^,\s]+)*$`)
)

func checkKubelet(config object) error {
	return firstError(
		oneOf(config, "cpuManagerPolicy", "none", "static"),
		oneOf(config, "topologyManagerPolicy", "none", "best-effort", "restricted", "single-numa-node"),
		between(config, "imageGCHighThresholdPercent", 0, 100),
		between(config, "imageGCLowThresholdPercent", 0, 100),
		between(config, "maxPods", 0, unlimited),
		between(config, "readOnlyPort", 0, 65535),
	)
}

func checkNodeConfig(body object) error {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(configBlocks)), func(block string) bool { return doc.Has(body, block) }) {
		return aliapi.Invalid("The request changes nothing.")
	}
	return firstError(
		checkRollingPolicy(body),
		checkKubelet(doc.Child(body, "kubelet_config")),
		between(body, "containerd_config.maxConcurrentDownloads", 1, 20),
		between(body, "containerd_config.limitCore", 0, unlimited),
		between(body, "containerd_config.limitMemLock", 65536, unlimited),
		between(body, "containerd_config.limitNoFile", 1024, unlimited),
		matches(body, "containerd_config.insecureRegistries", registryHost),
		matches(body, "containerd_config.registryMirrors", registryMirror),
		oneOf(body, "os_config.hugepage.transparentEnabled", "always", "madvise", "never"),
		oneOf(body, "os_config.hugepage.transparentDefrag", "always", "defer", "defer+madvise", "madvise", "never"),
		between(body, "os_config.hugepage.khugepagedDefrag", 0, 1),
	)
}

// replaceBlocks puts each block that the body has in place of the stored one. An empty block clears it.
func replaceBlocks(document, body object) {
	for block, path := range configBlocks {
		if given := doc.Child(body, block); len(given) > 0 {
			doc.Set(document, path, given)
		} else if given != nil {
			doc.Delete(document, path)
		}
	}
}

func (s *Service) modifyNodeConfig(r *request) (any, error) {
	p, err := r.writablePool()
	if err := firstError(err, checkNodeConfig(r.body)); err != nil {
		return nil, err
	}
	pending, err := p.named(r)
	if err != nil {
		return nil, err
	}
	after := doc.Clone(p.doc)
	replaceBlocks(after, r.body)
	return s.startOnPool(r, s.rollingTask(r, "nodepool_node_config", p, after, pending, func(nodes []*node) {
		s.disrupt(r.cluster, p, core.Restarted, nodes, r.Action)
		for _, n := range nodes {
			replaceBlocks(n.config, r.body)
		}
	})), nil
}
