package ack

import (
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	internalDNS   = "control_plane_endpoints_config.internal_dns_config"
	loadBalancers = "control_plane_endpoints_config.load_balancers_config"
)

// settleEndpoints completes a control_plane_endpoints_config that a request gave. A load balancer
// without an id is the earlier one of its type, or else a new one.
func (s *Service) settleEndpoints(c *cluster, earlier []object) {
	if doc.Has(c.doc, internalDNS) {
		doc.Default(doc.Child(c.doc, internalDNS), object{"enabled": false, "bind_vpcs": []any{c.doc["vpc_id"]}})
	}
	balancers := doc.List[object](c.doc, loadBalancers)
	for _, balancer := range balancers {
		for _, old := range earlier {
			if old["endpoint_type"] == balancer["endpoint_type"] {
				doc.Default(balancer, object{"load_balancer_id": old["load_balancer_id"]})
			}
		}
		doc.Default(balancer, object{"load_balancer_id": "nlb-" + aliapi.Hex(18), "endpoint": "localhost"})
	}
	if len(balancers) > 0 {
		s.setEndpoints(c, slices.ContainsFunc(balancers, func(balancer object) bool { return balancer["endpoint_type"] == "public" }))
	}
}
