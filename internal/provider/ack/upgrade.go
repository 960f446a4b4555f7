package ack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/semver"
)

// offered lists the versions that a cluster of this type can be upgraded to from running, or for "" be created with.
func (c *cluster) offered(ctx context.Context, cluster jsondoc.Object, running string) ([]string, error) {
	entries, err := c.Versions(ctx, cmp.Or(jsondoc.GetAs[string](cluster, "cluster_type"), managedType), jsondoc.GetAs[string](cluster, "profile"), running)
	if err != nil {
		return nil, fmt.Errorf("read the versions on offer: %w", err)
	}
	var versions []string
	for _, entry := range entries {
		switch {
		case running == "" && entry["creatable"] == true:
			versions = append(versions, jsondoc.Text(entry["version"]))
		case running != "" && entry["version"] == running:
			for _, version := range jsondoc.GetAs[[]any](entry, "upgradable_versions") {
				versions = append(versions, jsondoc.Text(version))
			}
		}
	}
	return versions, nil
}

func (c *cluster) resolveAlias(ctx context.Context, desired, cluster jsondoc.Object) error {
	if !semver.IsAlias(desired["kubernetes_version"]) {
		return nil
	}
	versions, err := c.offered(ctx, cluster, "")
	desired["kubernetes_version"] = semver.Newest(versions)
	return err
}

func (c *cluster) resolveCreationVersion(ctx context.Context, body jsondoc.Object) error {
	minimum := jsondoc.GetAs[string](body, "kubernetes_version")
	if minimum == "" || semver.IsAlias(minimum) {
		delete(body, "kubernetes_version") // ACK's default is its newest
		return nil
	}
	versions, err := c.offered(ctx, body, "")
	if body["kubernetes_version"] = semver.Select(versions, minimum, ""); err == nil && body["kubernetes_version"] == "" {
		return schema.OptionErrorf("kubernetes_version", "ACK offers nothing that matches %s; it has %s", minimum, strings.Join(versions, ", "))
	}
	return err
}

// planUpgrade takes, from each version, the furthest upgrade that ACK allows towards the minimum.
func (c *cluster) planUpgrade(ctx context.Context, call schema.Call, live jsondoc.Object) ([]reconcile.Step, error) {
	minimum := jsondoc.Text(call.Body["next_version"])
	_, lastMinor := semver.MajorMinor(minimum)
	for i := range call.Changes {
		call.Changes[i].Disruptive = !c.options.MasterOnly
	}
	var steps []reconcile.Step
	for running := jsondoc.Text(live["current_version"]); !semver.AtLeast(running, minimum); {
		versions, err := c.offered(ctx, live, running)
		if err != nil {
			return nil, err
		}
		intermediate := slices.DeleteFunc(slices.Clone(versions), func(v string) bool {
			_, minor := semver.MajorMinor(v)
			return minor >= lastMinor || semver.AtLeast(running, v)
		})
		next := cmp.Or(semver.Select(versions, minimum, ""), semver.Newest(intermediate))
		if next == "" {
			return nil, schema.OptionErrorf("kubernetes_version", "ACK offers no way from %s to %s; the next versions are %q", running, minimum, versions)
		}
		step := c.step("upgrade/"+next, "upgrade to "+next, call, func(ctx context.Context) (alibaba.Started, error) {
			return c.UpgradeCluster(ctx, c.id, next, c.options.MasterOnly)
		})
		if !semver.AtLeast(next, minimum) {
			step.Changes = schema.WithAfter(step.Changes, next)
		}
		steps = append(steps, step)
		running = next
	}
	return steps, nil
}
