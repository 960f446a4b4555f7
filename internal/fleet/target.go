// Package fleet holds the modules that work the same way on every cloud.
package fleet

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/ack"
	"cloudkube/clusters/internal/provider/gke"
	"cloudkube/clusters/internal/provider/onprem"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// The providers.
const (
	providerGKE       = "gke"
	providerBareMetal = "bare_metal"
	providerACK       = "ack"
)

var (
	clusterModules = map[string]ansible.Module{providerGKE: gke.Cluster, providerBareMetal: onprem.Cluster, providerACK: ack.Cluster}
	poolModules    = map[string]ansible.Module{providerGKE: gke.NodePool, providerBareMetal: onprem.NodePool, providerACK: ack.NodePool}
)

type clouds struct {
	Google  google.Options  `option:",squash" profile:"*"`
	Alibaba alibaba.Options `option:",squash" profile:"*"`
}

type placeOptions struct {
	Location string `option:"location" aliases:"zone" format:"lower"`
	Clouds   clouds `option:",squash"`
}

// reference is what a name, a path, an id or a registered result says of a resource.
type reference struct {
	provider, name, ackID, project, location, parent string
}

func readReference(given any) reference {
	text := strings.TrimSpace(jsondoc.Text(given))
	if result, registered := given.(jsondoc.Object); registered {
		get := func(key string) string { return jsondoc.GetAs[string](result, key) }
		if poolID := get("nodepool_info.nodepool_id"); poolID != "" {
			return reference{provider: providerACK, name: get("nodepool_info.name"), ackID: poolID, location: get("nodepool_info.region_id")}
		}
		if get("cluster_id") != "" || get("region_id") != "" {
			return reference{provider: providerACK, name: get("name"), ackID: get("cluster_id"), location: get("region_id")}
		}
		text = cmp.Or(get("selfLink"), get("name"))
	}
	parts := schema.LinkParts(text)
	switch {
	case parts["bareMetalClusters"] != "":
		return reference{provider: providerBareMetal, name: text}
	case parts["projects"] != "":
		r := reference{name: path.Base(text), project: parts["projects"], location: cmp.Or(parts["locations"], parts["zones"], parts["regions"])}
		if parts["clusters"] != "" {
			r.provider = providerGKE
		}
		if parts["nodePools"] != "" {
			r.parent = parts["clusters"]
		}
		return r
	case isACKID(text):
		return reference{provider: providerACK, ackID: text}
	}
	return reference{name: text}
}

func isACKID(text string) bool {
	const hexDigits = 32
	return len(text) > hexDigits && slices.Contains([]string{"c", "np"}, text[:len(text)-hexDigits]) &&
		strings.Trim(text[len(text)-hexDigits:], "0123456789abcdef") == ""
}

// providerOf returns the provider of the cluster that the options cluster and provider name.
func (o placeOptions) providerOf(r reference, given string) (string, error) {
	provider := cmp.Or(r.provider, given)
	onGoogle, onAlibaba := o.Clouds.Google.Project != "" || r.project != "", o.Clouds.Alibaba.Region != ""
	switch {
	case r.name == "" && r.ackID == "":
		return "", schema.OptionErrorf("cluster", "is required: a name, a path, an id or the registered result of a cluster that exists")
	case given != "" && provider != given:
		return "", schema.OptionErrorf("provider", "is %s, but cluster belongs to %s", given, provider)
	case provider == "" && onGoogle == onAlibaba:
		return "", schema.OptionErrorf("provider", "is required, because a bare name does not tell the cloud")
	}
	return cmp.Or(provider, map[bool]string{true: providerGKE, false: providerACK}[onGoogle]), nil
}

// asCluster returns the options that name r to its own module, and asParent those that name it to a pool's.
func (r reference) asCluster(provider string) jsondoc.Object {
	if provider == providerACK {
		return jsondoc.Object{"name": r.name, "cluster_id": r.ackID}
	}
	return jsondoc.Object{"name": r.name}
}

func (r reference) asParent(provider string) jsondoc.Object {
	switch {
	case provider != providerACK:
		return jsondoc.Object{"cluster": r.name}
	case r.ackID != "":
		return jsondoc.Object{"cluster_id": r.ackID}
	}
	return jsondoc.Object{"cluster_name": r.name}
}

func (o placeOptions) open(t *ansible.Task, m ansible.Module, r reference, identity jsondoc.Object) (ansible.Managed, error) {
	return m.Open(t, o.locate(t, m, r, identity))
}

// locate adds a resource's place to its identity. What a reference says wins over defaults that the task was given.
func (o placeOptions) locate(t *ansible.Task, m ansible.Module, r reference, identity jsondoc.Object) jsondoc.Object {
	root := m.Schema()
	location := cmp.Or(r.location, o.Location)
	if location == "" && t.Explicit("alicloud_region") && root.Member("alicloud_region") == nil {
		location = o.Clouds.Alibaba.Region // given as region
	}
	if strings.Contains(r.name, "/") && r.provider == providerBareMetal {
		location = ""
	}
	for _, option := range []string{"alicloud_region", "location", "zone", "region"} {
		if root.Member(option) != nil {
			identity[option] = location
			break
		}
	}
	if root.Member("project") != nil {
		identity["project"] = r.project
	}
	return identity
}

// observer lets the engine read one resource with retries.
type observer struct{ reconcile.Resource }

func (o observer) List(ctx context.Context) ([]reconcile.Observation, error) {
	seen, err := o.Observe(ctx)
	return []reconcile.Observation{seen}, err
}

func observe(ctx context.Context, s reconcile.Session, resource reconcile.Resource) (reconcile.Observation, error) {
	found, err := reconcile.List(ctx, observer{resource}, false, s)
	if err != nil {
		return reconcile.Observation{}, err
	}
	if found[0].Phase == reconcile.Absent {
		err = fmt.Errorf("the %s %w", resource, reconcile.ErrDependencyMissing)
	}
	return found[0], err
}
