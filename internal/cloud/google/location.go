package google

import "strings"

// RegionOf returns the region of a zone, such as us-central1-a or u-germany-northeast1-a, and a region unchanged.
func RegionOf(location string) string {
	parts, length := strings.Split(location, "-"), 2
	if len(parts) > 2 && !strings.ContainsAny(parts[1], "0123456789") && strings.ContainsAny(parts[2], "0123456789") {
		length = 3 // A region ends with its number.
	}
	return strings.Join(parts[:min(len(parts), length)], "-")
}
