package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	chargePath   = "scaling_group.instance_charge_type"
	patternsPath = "scaling_group.instance_patterns"
	prePaid      = "PrePaid"
	essd         = "cloud_essd"
	autoPL       = "cloud_auto"
)

// diskSettings are those that only one category of disk has.
var diskSettings = []struct{ name, category string }{{"performance_level", essd}, {"provisioned_iops", autoPL}, {"bursting_enabled", autoPL}}

// dropIneffective takes out of desired the settings that mean nothing beside the others, and that ACK may not report back.
// It returns a note for each that differs from the live pool, which is nil for a new one.
func dropIneffective(desired, live jsondoc.Object) (notes []string) {
	drop := func(reason string, paths ...string) {
		for _, path := range paths {
			value := jsondoc.Get(desired, path)
			if path == sizePath && value != nil || !jsondoc.IsZero(value) && !jsondoc.Equal(value, jsondoc.Get(live, path)) {
				notes = append(notes, path+" "+reason)
			}
			jsondoc.Remove(desired, path)
		}
	}
	if jsondoc.Effective(desired, live, chargePath) != prePaid {
		drop("is ignored, because instance_charge_type is not PrePaid",
			"scaling_group.period", "scaling_group.period_unit", "scaling_group.auto_renew", "scaling_group.auto_renew_period")
	}
	const categoryPath = "scaling_group.system_disk_category"
	category := cmp.Or(jsondoc.GetAs[string](desired, categoryPath), jsondoc.GetAs[string](live, categoryPath))
	fallbacks := jsondoc.Strings(jsondoc.Effective(desired, live, "scaling_group.system_disk_categories"))
	for _, setting := range diskSettings {
		if category != "" && category != setting.category && !slices.Contains(fallbacks, setting.category) {
			drop("is ignored, because system_disk_category is not "+setting.category, "scaling_group.system_disk_"+setting.name)
		}
		for i, disk := range jsondoc.Objects(jsondoc.Get(desired, disksPath)) {
			if category := jsondoc.Text(disk["category"]); category != "" && category != setting.category && !jsondoc.IsZero(disk[setting.name]) {
				notes = append(notes, fmt.Sprintf("%s[%d].%s is ignored, because the disk's category is not %s", disksPath, i, setting.name, setting.category))
				delete(disk, setting.name)
			}
		}
	}
	if jsondoc.Effective(desired, live, autoscaledPath) == true {
		drop("is not enforced while auto_scaling is on", sizePath)
	} else {
		drop("is ignored while auto_scaling is off", "scaling_group.scaling_policy")
		if live != nil {
			drop("is ignored while auto_scaling is off", scalingTypePath)
		}
	}
	if live != nil && jsondoc.IsZero(jsondoc.Get(live, scalingTypePath)) {
		jsondoc.Remove(desired, scalingTypePath) // a pool without a type takes any
	}
	return notes
}

// spotNotes says what is amiss with the spot instances that a task asks for. ACK documents no refusal of these.
func spotNotes(desired, live jsondoc.Object) (notes []string) {
	const strategyPath, limitPath = "scaling_group.spot_strategy", "scaling_group.spot_price_limit"
	strategy := jsondoc.Text(jsondoc.Effective(desired, live, strategyPath))
	if strategy == "" || strategy == "NoSpot" || lo.NoneBy([]string{strategyPath, limitPath, chargePath}, func(path string) bool { return jsondoc.Get(desired, path) != nil }) {
		return nil
	}
	if jsondoc.Effective(desired, live, chargePath) == prePaid {
		notes = append(notes, fmt.Sprintf("%s is %s, but a PrePaid instance cannot be a spot one; give instance_charge_type: PostPaid, or NoSpot", strategyPath, strategy))
	}
	if strategy == "SpotWithPriceLimit" && jsondoc.IsZero(jsondoc.Effective(desired, live, limitPath)) {
		notes = append(notes, fmt.Sprintf("%s is %s, but spot_price_limit names no price; give one for each instance type, or SpotAsPriceGo", strategyPath, strategy))
	}
	return notes
}

// prepareNewPool checks the body of a pool's creation, and adds what ACK needs in it.
func prepareNewPool(body jsondoc.Object) error {
	dropAutomatic(NodePool.Fields(), body)
	if err := errors.Join(NodePool.Fields().CheckCreatable(body, "is required to create a pool"), checkMachines(body, nil), checkPool(body, nil),
		checkNodeConfig(NodePool.Fields().CreationChanges(body))); err != nil {
		return err
	}
	if jsondoc.Get(body, chargePath) == nil {
		jsondoc.Put(body, chargePath, "PostPaid")
	}
	return nil
}

// poolLimits are the highest values, or for a list the most entries, that ACK takes.
var poolLimits = []struct {
	path string
	most int
}{
	{maximumPath, 2000}, {disksPath, 10}, {"scaling_group.instance_types", 10}, {"scaling_group.vswitch_ids", 8}, {"scaling_group.system_disk_size", 2048},
	{"scaling_group.on_demand_percentage_above_base_capacity", 100},
}

// checkPool refuses what ACK would in the body of a write. live is nil for a creation.
func checkPool(body, live jsondoc.Object) error {
	errs := []error{checkNewTags(poolTagsPath, jsondoc.Objects(jsondoc.Get(body, poolTagsPath)), tagsOf(jsondoc.AsObject(live["scaling_group"])))}
	for _, path := range []string{labelsPath, taintsPath} {
		for _, key := range lo.Without(jsondoc.Pluck(jsondoc.Objects(jsondoc.Get(body, path)), "key"), jsondoc.Pluck(jsondoc.Objects(jsondoc.Get(live, path)), "key")...) {
			if err := kube.CheckLabelKey(key); err != nil {
				errs = append(errs, schema.OptionErrorf(path, "%.80q is not allowed: %v", key, err))
			}
		}
	}
	minimum, maximum := jsondoc.Number(jsondoc.Get(body, minimumPath)), jsondoc.Number(jsondoc.Get(body, maximumPath))
	if minimum > maximum && (jsondoc.Get(body, maximumPath) != nil || jsondoc.Get(body, autoModePath) != true) {
		errs = append(errs, schema.OptionErrorf(minimumPath, "would be %v, which is above max_instances (%v)", minimum, maximum))
	}
	for i, pattern := range jsondoc.Objects(jsondoc.Get(body, patternsPath)) {
		for _, amount := range []string{"cpu_cores", "memory_size"} {
			const widest = 4
			if low, high := jsondoc.Number(pattern["min_"+amount]), jsondoc.Number(pattern["max_"+amount]); low > 0 && high > 0 && (high < low || high > widest*low) {
				errs = append(errs, schema.OptionErrorf(fmt.Sprintf("%s[%d].max_%s", patternsPath, i, amount), "must be from one to four times min_%s (%v)", amount, low))
			}
		}
	}
	for _, limit := range poolLimits {
		switch value := jsondoc.Get(body, limit.path); {
		case jsondoc.Equal(value, jsondoc.Get(live, limit.path)):
		case len(jsondoc.AsList(value)) > limit.most:
			errs = append(errs, schema.OptionErrorf(limit.path, "has more than the %d entries that ACK allows", limit.most))
		case jsondoc.Number(value) > float64(limit.most):
			errs = append(errs, schema.OptionErrorf(limit.path, "must be at most %d", limit.most))
		}
	}
	return errors.Join(errs...)
}

// checkMachines refuses a pool that would not say which instances it gets, or would take them from two kinds of private pool.
func checkMachines(desired, live jsondoc.Object) error {
	const types, patterns = "scaling_group.instance_types", patternsPath
	has := func(path string) bool {
		value := jsondoc.Effective(desired, live, path)
		return !jsondoc.IsZero(value) && value != "None"
	}
	names := func(paths ...string) bool {
		return live == nil || lo.SomeBy(paths, func(path string) bool { return jsondoc.Get(desired, path) != nil })
	}
	const private, resource = "scaling_group.private_pool_options", "scaling_group.resource_pool_options"
	switch {
	case names(types, patterns) && !has(types) && !has(patterns) && !has(autoModePath):
		return schema.OptionErrorf(types, "%s, unless instance_patterns is given", lo.Ternary(live == nil, "is required to create a pool", "cannot be cleared"))
	case names(private, resource) && (has(private+".match_criteria") || has(private+".id")) && (has(resource+".strategy") || has(resource+".private_pool_ids")):
		return schema.OptionErrorf(resource, "cannot be set together with private_pool_options. "+
			`Clear those with match_criteria: None and id: "", or these with strategy: None and private_pool_ids: []`)
	case names(private) && jsondoc.Effective(desired, live, private+".match_criteria") == "Target" && !has(private+".id"):
		return schema.OptionErrorf(private+".id", "is required, because match_criteria is Target")
	}
	return nil
}

// checkMaximumKnown refuses to turn autoscaling on with a maximum that nobody chose, which is 0 and would remove every node.
func checkMaximumKnown(desired, live jsondoc.Object) error {
	turnsOn := jsondoc.Get(desired, autoscaledPath) == true && jsondoc.Get(live, autoscaledPath) != true
	if turnsOn && jsondoc.Get(desired, maximumPath) == nil && jsondoc.IsZero(jsondoc.Get(live, maximumPath)) && nodeCount(live) > 0 {
		return schema.OptionErrorf(maximumPath, "is required to turn autoscaling on, or the pool would lose all its nodes")
	}
	return nil
}

// checkRename refuses a name that another pool has. ACK allows that, but no task could then find either by name.
func (p *pool) checkRename(ctx context.Context, observed reconcile.Observation) error {
	if p.options.name == "" || p.options.name == observed.Derived["name"] {
		return nil
	}
	namesakes, err := p.poolsNamed(ctx, p.options.name)
	if others := lo.Without(jsondoc.Pluck(namesakes, poolIDPath), p.poolID); len(others) > 0 {
		return schema.OptionErrorf("name", "%s is taken by the pool %s", p.options.name, others[0])
	}
	return err
}
