package schema

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

func readIP(source string) (string, error) {
	address, err := netip.ParseAddr(source)
	if err != nil || address.Zone() != "" {
		return "", fmt.Errorf("needs an IPv4 or IPv6 address, not %s", quote(source))
	}
	return address.String(), nil
}

// readNetwork keeps host bits, which the API takes and returns as they are.
func readNetwork(source string) (string, error) {
	prefix, err := netip.ParsePrefix(source)
	if err != nil {
		return "", fmt.Errorf("needs a range such as 192.0.2.0/24 or 2001:db8::/64, not %s", quote(source))
	}
	return prefix.String(), nil
}

func parseNetwork(source string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(source)
	return prefix.Masked(), err
}

func readAddressRange(source string) (string, error) {
	if network, err := readNetwork(source); err == nil {
		return network, nil
	}
	from, to, _ := strings.Cut(source, "-")
	first, errFirst := netip.ParseAddr(strings.TrimSpace(from))
	last, errLast := netip.ParseAddr(strings.TrimSpace(to))
	if errFirst != nil || errLast != nil || first.Is4() != last.Is4() || last.Less(first) {
		return "", fmt.Errorf("needs a range such as 192.0.2.8/32, or 192.0.2.8-192.0.2.15 in rising order, not %s", quote(source))
	}
	return first.String() + "-" + last.String(), nil
}

func parseAddressRange(source string) (any, error) {
	if network, err := parseNetwork(source); err == nil {
		return network, nil
	}
	return readAddressRange(source)
}

// orAddress makes a reader of ranges take a bare address as the range that holds it alone.
func orAddress(read func(string) (string, error)) func(string) (string, error) {
	return func(source string) (string, error) {
		if address, err := netip.ParseAddr(source); err == nil {
			source = fmt.Sprintf("%s/%d", source, address.BitLen())
		}
		return read(source)
	}
}

// readProxyURL never quotes the value, which may hold a password.
func readProxyURL(source string) (string, error) {
	if strings.Contains(source, "@") {
		return "", errors.New("must not hold a user or a password, which the API refuses")
	}
	if proxy, err := url.Parse(source); err != nil || proxy.Host == "" {
		return "", errors.New("needs a URL such as http://proxy.example:3128")
	}
	return source, nil
}

func readCIDR(source string) (string, error) {
	prefix, err := netip.ParsePrefix(source)
	if err != nil {
		return "", fmt.Errorf("needs a range such as 192.0.2.0/24, not %s", quote(source))
	}
	if prefix != prefix.Masked() {
		return "", fmt.Errorf("%s has host bits set; write %s for the range or %s/%d for the one address",
			source, prefix.Masked(), prefix.Addr(), prefix.Addr().BitLen())
	}
	return prefix.String(), nil
}

func readCIDROrLength(source string) (string, error) {
	if !strings.HasPrefix(source, "/") {
		return readCIDR(source)
	}
	if _, err := netip.ParsePrefix("0.0.0.0" + source); err != nil {
		return "", errors.New("needs a range such as 10.96.0.0/14, or a size from /0 to /32")
	}
	return source, nil
}

func sameCIDR(desired, observed string) bool {
	return strings.HasPrefix(desired, "/") && strings.HasSuffix(observed, desired) || parsed(parseNetwork)(observed) == desired
}
