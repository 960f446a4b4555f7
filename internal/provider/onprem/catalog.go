package onprem

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

const (
	versionOption = "bare_metal_version"
	versionField  = "bareMetalVersion"
)

// versionCatalog maps each available version to its entry, whose dependencies are the clusters that must be upgraded first.
type versionCatalog map[string]jsondoc.Object

// versions is a POST, though it only reads.
func (r resourceRef) versions(ctx context.Context, query url.Values) (versionCatalog, error) {
	reply, err := r.Do(ctx, google.Request{
		API: google.GKEOnPrem, Method: http.MethodPost, Path: r.collection() + ":queryVersionConfig", Query: query,
	})
	if err != nil {
		return nil, fmt.Errorf("read the versions on offer: %w", err)
	}
	return lo.KeyBy(jsondoc.Objects(reply["versions"]), func(entry jsondoc.Object) string { return jsondoc.Text(entry["version"]) }), nil
}

// upgrades returns the versions that are one upgrade away.
func (r resourceRef) upgrades(ctx context.Context) (versionCatalog, error) {
	return r.versions(ctx, url.Values{"upgradeConfig.clusterName": {r.path()}})
}

func (o versionCatalog) all() []string { return slices.SortedFunc(maps.Keys(o), semver.Compare) }

// ready lists the versions that need nothing else upgraded first.
func (o versionCatalog) ready() []string {
	return slices.DeleteFunc(o.all(), func(version string) bool {
		return o[version]["hasDependencies"] == true || !jsondoc.IsZero(o[version]["dependencies"])
	})
}

func isPool(dependency jsondoc.Object) bool {
	return schema.LinkParts(jsondoc.Text(dependency["resourceName"]))[pools] != ""
}

func (o versionCatalog) waitsForPool() bool {
	return slices.ContainsFunc(jsondoc.Objects(jsondoc.Concat(lo.Values(o), "dependencies")), isPool)
}

// pick returns the version for a minimum, or an error that says why there is none.
func (o versionCatalog) pick(minimum string) (string, error) {
	if semver.IsAlias(minimum) {
		minimum = cmp.Or(semver.Newest(o.ready()), lo.FirstOr(o.all(), minimum))
	}
	if version := semver.Select(o.ready(), minimum, ""); version != "" {
		return version, nil
	}
	if blocked := semver.Select(o.all(), minimum, ""); blocked != "" {
		return "", schema.OptionErrorf(versionOption, "%s", o.explain(blocked))
	}
	return "", schema.OptionErrorf(versionOption, "nothing that matches %s is on offer from here; the versions are %s",
		minimum, cmp.Or(strings.Join(o.all(), ", "), "none"))
}

// explain says what a version that is not ready waits for.
func (o versionCatalog) explain(version string) string {
	dependencies := jsondoc.Objects(o[version]["dependencies"])
	if len(dependencies) == 0 {
		return version + " needs another cluster upgraded first; the API does not say which. It can be the admin cluster, or any user cluster of that, enrolled or not"
	}
	first := strings.Join(lo.Map(dependencies, func(dependency jsondoc.Object, _ int) string {
		return fmt.Sprintf("%v from %v to %v", cmp.Or(dependency["resourceName"], dependency["membership"]), dependency["currentVersion"], dependency["targetVersion"])
	}), "; ")
	if isPool(dependencies[0]) {
		return fmt.Sprintf("%s would leave node pools too far behind, and the API cannot upgrade a pool by itself. Upgrade these on premises first: %s", version, first)
	}
	if isLinkTo(jsondoc.Text(dependencies[0]["resourceName"]), clusters) {
		return fmt.Sprintf("%s would leave user clusters too far behind. Upgrade these first: %s", version, first)
	}
	return fmt.Sprintf("%s needs the admin cluster upgraded first: %s. Do that with %s, or list it as admin_cluster in cluster_stack, "+
		"with updates allowed and a %s that is high enough", version, first, adminModule, versionOption)
}
