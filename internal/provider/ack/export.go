package ack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/semver"
)

// usualValues is what ACK gives when it is asked for nothing. An export leaves these values out.
const usualValues = `
Cluster:
  {cluster_domain: cluster.local, cluster_spec: ack.standard, cluster_type: ManagedKubernetes, ip_stack: ipv4, profile: Default, proxy_mode: ipvs}
NodePool:
  auto_scaling: {type: cpu}
  kubernetes_config: {cpu_policy: none, runtime: containerd}
  nodepool_info: {type: ess}
  scaling_group: {instance_charge_type: PostPaid, multi_az_policy: PRIORITY, scaling_policy: release, spot_strategy: NoSpot}
`

// networkAddons maps the name of a running network add-on to the one that a creation takes.
var networkAddons = map[string]string{"terway-eniip": "terway-eniip", "kube-flannel-ds": "flannel", "flannel": "flannel"}

func (h *home) identity(more jsondoc.Object) jsondoc.Object {
	more["alicloud_region"], more["cluster_name"] = h.Region, h.last.Object["name"]
	return more
}

func (c *cluster) Export(ctx context.Context, have reconcile.Observation, children bool) ([]ansible.Exported, error) {
	wish := clusterSchema().Export(have.Compared(), jsondoc.GetAs[jsondoc.Object](jsondoc.MustParseYAML([]byte(usualValues)), "Cluster"))
	major, minor := semver.MajorMinor(jsondoc.Text(wish["kubernetes_version"]))
	wish["kubernetes_version"] = fmt.Sprintf("%d.%d", major, minor)
	delete(wish, "name")

	described, err := c.describeAddons(ctx, &addonsInfoOptions{})
	if err != nil {
		return nil, err
	}
	var atCreation, managed []any
	for _, seen := range described {
		facts, name := seen.Object, jsondoc.Text(seen.Object["name"])
		config := c.withoutSecrets(name, jsondoc.GetAs[jsondoc.Object](facts, "config"))
		switch installed, usual := facts["installed"] == true, facts["install_by_default"] == true; {
		case installed && networkAddons[name] != "":
			atCreation = append(atCreation, jsondoc.Object{"name": networkAddons[name]})
		case !installed && usual && networkAddons[name] == "":
			atCreation = append(atCreation, jsondoc.Object{"name": name, "disabled": true})
		case installed && !usual:
			managed = append(managed, jsondoc.Object{"name": name, "version": facts["version"], "config": config})
			continue
		}
		if len(config) > 0 {
			managed = append(managed, jsondoc.Object{"name": name, "config": config})
		}
	}
	wish["addons"] = atCreation
	name := jsondoc.Text(have.Object["name"])
	tasks := []ansible.Exported{{
		Title: "Keep the cluster " + name, Module: "ali_cs_cluster",
		Identity: jsondoc.Object{"name": name, "alicloud_region": c.Region}, Fields: clusterSchema().Options(wish),
	}}
	if !children {
		return tasks, nil
	}
	pools, err := c.NodePools(ctx, c.id)
	for _, live := range pools {
		tasks = append(tasks, c.exportPool(live))
	}
	for _, entry := range jsondoc.Objects(managed) {
		if jsondoc.IsZero(entry["config"]) {
			delete(entry, "config")
		}
	}
	if len(managed) > 0 {
		tasks = append(tasks, ansible.Exported{
			Title: "Keep the add-ons of " + name, Module: "ali_cs_cluster_addons", Identity: c.identity(jsondoc.Object{}), Fields: jsondoc.Object{"addons": managed},
		})
	}
	return tasks, err
}

// withoutSecrets goes by a key's name, as an add-on's schema does not mark its secrets.
func (h *home) withoutSecrets(path string, config jsondoc.Object) jsondoc.Object {
	out := jsondoc.Object{}
	for key, value := range config {
		plain := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(key))
		_, isText := value.(string)
		switch nested, isObject := value.(jsondoc.Object); {
		case isObject:
			out[key] = h.withoutSecrets(path+"."+key, nested)
		case isText && slices.ContainsFunc([]string{"password", "passwd", "secret", "token", "accesskey", "apikey", "privatekey"},
			func(word string) bool { return strings.Contains(plain, word) }):
			h.warn(fmt.Sprintf("the config %s.%s looks like a secret, and is left out", path, key))
		default:
			out[key] = value
		}
	}
	return out
}

func (p *pool) Export(_ context.Context, have reconcile.Observation, _ bool) ([]ansible.Exported, error) {
	return []ansible.Exported{p.exportPool(have.Object)}, nil
}

func (h *home) exportPool(live jsondoc.Object) ansible.Exported {
	usual := jsondoc.GetAs[jsondoc.Object](jsondoc.MustParseYAML([]byte(usualValues)), "NodePool")
	jsondoc.Put(usual, "nodepool_info.resource_group_id", h.last.Object["resource_group_id"])
	wish := poolSchema().Export(live, usual)
	if strings.HasPrefix(jsondoc.GetAs[string](wish, "scaling_group.ram_role_name"), "KubernetesWorkerRole-") {
		jsondoc.Remove(wish, "scaling_group.ram_role_name") // ACK made it
	}
	if jsondoc.Get(wish, "scaling_group.image_type") != "Custom" && strings.Contains(jsondoc.GetAs[string](wish, "scaling_group.image_id"), "_alibase_") {
		jsondoc.Remove(wish, "scaling_group.image_id") // one of Alibaba's own, which follows from the type
	}
	if jsondoc.GetAs[bool](live, "auto_scaling.enable") {
		jsondoc.Remove(wish, "scaling_group.desired_size")
	}
	name := jsondoc.GetAs[string](live, "nodepool_info.name")
	for _, script := range []string{"kubernetes_config.user_data", "kubernetes_config.pre_user_data"} {
		if jsondoc.Get(wish, script) != nil {
			h.warn(fmt.Sprintf("the pool %s has %s, which is exported as it is; check it for secrets", name, script))
		}
	}
	return ansible.Exported{
		Title: "Keep the node pool " + name, Module: "ali_cs_node_pool", Identity: h.identity(jsondoc.Object{"name": name}), Fields: poolSchema().Options(wish),
	}
}
