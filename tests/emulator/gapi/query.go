package gapi

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/schema"
)

// maxPageSize is small, so that a client that reads one page soon misses something.
const maxPageSize = 3

const systemParameters = "alt prettyPrint? fields quotaUser $.xgafv $alt"

// Query returns the parameters under their camelCase names, and refuses those
// that the space-separated list lacks. There, "?" ends a boolean and "#" a count.
func Query(sent url.Values, allowed string) (url.Values, error) {
	names, query := strings.Fields(allowed+" "+systemParameters), url.Values{}
	for _, key := range slices.Sorted(maps.Keys(sent)) {
		i := slices.IndexFunc(names, func(name string) bool {
			name = strings.TrimRight(name, "?#")
			return key == name || key == schema.SnakeCase(name)
		})
		if i < 0 {
			return nil, Invalid("Unknown name %q: Cannot bind query parameter.", key)
		}
		value := sent.Get(key)
		if strings.HasSuffix(names[i], "?") {
			if value = strings.ToLower(value); value != "true" && value != "false" {
				return nil, Invalid("Invalid value at '%s' (TYPE_BOOL), %q", key, sent.Get(key))
			}
		}
		if _, err := strconv.ParseUint(value, 10, 31); err != nil && strings.HasSuffix(names[i], "#") {
			return nil, Invalid("Invalid value at '%s' (TYPE_UINT32), %q", key, value)
		}
		query.Set(strings.TrimRight(names[i], "?#"), value)
	}
	return query, nil
}

// Page returns the page of items that a query asks for, under key, with the
// next page's token. A token is good only for the list and query it came from.
func Page(query url.Values, key string, items []doc.Object) (doc.Object, error) {
	size, _ := strconv.Atoi(query.Get("pageSize") + query.Get("maxResults")) // An API has one or the other.
	if size <= 0 || size > maxPageSize {
		size = maxPageSize
	}
	seal := doc.Hash(key, query.Get("filter"), query.Get("orderBy"), query.Get("query"))[:12]
	start := 0
	if token := query.Get("pageToken"); token != "" {
		offset, sealed := strings.CutPrefix(token, seal)
		n, err := strconv.ParseUint(offset, 10, 31)
		if !sealed || err != nil {
			return nil, Invalid("Invalid page token %q.", token)
		}
		start = min(int(n), len(items))
	}
	reply, end := doc.Object{}, min(start+size, len(items))
	if start < end {
		reply[key] = items[start:end]
	}
	if end < len(items) {
		reply["nextPageToken"] = fmt.Sprint(seal, end)
	}
	return reply, nil
}
