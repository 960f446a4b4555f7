package schema

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cloudkube/clusters/internal/jsondoc"
)

// readLink takes a reference as a name, a path, a URL or a registered result.
func readLink(given any) (string, error) {
	if result, registered := given.(jsondoc.Object); registered {
		link := cmp.Or(jsondoc.GetAs[string](result, "selfLink"), jsondoc.GetAs[string](result, "self_link"), jsondoc.GetAs[string](result, "name"))
		if link == "" {
			return "", errors.New("needs a name, a path, a URL, or a registered result that has selfLink or name")
		}
		return linkPath(link), nil
	}
	link, err := asText(given)
	return strings.TrimSpace(link), err
}

// checkReferent refuses a reference to another kind of resource, where reading it would leave only its name and so find a namesake.
func (f *Field) checkReferent(given any) error {
	result, registered := given.(jsondoc.Object)
	if f.RefersTo == "" || !registered && f.Format != "link_name" {
		return nil
	}
	if result["cluster_id"] != nil || result["region_id"] != nil || result["nodepool_info"] != nil {
		return fmt.Errorf("needs one of Google Cloud's %s, not the result of an Alibaba Cloud module", f.RefersTo)
	}
	if link, _ := readLinkPath(given); strings.HasPrefix(link, "projects/") && !slices.Contains(strings.Split(f.RefersTo, " or "), path.Base(path.Dir(link))) {
		return fmt.Errorf("needs one of Google Cloud's %s, not %.200q", f.RefersTo, link)
	}
	return nil
}

func readLinkPath(given any) (string, error) {
	link, err := readLink(given)
	return linkPath(link), err
}

func readLinkName(given any) (string, error) {
	link, err := readLink(given)
	return strings.TrimSpace(path.Base(link)), err
}

// LinkParts reads a reference's path as pairs: projects/p/zones/z gives projects=p and zones=z.
// It returns nil for a path that is not of that form.
func LinkParts(link string) map[string]string {
	segments := strings.Split(linkPath(link), "/")
	if len(segments)%2 != 0 || slices.ContainsFunc(segments, func(s string) bool { return strings.Trim(s, ".") == "" }) {
		return nil
	}
	parts := map[string]string{}
	for pair := range slices.Chunk(segments, 2) {
		parts[pair[0]] = pair[1]
	}
	return parts
}

// linkPath drops the host and the API version from a resource's URL.
func linkPath(link string) string {
	if _, rest, found := strings.Cut(link, "/projects/"); found && strings.Contains(link, "//") {
		return "projects/" + rest
	}
	return link
}

// sameLink matches a short reference, such as a name, against the end of a longer one.
func sameLink(desired, observed string) bool {
	short, long := linkPath(desired), linkPath(observed)
	if len(short) > len(long) {
		short, long = long, short
	}
	return short == long || short != "" && strings.HasSuffix(long, "/"+short)
}

const scopePrefix = "https://www.googleapis.com/auth/"

// scopeAliases holds gcloud's short names that are not simply the end of the URL.
var scopeAliases = map[string]string{
	"compute-ro":         "compute.readonly",
	"compute-rw":         "compute",
	"logging-write":      "logging.write",
	"monitoring-read":    "monitoring.read",
	"monitoring-write":   "monitoring.write",
	"service-control":    "servicecontrol",
	"service-management": "service.management.readonly",
	"sql":                "sqlservice",
	"sql-admin":          "sqlservice.admin",
	"storage-full":       "devstorage.full_control",
	"storage-ro":         "devstorage.read_only",
	"storage-rw":         "devstorage.read_write",
	"trace":              "trace.append",
	"userinfo-email":     "userinfo.email",
}

func readScope(scope string) (string, error) {
	switch {
	case scope == "gke-default" || scope == "default":
		return "", errors.New("stands for several scopes; list them, or omit the option to get the default ones")
	case strings.Contains(scope, "://") || scope == "openid" || scope == "email":
		return scope, nil
	}
	return scopePrefix + cmp.Or(scopeAliases[scope], scope), nil
}
