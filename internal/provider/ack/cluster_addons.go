package ack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const (
	terway = "terway-eniip"
	// Flannel has one name in a creation, and another in the catalogue and on a cluster.
	flannel        = "flannel"
	runningFlannel = "kube-flannel-ds"
)

// checkFirstAddons refuses the add-ons of a creation that ACK would refuse.
func (c *cluster) checkFirstAddons(ctx context.Context, body jsondoc.Object) error {
	if c.creationChecked {
		return nil
	}
	enabled := lo.Reject(jsondoc.Objects(body["addons"]), func(entry jsondoc.Object, _ int) bool { return entry["disabled"] == true })
	others := lo.Reject(enabled, func(entry jsondoc.Object, _ int) bool { return networkAddons[jsondoc.Text(entry["name"])] != "" })
	namesKnown := true
	if len(others) > 0 {
		target, catalogue, err := c.catalogueFor(ctx, body)
		if namesKnown = err == nil; namesKnown {
			err = c.checkInCatalogue(ctx, others, target, catalogue)
		} else {
			err = c.skipCheck(ctx, "the names in addons", err)
		}
		if err != nil {
			return err
		}
	}
	err := c.checkNetwork(body, enabled, namesKnown)
	c.creationChecked = err == nil
	return err
}

// catalogueFor lists the add-ons that a cluster could be created with. target is how the catalogue's calls describe that cluster.
func (c *cluster) catalogueFor(ctx context.Context, body jsondoc.Object) (target jsondoc.Object, catalogue []jsondoc.Object, err error) {
	if target, err = c.describeToCatalogue(ctx, body, jsondoc.Text(body["kubernetes_version"])); err != nil {
		return nil, nil, err
	}
	if catalogue, err = c.List(ctx, alibaba.ListAddons.Request(target), "addons"); err == nil && len(catalogue) == 0 {
		err = errors.New("the catalogue is empty")
	}
	return target, catalogue, err
}

func (c *cluster) checkInCatalogue(ctx context.Context, addons []jsondoc.Object, target jsondoc.Object, catalogue []jsondoc.Object) error {
	var errs []error
	for _, requested := range addons {
		name, version := jsondoc.Text(requested["name"]), jsondoc.Text(requested["version"])
		entry := jsondoc.Find(catalogue, "name", name)
		if entry == nil {
			errs = append(errs, schema.OptionErrorf("addons", "ACK has no add-on %q for such a cluster%s", name, suggestion(name, lo.Assign(
				jsondoc.Object{flannel: nil}, lo.Associate(catalogue, func(e jsondoc.Object) (string, any) { return jsondoc.Text(e["name"]), nil })))))
			continue
		}
		if latest := entry["version"]; version != "" && !sameVersion(version, latest) {
			var err error
			switch entry, err = c.Get(ctx, alibaba.DescribeAddon.Request(lo.Assign(target, jsondoc.Object{"version": version}), name)); {
			case alibaba.CodeOf(err) == alibaba.AddonNotFound:
				errs = append(errs, schema.OptionErrorf("addons", "version %s of %s is not on offer; the latest is %s", version, name, latest))
				continue
			case err != nil:
				errs = append(errs, c.skipCheck(ctx, "the version of "+name, err))
				continue
			}
		}
		// A creation takes some settings that the add-on's schema lacks, so a misfit is not refused.
		if err := (&addon{clusterScope: c.clusterScope, addonName: name}).checkConfig(entry, jsondoc.AsObject(requested["config"]), nil); err != nil {
			c.warn(fmt.Sprintf("addons: ACK may leave %s out, because it does not fit its schema: %v", name, err))
		}
	}
	return errors.Join(errs...)
}

// checkNetwork checks the network add-on of an ordinary cluster. Without namesKnown, any name may be that of one.
func (c *cluster) checkNetwork(body jsondoc.Object, enabled []jsondoc.Object, namesKnown bool) error {
	if !strings.EqualFold(cmp.Or(jsondoc.Text(body["profile"]), "Default"), "Default") || !strings.EqualFold(jsondoc.Text(body["cluster_type"]), managedType) {
		return nil
	}
	has := func(word string) bool {
		return slices.ContainsFunc(jsondoc.Pluck(enabled, "name"), func(name string) bool { return strings.Contains(name, word) })
	}
	// Disabling Flannel by that name asks for a cluster to which the user brings a network plugin.
	ownPlugin := jsondoc.Find(jsondoc.Objects(body["addons"]), "name", runningFlannel)["disabled"] == true
	switch eniip := jsondoc.Find(enabled, "name", terway); {
	case eniip != nil && has(flannel):
		return schema.OptionErrorf("addons", "holds both %s and %s; a cluster has one network add-on", flannel, terway)
	case namesKnown && !has(flannel) && !has("terway") && !ownPlugin && jsondoc.Get(body, autoModePath) != true:
		return schema.OptionErrorf("addons", "must hold a network add-on to create a cluster: %s or %s", flannel, terway)
	case eniip != nil && jsondoc.IsZero(body["pod_vswitch_ids"]) && jsondoc.IsZero(jsondoc.Get(eniip, "config.PodVswitchId")):
		c.warn("ACK may refuse " + terway + " without vSwitches for the pods; give them as PodVswitchId in its config")
	case has(flannel) && body["container_cidr"] == nil:
		c.warn("ACK may refuse " + flannel + " without a range for the pods; give container_cidr")
	}
	return nil
}
