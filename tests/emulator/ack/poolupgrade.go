package ack

import (
	"maps"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

func checkPoolUpgrade(r *request) error {
	if version := doc.String(r.body, versionKey); version != "" && version != r.cluster.version() {
		return aliapi.Invalid("kubernetes_version must be the control plane's, %s.", r.cluster.version())
	}
	return firstError(oneOf(r.body, "runtime_type", runtimes...), checkRollingPolicy(r.body))
}

func (s *Service) upgradePool(r *request) (any, error) {
	p, err := r.writablePool()
	if err := firstError(err, checkPoolUpgrade(r)); err != nil {
		return nil, err
	}
	pending, err := p.named(r)
	if err != nil {
		return nil, err
	}
	after, wanted := doc.Clone(p.doc), setup{}
	if version := doc.String(r.body, versionKey); version != "" {
		kubelet(after)["version"], wanted[versionKey] = version, version
	}
	for field, path := range upgradable {
		if value := doc.String(r.body, field); value != "" {
			doc.Set(after, path, value)
			wanted[field] = value
		}
	}
	settleImage(after, wanted["image_id"], "")
	replace := doc.Bool(r.body, "use_replace")
	if replace { // A new system disk is made from the pool's settings.
		wanted = setupOf(after)
		delete(wanted, chargeKey)
	} else {
		pending = behind(pending, wanted)
	}
	t := s.rollingTask(r, "nodepool_upgrade", p, after, pending, func(nodes []*node) {
		for _, n := range nodes {
			if image := wanted["image_id"]; replace || image != "" && image != n.setup["image_id"] {
				n.systemDisks++
			}
			if replace {
				n.takeSettings(after)
			}
		}
		s.upgradeNodes(r.cluster, p, nodes, wanted, r.Action)
	})
	return poolReply(r, t, s.startWithFault(r, t, s.upgradeFault(r, p, doc.Bool(r.body, "ignore_warning_check")))), nil
}

// behind returns the nodes that differ from what an upgrade asks for.
func behind(nodes []*node, wanted setup) []*node {
	return only(nodes, func(n *node) bool {
		for key, value := range wanted {
			if n.setup[key] != value {
				return true
			}
		}
		return false
	})
}

func (s *Service) upgradeNodes(c *cluster, p *pool, nodes []*node, wanted setup, cause string) {
	s.disrupt(c, p, core.Recreated, nodes, cause)
	for _, n := range nodes {
		maps.Copy(n.setup, wanted)
	}
}
