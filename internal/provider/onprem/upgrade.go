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

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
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

// installable returns the versions that a new cluster under the same admin cluster could have.
func (c *cluster) installable(ctx context.Context, like jsondoc.Object) (versionCatalog, error) {
	return c.versions(ctx, "createConfig.adminClusterMembership", jsondoc.Text(like["adminClusterMembership"]))
}

func (o versionCatalog) all() []string { return slices.SortedFunc(maps.Keys(o), semver.Compare) }

// ready lists the versions that need nothing else upgraded first.
func (o versionCatalog) ready() []string {
	return slices.DeleteFunc(o.all(), func(version string) bool {
		return o[version]["hasDependencies"] == true || !jsondoc.IsZero(o[version]["dependencies"])
	})
}

// pick returns the version for a minimum, or an error that says why there is none.
func (o versionCatalog) pick(minimum string) (string, error) {
	if semver.IsAlias(minimum) {
		minimum = cmp.Or(semver.Newest(o.ready()), lo.FirstOr(o.all(), minimum))
	}
	if version := semver.Select(o.ready(), minimum, ""); version != "" {
		return version, nil
	}
	blocked := semver.Select(o.all(), minimum, "")
	if blocked == "" {
		return "", schema.OptionErrorf(versionOption, "nothing that matches %s is on offer from here; the versions are %s",
			minimum, cmp.Or(strings.Join(o.all(), ", "), "none"))
	}
	if jsondoc.IsZero(o[blocked]["dependencies"]) {
		return "", schema.OptionErrorf(versionOption, "%s needs the admin cluster, or another of its user clusters, upgraded first; the API does not say which", blocked)
	}
	var first []string
	for _, dependency := range jsondoc.Objects(o[blocked]["dependencies"]) {
		first = append(first, fmt.Sprintf("%v from %v to %v",
			cmp.Or(dependency["resourceName"], dependency["membership"]), dependency["currentVersion"], dependency["targetVersion"]))
	}
	return "", schema.OptionErrorf(versionOption, "%s needs the admin cluster upgraded first: %s", blocked, strings.Join(first, "; "))
}

func (c *cluster) resolveAlias(ctx context.Context, desired, live jsondoc.Object) (err error) {
	if c.wantsLatest = semver.IsAlias(desired[versionField]); !c.wantsLatest {
		return nil
	}
	var offered versionCatalog
	if neverInstalled(live) {
		offered, err = c.installable(ctx, live)
	} else {
		offered, err = c.upgrades(ctx)
	}
	desired[versionField] = semver.Newest(append(offered.ready(), jsondoc.Text(live[versionField])))
	return err
}

// resolveCreationVersion completes a short version in body. A full one is left for the server to judge.
func (c *cluster) resolveCreationVersion(ctx context.Context, body, record jsondoc.Object) error {
	minimum := jsondoc.Text(body[versionField])
	if _, minor := semver.MajorMinor(minimum); strings.Contains(minimum, "-gke.") || strings.Count(minimum, ".") == 2 && minor < firstMinorWithBuilds {
		return nil
	}
	offered, err := c.installable(ctx, record)
	if err == nil {
		body[versionField], err = c.choose(offered, minimum)
	}
	return err
}

// choose is pick, with a warning where it passes over the patch that the task names.
func (c *cluster) choose(offered versionCatalog, minimum string) (string, error) {
	version, err := offered.pick(minimum)
	if semver.Overshoots(version, minimum) {
		c.Warn(fmt.Sprintf("%s: %s is not on offer, so %s is taken; versions are minimums", versionOption, minimum, version))
	}
	return version, err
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
	return c.choose(offered, minimum)
}

// planUpgrade plans one upgrade. The API offers the next only once that is done.
func (c *cluster) planUpgrade(ctx context.Context, call schema.Call, live jsondoc.Object) (reconcile.Step, error) {
	version, err := c.upgradeTarget(ctx, jsondoc.Text(call.Body[versionField]), live)
	if err != nil {
		return reconcile.Step{}, err
	}
	call.ID, call.Name, call.Body[versionField] = "upgrade/"+version, "upgrade to "+version, version
	call.Changes = schema.WithAfter(call.Changes, version)
	step := c.patch(call, live, "")
	if !c.wantsLatest {
		return step, nil
	}
	offered, err := c.installable(ctx, live)
	if kind := cloud.KindOf(err); kind == cloud.Invalid || kind == cloud.NotFound {
		c.Warn(fmt.Sprintf("%s: more upgrades may follow the first, because the newest version could not be read: %v", versionOption, err))
		return step, nil
	}
	if newest := semver.Newest(offered.ready()); semver.Compare(newest, version) > 0 {
		step.NeedsFollowUp = true
		c.Warn(fmt.Sprintf("%s: the newest version, %s, is several upgrades away, so more upgrades will follow the first; "+
			"check mode shows only that one", versionOption, newest))
	}
	return step, err
}
