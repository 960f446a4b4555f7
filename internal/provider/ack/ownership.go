package ack

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// A cluster tag marks each add-on that was installed under installed_ignore.
// Users' clusters keep their tags across releases, so this format must stay readable.
const (
	ownerTagPrefix = "ansible-addon."
	ownerTagValue  = "cloudkube.clusters/1"
)

// ownership keeps the tags of a task's add-ons. As a Dependent, it removes the tags of those that were uninstalled.
type ownership struct {
	*clusterScope
	tracked bool
	listed  []string
	claims  []string // the keys of tags that are planned, and perhaps not written yet
}

func (o *ownership) String() string { return "ownership tags of " + o.clusterScope.String() }

func (o *ownership) owns(name string) bool {
	return tagsOf(o.last.Object)[ownerTagPrefix+name] == ownerTagValue
}

// isForeign tells whether an installed add-on is someone else's, and to be left alone.
func (o *ownership) isForeign(name string) bool { return o.tracked && !o.owns(name) }

// withClaim puts a step that sets the tag before an installation, so that a run which is killed in between still owns the add-on.
func (o *ownership) withClaim(name string, install reconcile.Step) ([]reconcile.Step, error) {
	if !o.tracked {
		return []reconcile.Step{install}, nil
	}
	key := ownerTagPrefix + name
	install.Cleanup = func(ctx context.Context) error {
		// A failed task can leave the add-on behind, and then it is still ours.
		if _, err := o.addonInstance(ctx, name); alibaba.CodeOf(err) != alibaba.AddonNotFound {
			return nil
		}
		if _, _, err := o.Start(ctx, o.untag(key), o.warn); err != nil {
			return fmt.Errorf("remove the tag %s: %w", key, err)
		}
		return nil
	}
	if o.owns(name) {
		return []reconcile.Step{install}, nil
	}
	o.claims = append(o.claims, key)
	if count := o.tagsAfterClaims(); count > maxTags {
		return nil, fmt.Errorf("installed_ignore needs a tag for each add-on, which would make %d on the cluster; ACK allows %d", count, maxTags)
	}
	tag := o.tag(jsondoc.Object{"key": key, "value": ownerTagValue})
	claim := reconcile.Step{ID: "claim", Name: "mark " + name + " as installed by this collection", Start: o.startWhenIdle(tag)}
	return []reconcile.Step{claim, install}, nil
}

func (o *ownership) tagsAfterClaims() int {
	return countOwnTags(lo.Union(o.claims, lo.Keys(tagsOf(o.last.Object))))
}

func (o *ownership) Plan(ctx context.Context, _ reconcile.Observation) ([]reconcile.Step, error) {
	if _, err := o.readCached(ctx); err != nil {
		return nil, err
	}
	step := reconcile.Step{ID: "untag", Name: "remove the ownership tags"}
	var keys []string
	for _, name := range o.listed {
		if o.owns(name) {
			keys = append(keys, ownerTagPrefix+name)
			step.Changes = append(step.Changes, schema.Change{Path: "addons." + name + ".owned", Before: true, After: false})
		}
	}
	if keys == nil {
		return nil, nil
	}
	step.Start = o.start(o.untag(keys...))
	return []reconcile.Step{step}, nil
}
