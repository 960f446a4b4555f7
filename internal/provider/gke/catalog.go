package gke

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// newerChannels names the channels whose patches a cluster may take, of the minor versions that its own channel has.
var newerChannels = map[string][]string{"STABLE": {"REGULAR", "RAPID"}, "EXTENDED": {"REGULAR", "RAPID"}, "REGULAR": {"RAPID"}}

// versionCatalog holds the versions that a control plane or a pool can take.
type versionCatalog struct {
	valid []string
	// onRequest holds those that are taken only if a task names them in full, or if no valid one will do.
	onRequest         []string
	preferred, source string
}

func inChannel(cluster jsondoc.Object) bool {
	return cmp.Or(jsondoc.GetAs[string](cluster, channelPath), "UNSPECIFIED") != "UNSPECIFIED"
}

func (s *locationScope) catalog(ctx context.Context, channel string) (versionCatalog, error) {
	versions, err := s.versions(ctx)
	if err != nil {
		return versionCatalog{}, err
	}
	catalog := versionCatalog{valid: versions.ValidMasterVersions, preferred: versions.DefaultClusterVersion, source: "GKE"}
	var newer []string
	for _, offered := range lo.Compact(versions.Channels) {
		if offered.Channel == channel && channel != "UNSPECIFIED" {
			catalog = versionCatalog{valid: offered.ValidVersions, preferred: offered.DefaultVersion, source: "the " + channel + " channel"}
		} else if slices.Contains(newerChannels[channel], offered.Channel) {
			newer = append(newer, offered.ValidVersions...)
		}
	}
	catalog.onRequest = lo.Filter(newer, func(version string, _ int) bool { return len(semver.SameMinor(catalog.valid, version)) > 0 })
	return catalog, nil
}

// pick returns a version of minimum's minor that meets it, or "".
func (o versionCatalog) pick(minimum string) string {
	if slices.Contains(o.onRequest, minimum) {
		return minimum
	}
	return cmp.Or(semver.Select(o.valid, minimum, o.preferred), semver.Select(o.onRequest, minimum, ""))
}

// path lists one version for each minor after the running one, and ends with one that meets the minimum.
func (o versionCatalog) path(running, minimum string) ([]string, error) {
	final := o.pick(minimum)
	if final == "" {
		return nil, schema.OptionErrorf("master_version", "%s offers nothing that matches %s; it has %s", o.source, minimum, o.summary())
	}
	major, from := semver.MajorMinor(running)
	_, to := semver.MajorMinor(final)
	var path []string
	for minor := from + 1; minor < to; minor++ {
		series := fmt.Sprintf("%d.%d", major, minor)
		next := o.pick(series)
		if next == "" {
			return nil, schema.OptionErrorf("master_version", "the way from %s to %s leads through %s, which %s does not offer; it has %s",
				running, minimum, series, o.source, o.summary())
		}
		path = append(path, next)
	}
	return append(path, final), nil
}

// summary names the newest version of each minor.
func (o versionCatalog) summary() string {
	newest := lo.UniqMap(o.valid, func(version string, _ int) string { return semver.Newest(semver.SameMinor(o.valid, version)) })
	return cmp.Or(strings.Join(slices.SortedFunc(slices.Values(newest), semver.Compare), ", "), "none")
}
