package gapi

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
)

// ComputeRoot starts Compute's links. It is Google's host, as in real ones, so a client that follows one is caught.
const ComputeRoot = "https://www.googleapis.com/compute/v1/"

var (
	locationPattern = regexp.MustCompile(`^((?:u-)?[a-z]+-[a-z]+\d+)(-[a-z])?$`)
	uuidPattern     = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// RegionOf returns the region of a zone or region, or "" for anything else.
func RegionOf(location string) string {
	if groups := locationPattern.FindStringSubmatch(location); groups != nil {
		return groups[1]
	}
	return ""
}

// ProjectNumber returns the number of the project with this id.
func ProjectNumber(id string) string {
	return fmt.Sprintf("10%010d", crc32.ChecksumIEEE([]byte(id)))
}

// LastSegment returns the name at the end of a path or URL.
func LastSegment(path string) string { return path[strings.LastIndex(path, "/")+1:] }

// UUID shapes the start of a hexadecimal hash as a UUID.
func UUID(hash string) string {
	return strings.Join([]string{hash[:8], hash[8:12], hash[12:16], hash[16:20], hash[20:32]}, "-")
}

// IsUUID reports whether text has the shape of a UUID.
func IsUUID(text string) bool { return uuidPattern.MatchString(text) }
