package alibaba

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// This file holds every ACK action, so that Alibaba's generated client can replace it.

// pathf fills each %s of a path with an escaped name.
func pathf(pattern string, names ...string) string {
	escaped := make([]any, len(names))
	for i, name := range names {
		escaped[i] = cloud.Path(name)
	}
	return fmt.Sprintf(pattern, escaped...)
}

func (c *Client) read(ctx context.Context, action, path string, query map[string]string) (jsondoc.Object, error) {
	reply, err := c.call(ctx, request{action: action, method: http.MethodGet, path: path, query: query})
	document, isObject := reply.(jsondoc.Object)
	if err == nil && !isObject {
		err = &cloud.Error{Kind: cloud.Transient, Message: "the reply to " + action + " is not a JSON object"}
	}
	return document, err
}

// readList returns the list under the reply's key. With an empty key, the reply itself is the list.
func (c *Client) readList(ctx context.Context, action, path string, query map[string]string, key string) ([]jsondoc.Object, error) {
	reply, err := c.call(ctx, request{action: action, method: http.MethodGet, path: path, query: query})
	if document, isObject := reply.(jsondoc.Object); isObject {
		reply = document[key]
	}
	return jsondoc.Objects(reply), err
}

// Started is the reply to a write. TaskID is empty for a write that is done at once.
type Started struct{ TaskID, ClusterID, NodePoolID string }

func (c *Client) write(ctx context.Context, r request) (Started, error) {
	reply, err := c.call(ctx, r)
	id := func(key string) string { return jsondoc.GetAs[string](reply, key) }
	return Started{TaskID: id("task_id"), ClusterID: id("cluster_id"), NodePoolID: id("nodepool_id")}, err
}

// Clusters lists the region's clusters from all pages. ACK matches name loosely, so callers filter again.
func (c *Client) Clusters(ctx context.Context, name string) ([]jsondoc.Object, error) {
	const pageSize = 50
	var all []jsondoc.Object
	seen := map[string]bool{}
	for page := 1; page <= cloud.MaxPages; page++ {
		query := map[string]string{"region_id": c.Region, "page_number": strconv.Itoa(page), "page_size": strconv.Itoa(pageSize)}
		if name != "" {
			query["name"] = name
		}
		reply, err := c.read(ctx, "DescribeClustersV1", "/api/v1/clusters", query)
		if err != nil {
			return nil, err
		}
		entries, before := jsondoc.Objects(reply["clusters"]), len(all)
		for _, cluster := range entries {
			if id := jsondoc.Text(cluster["cluster_id"]); !seen[id] {
				seen[id], all = true, append(all, cluster)
			}
		}
		total, err := strconv.Atoi(jsondoc.Text(jsondoc.Get(reply, "page_info.total_count")))
		if len(entries) == 0 || err == nil && len(all) >= total {
			return all, nil
		}
		if len(all) == before {
			return nil, &cloud.Error{Kind: cloud.Transient, Message: "the list of clusters repeats a page"}
		}
	}
	return nil, cloud.ErrEndlessList
}

// Cluster reads one cluster.
func (c *Client) Cluster(ctx context.Context, id string) (jsondoc.Object, error) {
	return c.read(ctx, "DescribeClusterDetail", pathf("/clusters/%s", id), nil)
}

// ClusterResources lists the cloud resources that belong to a cluster.
func (c *Client) ClusterResources(ctx context.Context, id string) ([]jsondoc.Object, error) {
	return c.readList(ctx, "DescribeClusterResources", pathf("/clusters/%s/resources", id), map[string]string{"with_addon_resources": "true"}, "")
}

// Versions lists Kubernetes versions. Given a version, it returns only that one, with its upgrade targets.
func (c *Client) Versions(ctx context.Context, clusterType, profile, version string) ([]jsondoc.Object, error) {
	query := map[string]string{"Region": c.Region, "ClusterType": clusterType}
	if profile != "" {
		query["Profile"] = profile
	}
	if version != "" {
		query["KubernetesVersion"], query["QueryUpgradableVersion"] = version, "true"
	}
	return c.readList(ctx, "DescribeKubernetesVersionMetadata", "/api/v1/metadata/versions", query, "")
}

// CreateCluster creates a cluster. It has no idempotency token, so sending it twice is not safe.
func (c *Client) CreateCluster(ctx context.Context, body jsondoc.Object) (Started, error) {
	return c.write(ctx, request{action: "CreateCluster", method: http.MethodPost, path: "/clusters", body: body})
}

// ModifyCluster changes the fields that body holds.
func (c *Client) ModifyCluster(ctx context.Context, id string, body jsondoc.Object) (Started, error) {
	return c.write(ctx, request{action: "ModifyCluster", method: http.MethodPut, path: pathf("/api/v2/clusters/%s", id), body: body})
}

// MigrateCluster turns a Basic cluster into a Pro one.
func (c *Client) MigrateCluster(ctx context.Context, id string) (Started, error) {
	return c.write(ctx, request{action: "MigrateCluster", method: http.MethodPost, path: pathf("/clusters/%s/migrate", id), body: jsondoc.Object{}})
}

// UpgradeCluster moves to a version that Versions names as upgradable.
func (c *Client) UpgradeCluster(ctx context.Context, id, version string, masterOnly bool) (Started, error) {
	body := jsondoc.Object{"next_version": version, "master_only": masterOnly}
	return c.write(ctx, request{action: "UpgradeCluster", method: http.MethodPost, path: pathf("/api/v2/clusters/%s/upgrade", id), body: body})
}

// DeleteCluster sends each option as JSON in the query, where ACK expects it.
func (c *Client) DeleteCluster(ctx context.Context, id string, options jsondoc.Object) (Started, error) {
	query := map[string]string{}
	for name, value := range options {
		query[name] = jsondoc.Format(value)
	}
	return c.write(ctx, request{action: "DeleteCluster", method: http.MethodDelete, path: pathf("/clusters/%s", id), query: query})
}

// Tag adds or updates the given tags, and keeps all others.
func (c *Client) Tag(ctx context.Context, id string, tags []any) (Started, error) {
	body := jsondoc.Object{"region_id": c.Region, "resource_type": "CLUSTER", "resource_ids": []string{id}, "tags": tags}
	return c.write(ctx, request{action: "TagResources", method: http.MethodPut, path: "/tags", body: body})
}

// Untag removes tags.
func (c *Client) Untag(ctx context.Context, id string, keys []string) (Started, error) {
	query := map[string]string{"region_id": c.Region, "resource_type": "CLUSTER", "resource_ids": jsondoc.Format([]string{id}), "tag_keys": jsondoc.Format(keys)}
	return c.write(ctx, request{action: "UntagResources", method: http.MethodDelete, path: "/tags", query: query})
}

// Kubeconfig issues a temporary credential, and returns it with its expiry.
func (c *Client) Kubeconfig(ctx context.Context, id string, private bool, lifetime time.Duration) ([]byte, time.Time, error) {
	reply, err := c.read(ctx, "DescribeClusterUserKubeconfig", pathf("/k8s/%s/user_config", id), map[string]string{
		"PrivateIpAddress": strconv.FormatBool(private), "TemporaryDurationMinutes": strconv.Itoa(int(lifetime.Minutes())),
	})
	if err != nil {
		return nil, time.Time{}, err
	}
	config := jsondoc.GetAs[string](reply, "config")
	expiry, err := time.Parse(time.RFC3339, jsondoc.Text(reply["expiration"]))
	if err != nil || config == "" {
		return nil, time.Time{}, errors.New("the reply holds no kubeconfig with an expiry")
	}
	return []byte(config), expiry, nil
}

// Catalogue lists the add-ons that a cluster can have.
func (c *Client) Catalogue(ctx context.Context, cluster string) ([]jsondoc.Object, error) {
	return c.readList(ctx, "ListAddons", "/addons", map[string]string{"cluster_id": cluster}, "addons")
}

// CatalogueEntry describes one version of an add-on. An empty version means the latest.
func (c *Client) CatalogueEntry(ctx context.Context, cluster, name, version string) (jsondoc.Object, error) {
	query := map[string]string{"cluster_id": cluster}
	if version != "" {
		query["version"] = version
	}
	return c.read(ctx, "DescribeAddon", pathf("/addons/%s", name), query)
}

// Addons lists a cluster's installed add-ons, without their configs.
func (c *Client) Addons(ctx context.Context, cluster string) ([]jsondoc.Object, error) {
	return c.readList(ctx, "ListClusterAddonInstances", pathf("/clusters/%s/addon_instances", cluster), nil, "addons")
}

// Addon reads one installed add-on.
func (c *Client) Addon(ctx context.Context, cluster, name string) (jsondoc.Object, error) {
	return c.read(ctx, "GetClusterAddonInstance", pathf("/clusters/%s/addon_instances/%s", cluster, name), nil)
}

// components sends one add-on per request, because ACK does not document the order or atomicity of a batch.
func (c *Client) components(ctx context.Context, action, cluster, verb string, entry jsondoc.Object) (Started, error) {
	return c.write(ctx, request{action: action, method: http.MethodPost, path: pathf("/clusters/%s/components/"+verb, cluster), body: []any{entry}})
}

func withConfig(body, config jsondoc.Object) jsondoc.Object {
	if len(config) > 0 {
		body["config"] = jsondoc.Format(config)
	}
	return body
}

// InstallAddon installs one add-on.
func (c *Client) InstallAddon(ctx context.Context, cluster, name, version string, config jsondoc.Object) (Started, error) {
	return c.components(ctx, "InstallClusterAddons", cluster, "install", withConfig(jsondoc.Object{"name": name, "version": version}, config))
}

// UpgradeAddon upgrades one add-on, and merges config into its current config.
func (c *Client) UpgradeAddon(ctx context.Context, cluster, name, version string, config jsondoc.Object) (Started, error) {
	entry := jsondoc.Object{"component_name": name, "next_version": version, "policy": "overwrite"}
	return c.components(ctx, "UpgradeClusterAddons", cluster, "upgrade", withConfig(entry, config))
}

// ConfigureAddon merges config into an add-on's current config. It starts no task.
func (c *Client) ConfigureAddon(ctx context.Context, cluster, name string, config jsondoc.Object) (Started, error) {
	path := pathf("/clusters/%s/components/%s/config", cluster, name)
	return c.write(ctx, request{action: "ModifyClusterAddon", method: http.MethodPost, path: path, body: withConfig(jsondoc.Object{}, config)})
}

// UninstallAddon removes one add-on. cleanUp can be nil.
func (c *Client) UninstallAddon(ctx context.Context, cluster, name string, cleanUp *bool) (Started, error) {
	entry := jsondoc.Object{"name": name}
	if cleanUp != nil {
		entry["cleanup_cloud_resources"] = *cleanUp
	}
	return c.components(ctx, "UnInstallClusterAddons", cluster, "uninstall", entry)
}

// NodePools lists a cluster's pools, which ACK does not page.
func (c *Client) NodePools(ctx context.Context, cluster string) ([]jsondoc.Object, error) {
	return c.readList(ctx, "DescribeClusterNodePools", pathf("/clusters/%s/nodepools", cluster), nil, "nodepools")
}

// NodePool reads one pool.
func (c *Client) NodePool(ctx context.Context, cluster, id string) (jsondoc.Object, error) {
	return c.read(ctx, "DescribeClusterNodePoolDetail", pathf("/clusters/%s/nodepools/%s", cluster, id), nil)
}

// CreateNodePool creates a pool. It has no idempotency token, so sending it twice is not safe.
func (c *Client) CreateNodePool(ctx context.Context, cluster string, body jsondoc.Object) (Started, error) {
	return c.write(ctx, request{action: "CreateClusterNodePool", method: http.MethodPost, path: pathf("/clusters/%s/nodepools", cluster), body: body})
}

// ModifyNodePool changes the fields that body holds.
func (c *Client) ModifyNodePool(ctx context.Context, cluster, id string, body jsondoc.Object) (Started, error) {
	return c.write(ctx, request{action: "ModifyClusterNodePool", method: http.MethodPut, path: pathf("/clusters/%s/nodepools/%s", cluster, id), body: body})
}

// DeleteNodePool is refused for a pool with nodes, unless force is set.
func (c *Client) DeleteNodePool(ctx context.Context, cluster, id string, force bool) (Started, error) {
	path, query := pathf("/clusters/%s/nodepools/%s", cluster, id), map[string]string{"force": strconv.FormatBool(force)}
	return c.write(ctx, request{action: "DeleteClusterNodepool", method: http.MethodDelete, path: path, query: query})
}

// Task polls a task once. ACK may not list a new task at first, so one that is not found counts as running.
func (c *Client) Task(ctx context.Context, id string) (cloud.Progress, error) {
	task, err := c.read(ctx, "DescribeTaskInfo", pathf("/tasks/%s", id), nil)
	if apiErr, ok := errors.AsType[*cloud.Error](err); ok && apiErr.Status == http.StatusNotFound && apiErr.Code != "" && apiErr.Kind != cloud.Denied {
		return cloud.Progress{Detail: "not listed yet"}, nil
	}
	if err != nil {
		return cloud.Progress{}, err
	}
	switch state := strings.ToLower(jsondoc.Text(task["state"])); state {
	case "success", "succeeded":
		return cloud.Progress{Done: true}, nil
	case "fail", "failed", "error", "canceled", "cancelled":
		cause := jsondoc.AsObject(task["error"])
		message := strings.TrimSuffix("its state is "+state+": "+jsondoc.Text(cause["message"]), ": ")
		return cloud.Progress{Done: true, Failure: &cloud.Error{Kind: cloud.Invalid, Code: jsondoc.Text(cause["code"]), Message: message}}, nil
	case "running", "pending", "paused":
		return cloud.Progress{Detail: strings.TrimSuffix(state+", "+jsondoc.Text(task["current_stage"]), ", ")}, nil
	default:
		return cloud.Progress{}, fmt.Errorf("its state %q is unknown", state)
	}
}
