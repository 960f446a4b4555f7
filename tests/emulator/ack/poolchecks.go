package ack

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

var (
	countOrShare = regexp.MustCompile(`^([1-9]\d{0,4}|100000|([1-9]\d?|100)%)$`)
	vulLevels    = regexp.MustCompile(`^(asap|later|nntf)(,(asap|later|nntf))*$`)
)

// checkPool takes the pool as it would be, and the request that made it so. A limit on one field is held against
// the request alone, so that an odd stored value blocks no other change.
func (c *cluster) checkPool(document, body object) error {
	errs := []error{
		required(document, "nodepool_info.name", "scaling_group.vswitch_ids", "scaling_group.instance_charge_type"),
		oneOf(document, "nodepool_info.type", "ess", "edge", "lingjun", "hybrid"),
		atMost(document, "scaling_group.vswitch_ids", 8),
		oneOf(document, "scaling_group.instance_charge_type", "PostPaid", "PrePaid"),
		oneOf(document, "scaling_group.spot_strategy", "NoSpot", "SpotWithPriceLimit", "SpotAsPriceGo"),
		oneOf(document, "scaling_group.multi_az_policy", "PRIORITY", "COST_OPTIMIZED", "BALANCE"),
		oneOf(document, "kubernetes_config.cpu_policy", "none", "static"),
		between(document, desiredSize, 0, maxNodes),
		between(document, maxInstances, 0, maxNodes),
		between(document, minInstances, 0, doc.Int(document, maxInstances)),
		oneOf(body, scalingType, "cpu", "gpu", "gpushare", "spot"),
		oneOf(body, "kubernetes_config.runtime", runtimes...),
		matches(body, "management.auto_repair_policy.max_parallel_repairing_nodes", countOrShare),
		matches(body, "management.auto_repair_policy.max_unhealthy_nodes_threshold", countOrShare),
		matches(body, "management.auto_vul_fix_policy.vul_level", vulLevels),
		checkKubelet(doc.Child(body, kubeletConfig)),
		checkScalingGroup(doc.Child(document, "scaling_group"), doc.Child(body, "scaling_group")),
	}
	for _, taint := range doc.List[object](document, taints) {
		errs = append(errs, required(taint, "key"), oneOf(taint, "effect", "NoSchedule", "NoExecute", "PreferNoSchedule"))
	}
	if name, ok := doc.Get(body, "nodepool_info.name").(string); ok {
		errs = append(errs, checkName(name))
	}
	errs = append(errs, checkPoolTags(body))
	for _, field := range []string{"kubernetes_config.user_data", "kubernetes_config.pre_user_data"} {
		if _, err := base64.StdEncoding.DecodeString(doc.String(body, field)); err != nil {
			errs = append(errs, malformed("%s must be base64.", field))
		}
	}
	for _, component := range doc.List[object](body, "node_components") {
		if errs = append(errs, required(component, "name")); component["name"] == "kubelet" && older(c.version(), doc.String(component, "version")) {
			errs = append(errs, aliapi.Invalid("The kubelet cannot be newer than the control plane, %s.", c.version()))
		}
	}
	return firstError(errs...)
}

func checkScalingGroup(group, given object) error {
	errs := []error{
		oneOf(given, "cpu_options.nested_virtualization", "enabled", "disabled"),
		oneOf(given, "instance_metadata_options.http_tokens", "optional", "required"),
		oneOf(given, "internet_charge_type", "PayByBandwidth", "PayByTraffic"),
		oneOf(given, "scaling_policy", "release", "recycle"),
		between(given, "internet_max_bandwidth_out", 0, 100),
		between(given, "on_demand_base_capacity", 0, 1000),
		between(given, "on_demand_percentage_above_base_capacity", 0, 100),
		between(given, "spot_instance_pools", 1, 10),
		checkInstanceChoice(group, given), checkCapacityPools(group), checkSubscription(group, given), checkDisks(group, given),
		checkPassword(given, "login_password"),
	}
	if doc.String(given, "login_password") != "" {
		if doc.String(given, "key_pair") != "" {
			errs = append(errs, aliapi.Invalid("Give key_pair or login_password, not both."))
		}
		if group["image_type"] == containerOS {
			errs = append(errs, aliapi.Invalid("ContainerOS takes key_pair, and no login_password."))
		}
	}
	return firstError(errs...)
}

func checkInstanceChoice(group, given object) error {
	var errs []error
	if len(doc.List[object](group, "instance_patterns")) == 0 || len(doc.List[string](group, "instance_types")) > 0 {
		errs = append(errs, required(group, "instance_types"), atMost(group, "instance_types", 10))
	} else if doc.Bool(group, "enable_high_density_mode") {
		errs = append(errs, aliapi.Invalid("enable_high_density_mode needs instance_types."))
	}
	for _, pattern := range doc.List[object](given, "instance_patterns") {
		errs = append(errs,
			oneOf(pattern, "instance_family_level", "EntryLevel", "EnterpriseLevel", "CreditEntryLevel"),
			oneOf(pattern, "cpu_architectures", "X86", "ARM"),
			checkRange(pattern, "min_cpu_cores", "max_cpu_cores"), checkRange(pattern, "min_memory_size", "max_memory_size"),
		)
	}
	return firstError(errs...)
}

func checkRange(pattern object, lowKey, highKey string) error {
	low, _ := pattern[lowKey].(float64)
	if high, _ := pattern[highKey].(float64); low > 0 && high > 0 && (high < low || high > 4*low) {
		return aliapi.Invalid("%s must be from one to four times %s.", highKey, lowKey)
	}
	return nil
}

func checkCapacityPools(group object) error {
	const (
		criteria, id  = "private_pool_options.match_criteria", "private_pool_options.id"
		strategy, ids = "resource_pool_options.strategy", "resource_pool_options.private_pool_ids"
	)
	pools := len(doc.List[string](group, ids))
	chosen := func(path string) bool { return cmp.Or(doc.String(group, path), "None") != "None" }
	switch {
	case (chosen(criteria) || chosen(id)) && (chosen(strategy) || pools > 0):
		return aliapi.Invalid("Give private_pool_options or resource_pool_options, not both.")
	case doc.String(group, criteria) == "Target":
		return required(group, id)
	case doc.String(group, strategy) == "PrivatePoolOnly" && pools == 0:
		return missing(ids)
	case pools > 20:
		return atMost(group, ids, 20)
	}
	return firstError(oneOf(group, criteria, "Open", "None", "Target"), oneOf(group, strategy, "PrivatePoolFirst", "PrivatePoolOnly", "None"))
}

func checkSubscription(group, given object) error {
	if group["instance_charge_type"] != "PrePaid" {
		return nil
	}
	allowed := map[string][]int{"period": {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 24, 36, 48, 60}, "auto_renew_period": {1, 2, 3, 6, 12, 24, 36, 48, 60}}
	if group["period_unit"] == "Week" {
		allowed = map[string][]int{"period": {1, 2, 3, 4}, "auto_renew_period": {1, 2, 3}}
	}
	for _, field := range []string{"period", "auto_renew_period"} {
		if n := doc.Int(given, field); n != 0 && !slices.Contains(allowed[field], n) {
			return aliapi.Invalid("%s must be one of %v.", field, allowed[field])
		}
	}
	return oneOf(given, "period_unit", "Month", "Week")
}
