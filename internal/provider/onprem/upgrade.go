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

const versionOption = "bare_metal_version"

// versionCatalog maps each available version to its entry, whose dependencies are the clusters that must be upgraded first.
type versionCatalog map[string]jsondoc.Object

// versions is a POST, though it only reads.
func (c *cluster) versions(ctx context.Context, parameter, value string) (versionCatalog, error) {
	reply, err := c.Do(ctx, google.Request{
		API: google.GKEOnPrem, Method: http.MethodPost, Path: c.collection() + ":queryVersionConfig", Query: url.Values{parameter: {value}},
	})
	if err != nil {
		return nil, fmt.Errorf("read the versions on offer: %w", err)
	}
	return lo.KeyBy(jsondoc.Objects(reply["versions"]), func(entry jsondoc.Object) string { return jsondoc.Text(entry["version"]) }), nil
}

func (c *cluster) upgrades(ctx context.Context) (versionCatalog, error) {
	return c.versions(ctx, "upgradeConfig.clusterName", c.path())
}

func (o versionCatalog) all() []string { return slices.SortedFunc(maps.Keys(o), semver.Compare) }

// ready lists the versions that need nothing else upgraded first.
func (o versionCatalog) ready() []string {
	return slices.DeleteFunc(o.all(), func(version string) bool { return !jsondoc.IsZero(o[version]["dependencies"]) })
}

// pick returns the version for a minimum, or an error that says why there is none.
func (o versionCatalog) pick(minimum string) (string, error) {
	if semver.IsAlias(minimum) {
		minimum = semver.Newest(o.ready())
	}
	if version := semver.Select(o.ready(), minimum, ""); version != "" {
		return version, nil
	}
	blocked := semver.Select(o.all(), minimum, "")
	if blocked == "" {
		return "", schema.OptionErrorf(versionOption, "nothing that matches %s is on offer from here; the versions are %s",
			minimum, cmp.Or(strings.Join(o.all(), ", "), "none"))
	}
	var first []string
	for _, dependency := range jsondoc.Objects(o[blocked]["dependencies"]) {
		first = append(first, fmt.Sprintf("%v from %v to %v",
			cmp.Or(dependency["resourceName"], dependency["membership"]), dependency["currentVersion"], dependency["targetVersion"]))
	}
	return "", schema.OptionErrorf(versionOption, "%s needs the admin cluster upgraded first: %s", blocked, strings.Join(first, "; "))
}

func (c *cluster) resolveAlias(ctx context.Context, desired, live jsondoc.Object) error {
	if !semver.IsAlias(desired["bareMetalVersion"]) {
		return nil
	}
	offered, err := c.upgrades(ctx)
	desired["bareMetalVersion"] = semver.Newest(append(offered.ready(), jsondoc.Text(live["bareMetalVersion"])))
	return err
}

// resolveCreationVersion completes a short version. A full one is left for the server to judge.
func (c *cluster) resolveCreationVersion(ctx context.Context, body jsondoc.Object) error {
	minimum := jsondoc.Text(body["bareMetalVersion"])
	if _, minor := semver.MajorMinor(minimum); strings.Contains(minimum, "-gke.") || strings.Count(minimum, ".") == 2 && minor < firstMinorWithBuilds {
		return nil
	}
	offered, err := c.versions(ctx, "createConfig.adminClusterMembership", jsondoc.Text(body["adminClusterMembership"]))
	if err == nil {
		body["bareMetalVersion"], err = offered.pick(minimum)
	}
	return err
}

// firstMinorWithBuilds is the release from which a full version ends in -gke.N.
const firstMinorWithBuilds = 28

func (c *cluster) upgradeTarget(ctx context.Context, minimum string, live jsondoc.Object) (string, error) {
	if attempted := jsondoc.Text(live["bareMetalVersion"]); semver.AtLeast(attempted, minimum) {
		return attempted, nil // a failed upgrade is retried with its own target, because the field cannot be lowered
	}
	offered, err := c.upgrades(ctx)
	if err != nil {
		return "", err
	}
	return offered.pick(minimum)
}
