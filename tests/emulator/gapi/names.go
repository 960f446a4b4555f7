package gapi

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
)

// ComputeRoot starts Compute's links. It is Google's host, as in real ones, so a client that follows one is caught.
const ComputeRoot = "https://www.googleapis.com/compute/v1/"

var locationPattern = regexp.MustCompile(`^([a-z]+-[a-z]+\d+)(-[a-z])?$`)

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
