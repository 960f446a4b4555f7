package onprem

import (
	"errors"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const serviceRangesPath = "networkConfig.islandModeCidr.serviceAddressCidrBlocks"

var balancers = []string{"loadBalancer.metalLbConfig", "loadBalancer.bgpLbConfig", "loadBalancer.manualLbConfig"}

// balancerOf returns the path of a cluster's kind of load balancer, or "" if it names none.
func balancerOf(cluster jsondoc.Object) string {
	return lo.FindOrElse(balancers, "", func(path string) bool { return jsondoc.Get(cluster, path) != nil })
}

func addressPoolsOf(cluster jsondoc.Object) []jsondoc.Object {
	return jsondoc.Objects(jsondoc.Get(jsondoc.Get(cluster, balancerOf(cluster)), "addressPools"))
}

// optionAt also serves an admin cluster, whose paths a user cluster has too.
func optionAt(path string) string { return Cluster.Fields().Find(path).OptionPath() }

// validateCluster applies the rules that hold for a part of a cluster too.
func validateCluster(desired jsondoc.Object) error {
	errs := []error{checkAnnotations(desired)}
	if admin := jsondoc.GetAs[string](desired, adminField); admin != "" && !isLinkTo(admin, memberships) && !isLinkTo(admin, adminClusters) {
		errs = append(errs, schema.OptionErrorf(adminOption, "needs the form %s, or an admin cluster's full resource name or registered result", membershipForm))
	}
	if jsondoc.Get(desired, "networkConfig.advancedNetworking") == false &&
		(jsondoc.Get(desired, "loadBalancer.bgpLbConfig") != nil || jsondoc.GetAs[bool](desired, "networkConfig.multipleNetworkInterfacesConfig.enabled")) {
		errs = append(errs, schema.OptionErrorf("network_config.advanced_networking", "cannot be false with BGP or with multiple network interfaces"))
	}
	return errors.Join(errs...)
}

// checkCluster applies the rules for a whole cluster, as a write would leave it.
func checkCluster(cluster jsondoc.Object) error {
	errs := []error{validateCluster(cluster), checkAddressPools(cluster)}
	for _, argument := range jsondoc.Pluck(jsondoc.Objects(jsondoc.Get(cluster, "controlPlane.apiServerArgs")), "argument") {
		if strings.HasPrefix(argument, "-") {
			errs = append(errs, schema.OptionErrorf("control_plane.api_server_args", "needs %.80q without its leading dashes", argument))
		}
	}
	const maxPort = 65535
	if path := "loadBalancer.portConfig.controlPlaneLoadBalancerPort"; jsondoc.Number(jsondoc.Get(cluster, path)) > maxPort {
		errs = append(errs, schema.OptionErrorf(optionAt(path), "must be at most %d", maxPort))
	}
	return errors.Join(errs...)
}

func checkAddressPools(cluster jsondoc.Object) error {
	spans := spansOf(addressPoolsOf(cluster)...)
	if len(spans) == 0 {
		return nil
	}
	option := optionAt(balancerOf(cluster) + ".addressPools")
	for i, next := range spans[1:] {
		if spans[i].holds(next.first) {
			return schema.OptionErrorf(option, "must not overlap, but %s and %s do", spans[i], next)
		}
	}
	pooled := func(vip string) (netip.Addr, bool) {
		address, _ := netip.ParseAddr(jsondoc.GetAs[string](cluster, "loadBalancer.vipConfig."+vip)) // invalid if it is not set
		return address, slices.ContainsFunc(spans, func(s span) bool { return s.holds(address) })
	}
	if address, inside := pooled("ingressVip"); address.IsValid() && !inside {
		return schema.OptionErrorf(option, "must hold the ingress_vip, %s", address)
	}
	if address, inside := pooled("controlPlaneVip"); inside {
		return schema.OptionErrorf(option, "must not hold the control_plane_vip, %s", address)
	}
	return nil
}

// checkUpdate judges the cluster that a patch would leave. A rule that the live cluster already breaks is left to the server.
func checkUpdate(fields *schema.Field, body, live jsondoc.Object) error {
	after := lo.Assign(live, body)
	dropEmptyBlocks(after)
	complete := func(cluster jsondoc.Object) error {
		return fields.CheckCreatable(cluster, "is required, and the cluster would be left without it")
	}
	for _, check := range []func(jsondoc.Object) error{complete, checkCluster} {
		if err := check(after); err != nil && check(live) == nil {
			return err
		}
	}
	return nil
}

// checkPoolsKept refuses to take an address pool from a running cluster.
func checkPoolsKept(body, live jsondoc.Object) error {
	gone := lo.Without(jsondoc.Pluck(addressPoolsOf(live), "pool"), jsondoc.Pluck(addressPoolsOf(body), "pool")...)
	if len(gone) == 0 || balancerOf(body) != balancerOf(live) {
		return nil
	}
	return schema.OptionErrorf(optionAt(balancerOf(live)+".addressPools"), "cannot lose a pool once the cluster runs; list %s too", strings.Join(gone, ", "))
}

// oftenFixed returns the options of a patch whose change most releases refuse, by their field or by their value.
func oftenFixed(call schema.Call, live jsondoc.Object) []string {
	after := lo.Assign(live, call.Body)
	byName := func(cluster jsondoc.Object) map[string][]span {
		return lo.Associate(addressPoolsOf(cluster), func(pool jsondoc.Object) (string, []span) { return jsondoc.Text(pool["pool"]), spansOf(pool) })
	}
	return schema.Paths(lo.Filter(call.Changes, func(change schema.Change, _ int) bool {
		switch path := change.Field.Path(); {
		case strings.HasPrefix(path, "loadBalancer.") && balancerOf(after) != balancerOf(live):
			return true
		case change.Field.Name == "addressPools":
			return !maps.EqualFunc(byName(live), lo.PickByKeys(byName(after), lo.Keys(byName(live))), slices.Equal)
		case path == serviceRangesPath && !change.Field.OftenFixed:
			return !lo.EveryBy(networksAt(live, path), func(old netip.Prefix) bool { return within(old, networksAt(after, path)) })
		case change.Field.Name == "nodeConfigs":
			return jsondoc.IsZero(change.Before) // a load balancer's own machines, where the control plane has served
		}
		return change.Field.OftenFixed
	}))
}
