package ack

import (
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/aliauth"
	"cloudkube/clusters/tests/emulator/doc"
)

// initMetadata fills parameters and meta_data, where older clusters report some of their fields.
func (c *cluster) initMetadata(body object) {
	for field, key := range map[string]string{"service_cidr": "ServiceCIDR", "container_cidr": "ContainerCIDR", "proxy_mode": "ProxyMode"} {
		doc.Set(c.doc, "parameters."+key, c.doc[field])
	}
	c.setMeta("Capabilities.NodeCIDRMask", c.doc["node_cidr_mask"])
	c.setRRSA(c.rrsa())
	if key := doc.String(body, "encryption_provider_key"); key != "" && !c.basic() {
		c.setEncryption(key, false)
	}
	legacy := strings.FieldsFunc(doc.String(body, "custom_san"), func(r rune) bool { return r == ',' })
	if names := append(doc.List[string](body, "extra_sans"), legacy...); len(names) > 0 {
		c.setSANs(names)
	}
}

// keepUnreported stores the settings of a creation or a change that no call reads back.
func (c *cluster) keepUnreported(body object) {
	for _, field := range []string{"api_audiences", "service_account_issuer", "system_events_logging", "user_ca", "zone_ids"} {
		if doc.Has(body, field) {
			doc.Set(c.unreported, field, body[field])
		}
	}
	if body["api_server_eip"] == false {
		delete(c.unreported, "api_server_eip_id")
	} else if doc.Bool(body, "api_server_eip") && doc.Has(body, "api_server_eip_id") {
		c.unreported["api_server_eip_id"] = body["api_server_eip_id"]
	}
}

// Unreported returns the settings of a cluster that no call reads back, or nil.
func (s *Service) Unreported(id string) doc.Object {
	if c := s.find(id); c != nil {
		return doc.Clone(c.unreported)
	}
	return nil
}

func (c *cluster) meta() object { return parseObject(doc.String(c.doc, "meta_data")) }

func (c *cluster) setMeta(path string, value any) {
	meta := c.meta()
	doc.Set(meta, path, value)
	c.doc["meta_data"] = doc.Text(meta)
}

func (c *cluster) rrsa() bool {
	if doc.Has(c.doc, "rrsa_config") {
		return doc.Bool(c.doc, "rrsa_config.enabled")
	}
	return doc.Bool(c.meta(), "RRSAConfig.enabled")
}

// setRRSA gives no rrsa_config to a cluster that reports none.
func (c *cluster) setRRSA(enabled bool) {
	if doc.Has(c.doc, "rrsa_config") {
		c.doc["rrsa_config"] = object{"enabled": enabled}
		if name := "ack-rrsa-" + c.id; enabled {
			doc.Patch(doc.Child(c.doc, "rrsa_config"), object{
				"oidc_name": name, "oidc_arn": "acs:ram::" + aliauth.Account + ":oidc-provider/" + name, "max_oidc_token_expiration": "12h",
				"issuer": "https://oidc-ack.invalid/" + c.id + ",https://kubernetes.default.svc", "audience": "https://kubernetes.default.svc",
			})
		}
	}
	c.setMeta("RRSAConfig.enabled", enabled)
}

func (c *cluster) sans() []string {
	if doc.Has(c.doc, "extra_sans") {
		return doc.List[string](c.doc, "extra_sans")
	}
	return doc.List[string](c.meta(), "ExtraCertSAN")
}

func (c *cluster) setSANs(names []string) {
	unique := []string{}
	for _, name := range names {
		if !slices.Contains(unique, name) {
			unique = append(unique, name)
		}
	}
	doc.Set(c.doc, "extra_sans", unique)
	c.setMeta("ExtraCertSAN", unique)
}
