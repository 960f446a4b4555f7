package onprem

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

func networksAt(document jsondoc.Object, path string) []netip.Prefix {
	return lo.FilterMap(jsondoc.Strings(jsondoc.Get(document, path)), func(text string, _ int) (netip.Prefix, bool) {
		network, err := netip.ParsePrefix(text)
		return network.Masked(), err == nil
	})
}

// within tells whether one of the networks holds the whole of inner.
func within(inner netip.Prefix, networks []netip.Prefix) bool {
	return slices.ContainsFunc(networks, func(outer netip.Prefix) bool { return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr()) })
}

// span is one entry of an address pool. It includes both its ends.
type span struct{ first, last netip.Addr }

func (s span) holds(address netip.Addr) bool { return !address.Less(s.first) && !s.last.Less(address) }

func (s span) String() string { return s.first.String() + "-" + s.last.String() }

func parseSpan(text string, _ int) (span, bool) {
	if network, err := netip.ParsePrefix(text); err == nil {
		bytes := network.Addr().AsSlice()
		for bit := network.Bits(); bit < 8*len(bytes); bit++ {
			bytes[bit/8] |= 0x80 >> (bit % 8)
		}
		last, _ := netip.AddrFromSlice(bytes)
		return span{network.Masked().Addr(), last}, true
	}
	from, to, _ := strings.Cut(text, "-")
	first, firstErr := netip.ParseAddr(strings.TrimSpace(from))
	last, lastErr := netip.ParseAddr(strings.TrimSpace(to))
	return span{first, last}, firstErr == nil && lastErr == nil
}

// spansOf returns the entries of address pools, in rising order.
func spansOf(addressPools ...jsondoc.Object) []span {
	spans := lo.FilterMap(jsondoc.Strings(jsondoc.Concat(addressPools, "addresses")), parseSpan)
	slices.SortFunc(spans, func(a, b span) int { return a.first.Compare(b.first) })
	return spans
}
