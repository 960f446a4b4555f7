package alibaba

import (
	"context"
	"encoding/json"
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

type object = map[string]any

// route fills each %s of a path with an escaped name.
func route(pattern string, names ...string) string {
	escaped := make([]any, len(names))
	for i, name := range names {
		escaped[i] = cloud.Path(name)
	}
	return fmt.Sprintf(pattern, escaped...)
}

func jsonText(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func (c *Client) read(ctx context.Context, action, path string, query map[string]string) (object, error) {
	reply, err := c.call(ctx, request{action: action, method: http.MethodGet, path: path, query: query})
	document, isObject := reply.(object)
	if err == nil && !isObject {
		err = &cloud.Error{Kind: cloud.Transient, Message: "the reply to " + action + " is not a JSON object"}
	}
	return document, err
}

// readList returns the objects in the reply's member key, or in the reply itself for "".
func (c *Client) readList(ctx context.Context, action, path string, query map[string]string, key string) ([]object, error) {
	reply, err := c.call(ctx, request{action: action, method: http.MethodGet, path: path, query: query})
	if document, isObject := reply.(object); isObject {
		reply = document[key]
	}
	return jsondoc.Objects(reply), err
}

// Started is the reply to a write. TaskID is empty for a write that is done at once.
type Started struct{ TaskID, ClusterID, NodePoolID string }

func (c *Client) write(ctx context.Context, r request) (Started, error) {
	reply, err := c.call(ctx, r)
	document, _ := reply.(object)
	return Started{TaskID: text(document["task_id"]), ClusterID: text(document["cluster_id"]), NodePoolID: text(document["nodepool_id"])}, err
}

func text(value any) string {
	typed, _ := value.(string)
	return typed
}

// Clusters lists the region's clusters from all pages. ACK matches name loosely, so callers filter again.
func (c *Client) Clusters(ctx context.Context, name string) ([]map[string]any, error) {
	const pageSize = 50
	var all []object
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
		entries, known := jsondoc.Objects(reply["clusters"]), len(all)
		for _, cluster := range entries {
			if id := text(cluster["cluster_id"]); !seen[id] {
				seen[id], all = true, append(all, cluster)
			}
		}
		info, _ := reply["page_info"].(object)
		total, err := strconv.Atoi(fmt.Sprint(info["total_count"]))
		if len(entries) == 0 || err == nil && len(all) >= total {
			return all, nil
		}
		if len(all) == known {
			return nil, &cloud.Error{Kind: cloud.Transient, Message: "the list of clusters repeats a page"}
		}
	}
	return nil, cloud.ErrEndlessList
}

// Cluster reads one cluster.
func (c *Client) Cluster(ctx context.Context, id string) (map[string]any, error) {
	return c.read(ctx, "DescribeClusterDetail", route("/clusters/%s", id), nil)
}

// ClusterResources lists the cloud resources that belong to a cluster.
func (c *Client) ClusterResources(ctx context.Context, id string) ([]map[string]any, error) {
	return c.readList(ctx, "DescribeClusterResources", route("/clusters/%s/resources", id), map[string]string{"with_addon_resources": "true"}, "")
}

// Versions lists Kubernetes versions: all of them, or version with what it can be upgraded to.
func (c *Client) Versions(ctx context.Context, clusterType, profile, version string) ([]map[string]any, error) {
	query := map[string]string{"Region": c.Region, "ClusterType": clusterType}
	if profile != "" {
		query["Profile"] = profile
	}
	if version != "" {
		query["KubernetesVersion"], query["QueryUpgradableVersion"] = version, "true"
	}
	return c.readList(ctx, "DescribeKubernetesVersionMetadata", "/api/v1/metadata/versions", query, "")
}

// CreateCluster has no idempotency token.
func (c *Client) CreateCluster(ctx context.Context, body map[string]any) (Started, error) {
	return c.write(ctx, request{action: "CreateCluster", method: http.MethodPost, path: "/clusters", body: body})
}

// ModifyCluster changes the fields that body holds.
func (c *Client) ModifyCluster(ctx context.Context, id string, body map[string]any) (Started, error) {
	return c.write(ctx, request{action: "ModifyCluster", method: http.MethodPut, path: route("/api/v2/clusters/%s", id), body: body})
}

// MigrateCluster turns a Basic cluster into a Pro one.
func (c *Client) MigrateCluster(ctx context.Context, id string) (Started, error) {
	return c.write(ctx, request{action: "MigrateCluster", method: http.MethodPost, path: route("/clusters/%s/migrate", id), body: object{}})
}

// UpgradeCluster moves to a version that Versions names as upgradable.
func (c *Client) UpgradeCluster(ctx context.Context, id, version string, masterOnly bool) (Started, error) {
	body := object{"next_version": version, "master_only": masterOnly}
	return c.write(ctx, request{action: "UpgradeCluster", method: http.MethodPost, path: route("/api/v2/clusters/%s/upgrade", id), body: body})
}

// DeleteCluster takes its choices in the query, each as JSON.
func (c *Client) DeleteCluster(ctx context.Context, id string, choices map[string]any) (Started, error) {
	query := map[string]string{}
	for name, value := range choices {
		query[name] = jsonText(value)
	}
	return c.write(ctx, request{action: "DeleteCluster", method: http.MethodDelete, path: route("/clusters/%s", id), query: query})
}

// Tag adds or changes tags, each a key and a value, and leaves the others.
func (c *Client) Tag(ctx context.Context, id string, tags []any) (Started, error) {
	body := object{"region_id": c.Region, "resource_type": "CLUSTER", "resource_ids": []string{id}, "tags": tags}
	return c.write(ctx, request{action: "TagResources", method: http.MethodPut, path: "/tags", body: body})
}

// Untag removes tags.
func (c *Client) Untag(ctx context.Context, id string, keys []string) (Started, error) {
	query := map[string]string{"region_id": c.Region, "resource_type": "CLUSTER", "resource_ids": jsonText([]string{id}), "tag_keys": jsonText(keys)}
	return c.write(ctx, request{action: "UntagResources", method: http.MethodDelete, path: "/tags", query: query})
}

// Kubeconfig issues a temporary credential, and returns it with its expiry.
func (c *Client) Kubeconfig(ctx context.Context, id string, private bool, lifetime time.Duration) ([]byte, time.Time, error) {
	reply, err := c.read(ctx, "DescribeClusterUserKubeconfig", route("/k8s/%s/user_config", id), map[string]string{
		"PrivateIpAddress": strconv.FormatBool(private), "TemporaryDurationMinutes": strconv.Itoa(int(lifetime.Minutes())),
	})
	if err != nil {
		return nil, time.Time{}, err
	}
	expiry, err := time.Parse(time.RFC3339, text(reply["expiration"]))
	if err != nil || text(reply["config"]) == "" {
		return nil, time.Time{}, errors.New("the reply holds no kubeconfig with an expiry")
	}
	return []byte(text(reply["config"])), expiry, nil
}

// Catalogue lists the add-ons that a cluster can have.
func (c *Client) Catalogue(ctx context.Context, cluster string) ([]map[string]any, error) {
	return c.readList(ctx, "ListAddons", "/addons", map[string]string{"cluster_id": cluster}, "addons")
}

// CatalogueEntry describes one version of an add-on, or the latest for "".
func (c *Client) CatalogueEntry(ctx context.Context, cluster, name, version string) (map[string]any, error) {
	query := map[string]string{"cluster_id": cluster}
	if version != "" {
		query["version"] = version
	}
	return c.read(ctx, "DescribeAddon", route("/addons/%s", name), query)
}

// Addons lists a cluster's installed add-ons, without their configs.
func (c *Client) Addons(ctx context.Context, cluster string) ([]map[string]any, error) {
	return c.readList(ctx, "ListClusterAddonInstances", route("/clusters/%s/addon_instances", cluster), nil, "addons")
}

// Addon reads one installed add-on.
func (c *Client) Addon(ctx context.Context, cluster, name string) (map[string]any, error) {
	return c.read(ctx, "GetClusterAddonInstance", route("/clusters/%s/addon_instances/%s", cluster, name), nil)
}

// components sends a batch of one, as ACK's order and atomicity within a batch are unknown.
func (c *Client) components(ctx context.Context, action, cluster, verb string, entry object) (Started, error) {
	return c.write(ctx, request{action: action, method: http.MethodPost, path: route("/clusters/%s/components/"+verb, cluster), body: []any{entry}})
}

func withConfig(body, config object) object {
	if len(config) > 0 {
		body["config"] = jsonText(config)
	}
	return body
}

// InstallAddon installs one add-on.
func (c *Client) InstallAddon(ctx context.Context, cluster, name, version string, config map[string]any) (Started, error) {
	return c.components(ctx, "InstallClusterAddons", cluster, "install", withConfig(object{"name": name, "version": version}, config))
}

// UpgradeAddon upgrades one add-on, and merges config into its own.
func (c *Client) UpgradeAddon(ctx context.Context, cluster, name, version string, config map[string]any) (Started, error) {
	entry := object{"component_name": name, "next_version": version, "policy": "overwrite"}
	return c.components(ctx, "UpgradeClusterAddons", cluster, "upgrade", withConfig(entry, config))
}

// ConfigureAddon merges config into an add-on's own. It starts no task.
func (c *Client) ConfigureAddon(ctx context.Context, cluster, name string, config map[string]any) (Started, error) {
	path := route("/clusters/%s/components/%s/config", cluster, name)
	return c.write(ctx, request{action: "ModifyClusterAddon", method: http.MethodPost, path: path, body: withConfig(object{}, config)})
}

// UninstallAddon removes one add-on. cleanUp can be nil.
func (c *Client) UninstallAddon(ctx context.Context, cluster, name string, cleanUp *bool) (Started, error) {
	entry := object{"name": name}
	if cleanUp != nil {
		entry["cleanup_cloud_resources"] = *cleanUp
	}
	return c.components(ctx, "UnInstallClusterAddons", cluster, "uninstall", entry)
}

// NodePools lists a cluster's pools, which ACK does not page.
func (c *Client) NodePools(ctx context.Context, cluster string) ([]map[string]any, error) {
	return c.readList(ctx, "DescribeClusterNodePools", route("/clusters/%s/nodepools", cluster), nil, "nodepools")
}

// NodePool reads one pool.
func (c *Client) NodePool(ctx context.Context, cluster, id string) (map[string]any, error) {
	return c.read(ctx, "DescribeClusterNodePoolDetail", route("/clusters/%s/nodepools/%s", cluster, id), nil)
}

// CreateNodePool has no idempotency token.
func (c *Client) CreateNodePool(ctx context.Context, cluster string, body map[string]any) (Started, error) {
	return c.write(ctx, request{action: "CreateClusterNodePool", method: http.MethodPost, path: route("/clusters/%s/nodepools", cluster), body: body})
}

// ModifyNodePool changes the fields that body holds.
func (c *Client) ModifyNodePool(ctx context.Context, cluster, id string, body map[string]any) (Started, error) {
	return c.write(ctx, request{action: "ModifyClusterNodePool", method: http.MethodPut, path: route("/clusters/%s/nodepools/%s", cluster, id), body: body})
}

// DeleteNodePool is refused for a pool with nodes, unless force is set.
func (c *Client) DeleteNodePool(ctx context.Context, cluster, id string, force bool) (Started, error) {
	path, query := route("/clusters/%s/nodepools/%s", cluster, id), map[string]string{"force": strconv.FormatBool(force)}
	return c.write(ctx, request{action: "DeleteClusterNodepool", method: http.MethodDelete, path: path, query: query})
}

// Task polls once. A task that is not found yet counts as running, because it can lag behind its write.
func (c *Client) Task(ctx context.Context, id string) (cloud.Progress, error) {
	task, err := c.read(ctx, "DescribeTaskInfo", route("/tasks/%s", id), nil)
	if refusal, ok := errors.AsType[*cloud.Error](err); ok && refusal.Status == http.StatusNotFound && refusal.Code != "" && refusal.Kind != cloud.Denied {
		return cloud.Progress{Detail: "not listed yet"}, nil
	}
	if err != nil {
		return cloud.Progress{}, err
	}
	switch state := strings.ToLower(text(task["state"])); state {
	case "success", "succeeded":
		return cloud.Progress{Done: true}, nil
	case "fail", "failed", "error", "canceled", "cancelled":
		cause, _ := task["error"].(object)
		message := strings.TrimSuffix("its state is "+state+": "+text(cause["message"]), ": ")
		return cloud.Progress{Done: true, Failure: &cloud.Error{Kind: cloud.Invalid, Code: text(cause["code"]), Message: message}}, nil
	case "running", "pending", "paused":
		return cloud.Progress{Detail: strings.TrimSuffix(state+", "+text(task["current_stage"]), ", ")}, nil
	default:
		return cloud.Progress{}, fmt.Errorf("its state %q is unknown", state)
	}
}
