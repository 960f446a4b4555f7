package ack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/field"
	"cloudkube/clusters/internal/reconcile"
)

// offered lists the versions that a cluster of this kind can be created with, or upgraded to from running.
func (c *cluster) offered(ctx context.Context, like field.Object, running string) ([]string, error) {
	entries, err := c.Versions(ctx, cmp.Or(field.GetAs[string](like, "cluster_type"), managedType), field.GetAs[string](like, "profile"), running)
	if err != nil {
		return nil, fmt.Errorf("read the versions on offer: %w", err)
	}
	var versions []string
	for _, entry := range entries {
		switch {
		case running == "" && entry["creatable"] == true:
			versions = append(versions, field.Text(entry["version"]))
		case running != "" && entry["version"] == running:
			for _, version := range field.GetAs[[]any](entry, "upgradable_versions") {
				versions = append(versions, field.Text(version))
			}
		}
	}
	return versions, nil
}

func (c *cluster) resolveAlias(ctx context.Context, want, like field.Object) error {
	if !field.IsVersionAlias(want["kubernetes_version"]) {
		return nil
	}
	versions, err := c.offered(ctx, like, "")
	want["kubernetes_version"] = field.Newest(versions)
	return err
}

func (c *cluster) resolveCreationVersion(ctx context.Context, body field.Object) error {
	minimum := field.GetAs[string](body, "kubernetes_version")
	if minimum == "" || field.IsVersionAlias(minimum) {
		delete(body, "kubernetes_version") // ACK's default is its newest
		return nil
	}
	versions, err := c.offered(ctx, body, "")
	if body["kubernetes_version"] = field.Meeting(versions, minimum, ""); err == nil && body["kubernetes_version"] == "" {
		return field.Problemf("kubernetes_version", "ACK offers nothing that matches %s; it has %s", minimum, strings.Join(versions, ", "))
	}
	return err
}

// planUpgrade follows the steps that ACK allows from each version, as far as each goes.
func (c *cluster) planUpgrade(ctx context.Context, call field.Call, live field.Object) ([]reconcile.Step, error) {
	minimum := field.Text(call.Body["next_version"])
	_, lastMinor := field.MinorVersion(minimum)
	for i := range call.Changes {
		call.Changes[i].Disrupts = !c.options.MasterOnly
	}
	var steps []reconcile.Step
	for running := field.Text(live["current_version"]); !field.AtLeast(running, minimum); {
		versions, err := c.offered(ctx, live, running)
		if err != nil {
			return nil, err
		}
		onTheWay := slices.DeleteFunc(slices.Clone(versions), func(v string) bool {
			_, minor := field.MinorVersion(v)
			return minor >= lastMinor || field.AtLeast(running, v)
		})
		next := cmp.Or(field.Meeting(versions, minimum, ""), field.Newest(onTheWay))
		if next == "" {
			return nil, field.Problemf("kubernetes_version", "ACK offers no way from %s to %s; the next versions are %q", running, minimum, versions)
		}
		step := c.step("upgrade to "+next, call, func(ctx context.Context) (alibaba.Started, error) {
			return c.UpgradeCluster(ctx, c.id, next, c.options.MasterOnly)
		})
		if !field.AtLeast(next, minimum) {
			step.Changes = field.Reaching(step.Changes, next)
		}
		steps = append(steps, step)
		running = next
	}
	return steps, nil
}
