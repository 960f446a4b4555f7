package onprem

import (
	"net/netip"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const (
	podRanges         = "networkConfig.islandModeCidr.podAddressCidrBlocks"
	serviceRanges     = "networkConfig.islandModeCidr.serviceAddressCidrBlocks"
	maintenanceRanges = "maintenanceConfig.maintenanceAddressCidrBlocks"
)

// addressRange includes both its ends. The zero value holds nothing.
type addressRange struct{ first, last netip.Addr }

// parseRange reads a CIDR block, with or without host bits, or "first-last".
func parseRange(text string) addressRange {
	if prefix, err := netip.ParsePrefix(text); err == nil {
		bytes := prefix.Addr().AsSlice()
		for bit := prefix.Bits(); bit < 8*len(bytes); bit++ {
			bytes[bit/8] |= 0x80 >> (bit % 8)
		}
		last, _ := netip.AddrFromSlice(bytes)
		return addressRange{prefix.Masked().Addr(), last}
	}
	from, to, _ := strings.Cut(text, "-")
	first, errFirst := netip.ParseAddr(strings.TrimSpace(from))
	last, errLast := netip.ParseAddr(strings.TrimSpace(to))
	if errFirst != nil || errLast != nil || first.Is4() != last.Is4() || last.Less(first) {
		return addressRange{}
	}
	return addressRange{first, last}
}

func (r addressRange) holds(address netip.Addr) bool {
	return r.first.IsValid() && !address.Less(r.first) && !r.last.Less(address)
}

// covered returns a test for the machines in a cluster's maintenance ranges. Its cost does not grow with their number.
func covered(cluster object) func(machine string) bool {
	blocks, lengths := map[netip.Prefix]bool{}, map[int]bool{}
	for _, text := range texts(cluster, maintenanceRanges) {
		if block, err := netip.ParsePrefix(text); err == nil {
			blocks[block.Masked()], lengths[block.Bits()] = true, true
		}
	}
	return func(machine string) bool {
		address, _ := netip.ParseAddr(machine) // No block holds a bad address.
		for length := range lengths {
			if block, _ := address.Prefix(length); blocks[block] {
				return true
			}
		}
		return false
	}
}

func addressPools(cluster object) []object {
	return slices.Concat(doc.List[object](cluster, "loadBalancer.metalLbConfig.addressPools"), doc.List[object](cluster, "loadBalancer.bgpLbConfig.addressPools"))
}

func checkAddresses(field string, addresses []string) error {
	seen := map[string]bool{}
	for _, text := range addresses {
		if _, err := netip.ParseAddr(text); err != nil || seen[text] {
			return gapi.Invalid("%s: %q is not an IP address, or is listed twice.", field, text)
		}
		seen[text] = true
	}
	return nil
}

// checkBlocks checks CIDR blocks, and the length of IPv4 prefixes.
func checkBlocks(cluster object, path string, shortest, longest int) error {
	for _, text := range texts(cluster, path) {
		prefix, err := netip.ParsePrefix(text)
		if err != nil || prefix.Addr().Is4() && (prefix.Bits() < shortest || prefix.Bits() > longest) {
			return gapi.Invalid("%s: %q must be a CIDR block between /%d and /%d.", path, text, longest, shortest)
		}
	}
	return nil
}

func checkAddressPools(cluster object) error {
	var (
		names  []any
		ranges []addressRange
	)
	for _, pool := range addressPools(cluster) {
		if slices.Contains(names, pool["pool"]) {
			return gapi.Invalid("Address pool %q is listed twice.", pool["pool"])
		}
		names = append(names, pool["pool"])
		for _, text := range texts(pool, "addresses") {
			r := parseRange(text)
			if !r.first.IsValid() {
				return gapi.Invalid("Address pool %q: %q is neither a CIDR block nor a range.", pool["pool"], text)
			}
			if slices.ContainsFunc(ranges, func(other addressRange) bool { return other.holds(r.first) || r.holds(other.first) }) {
				return gapi.Invalid("Address pool %q: %q overlaps other addresses.", pool["pool"], text)
			}
			ranges = append(ranges, r)
		}
	}
	for key, inside := range map[string]bool{"controlPlaneVip": false, "ingressVip": true} {
		vip, err := netip.ParseAddr(doc.String(cluster, "loadBalancer.vipConfig."+key))
		if err == nil && len(ranges) > 0 && slices.ContainsFunc(ranges, func(r addressRange) bool { return r.holds(vip) }) != inside {
			return gapi.Invalid("ingressVip must be inside an address pool, and controlPlaneVip outside them all.")
		}
	}
	return nil
}
