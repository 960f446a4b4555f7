package alibaba

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Action is one call of ACK's API. Each %s in its path stands for an id or a name.
type Action struct{ name, method, path string }

// Every action that the collection uses. No creation has an idempotency token, so sending one twice is not safe.
var (
	describeClusters   = Action{"DescribeClustersV1", http.MethodGet, "/api/v1/clusters"}
	describeRegional   = Action{"DescribeClustersForRegion", http.MethodGet, "/regions/%s/clusters"}
	describeKubeconfig = Action{"DescribeClusterUserKubeconfig", http.MethodGet, "/k8s/%s/user_config"}
	describeTask       = Action{"DescribeTaskInfo", http.MethodGet, "/tasks/%s"}
	describeTasks      = Action{"DescribeClusterTasks", http.MethodGet, "/clusters/%s/tasks"}
	describeNodes      = Action{"DescribeClusterNodes", http.MethodGet, "/clusters/%s/nodes"}

	runCheck = Action{"RunClusterCheck", http.MethodPost, "/clusters/%s/checks"}
	getCheck = Action{"GetClusterCheck", http.MethodGet, "/clusters/%s/checks/%s"}

	PauseTask  = Action{"PauseTask", http.MethodPost, "/tasks/%s/pause"}
	ResumeTask = Action{"ResumeTask", http.MethodPost, "/tasks/%s/resume"}
	CancelTask = Action{"CancelTask", http.MethodPost, "/tasks/%s/cancel"}

	GetAuditLog           = Action{"GetClusterAuditProject", http.MethodGet, "/clusters/%s/audit"}
	UpdateAuditLog        = Action{"UpdateClusterAuditLogConfig", http.MethodPut, "/clusters/%s/audit_log"}
	GetControlPlaneLog    = Action{"CheckControlPlaneLogEnable", http.MethodGet, "/clusters/%s/controlplanelog"}
	UpdateControlPlaneLog = Action{"UpdateControlPlaneLog", http.MethodPut, "/clusters/%s/controlplanelog"}
	UpdateEncryption      = Action{"UpdateKMSEncryption", http.MethodPut, "/clusters/%s/kms"}

	DescribeCluster   = Action{"DescribeClusterDetail", http.MethodGet, "/clusters/%s"}
	DescribeResources = Action{"DescribeClusterResources", http.MethodGet, "/clusters/%s/resources"}
	DescribeVersions  = Action{"DescribeKubernetesVersionMetadata", http.MethodGet, "/api/v1/metadata/versions"}
	CreateCluster     = Action{"CreateCluster", http.MethodPost, "/clusters"}
	ModifyCluster     = Action{"ModifyCluster", http.MethodPut, "/api/v2/clusters/%s"}
	MigrateCluster    = Action{"MigrateCluster", http.MethodPost, "/clusters/%s/migrate"}
	UpgradeCluster    = Action{"UpgradeCluster", http.MethodPost, "/api/v2/clusters/%s/upgrade"}
	DeleteCluster     = Action{"DeleteCluster", http.MethodDelete, "/clusters/%s"}
	TagResources      = Action{"TagResources", http.MethodPut, "/tags"}
	UntagResources    = Action{"UntagResources", http.MethodDelete, "/tags"}

	ListNodePools    = Action{"DescribeClusterNodePools", http.MethodGet, "/clusters/%s/nodepools"}
	DescribeNodePool = Action{"DescribeClusterNodePoolDetail", http.MethodGet, "/clusters/%s/nodepools/%s"}
	CreateNodePool   = Action{"CreateClusterNodePool", http.MethodPost, "/clusters/%s/nodepools"}
	ModifyNodePool   = Action{"ModifyClusterNodePool", http.MethodPut, "/clusters/%s/nodepools/%s"}
	UpgradeNodePool  = Action{"UpgradeClusterNodepool", http.MethodPost, "/clusters/%s/nodepools/%s/upgrade"}
	ModifyNodeConfig = Action{"ModifyNodePoolNodeConfig", http.MethodPut, "/clusters/%s/nodepools/%s/node_config"}
	DeleteNodePool   = Action{"DeleteClusterNodepool", http.MethodDelete, "/clusters/%s/nodepools/%s"}

	ListAddons         = Action{"ListAddons", http.MethodGet, "/addons"}
	DescribeAddon      = Action{"DescribeAddon", http.MethodGet, "/addons/%s"}
	ListAddonInstances = Action{"ListClusterAddonInstances", http.MethodGet, "/clusters/%s/addon_instances"}
	GetAddonInstance   = Action{"GetClusterAddonInstance", http.MethodGet, "/clusters/%s/addon_instances/%s"}
	DescribeRollouts   = Action{"DescribeClusterAddonsUpgradeStatus", http.MethodGet, "/clusters/%s/components/upgradestatus"}
	InstallAddons      = Action{"InstallClusterAddons", http.MethodPost, "/clusters/%s/components/install"}
	UpgradeAddons      = Action{"UpgradeClusterAddons", http.MethodPost, "/clusters/%s/components/upgrade"}
	ModifyAddon        = Action{"ModifyClusterAddon", http.MethodPost, "/clusters/%s/components/%s/config"}
	UninstallAddons    = Action{"UnInstallClusterAddons", http.MethodPost, "/clusters/%s/components/uninstall"}
)

// Request is an Action with its arguments.
type Request struct {
	Action
	query map[string]string
	body  any
}

// Request fills in the action's path. parameters is the body of a POST or a PUT, and otherwise the query:
// an object whose empty values are left out, and whose lists are sent as JSON.
func (a Action) Request(parameters any, ids ...string) Request {
	r := Request{Action: a, query: map[string]string{}}
	for _, id := range ids {
		r.path = strings.Replace(r.path, "%s", cloud.Path(id), 1)
	}
	if a.method == http.MethodPost || a.method == http.MethodPut {
		r.body = parameters
		return r
	}
	for name, value := range jsondoc.AsObject(parameters) {
		if text, isText := value.(string); text != "" {
			r.query[name] = text
		} else if encoded := jsondoc.Format(value); !isText && encoded != "null" && encoded != "[]" {
			r.query[name] = encoded
		}
	}
	return r
}

// WithToken returns the request with an idempotency token in its body. Only ModifyCluster takes one.
func (r Request) WithToken(token string) Request {
	r.body = lo.Assign(jsondoc.AsObject(r.body), jsondoc.Object{"client_token": token})
	return r
}

// unusable is the error for a reply that says nothing, which must never be read as absence.
func (r Request) unusable(what string) error {
	return &cloud.Error{Kind: cloud.Transient, Message: "the reply to " + r.name + " holds no " + what}
}

// Get reads one object.
func (c *Client) Get(ctx context.Context, r Request) (jsondoc.Object, error) {
	reply, err := c.call(ctx, r)
	if err == nil && len(jsondoc.AsObject(reply)) == 0 {
		err = r.unusable("data")
	}
	return jsondoc.AsObject(reply), err
}

// List returns the list under the reply's key, or the reply itself if that is a list.
func (c *Client) List(ctx context.Context, r Request, key string) ([]jsondoc.Object, error) {
	reply, err := c.call(ctx, r)
	if err != nil {
		return nil, err
	}
	if document := jsondoc.AsObject(reply); lo.HasKey(document, key) {
		if reply = document[key]; reply == nil {
			return nil, nil
		}
	}
	if _, isList := reply.([]any); !isList {
		return nil, r.unusable("list")
	}
	return jsondoc.Objects(reply), nil
}

// Kubeconfig issues a temporary credential, and returns it with its expiry.
func (c *Client) Kubeconfig(ctx context.Context, id string, private bool, lifetime time.Duration) ([]byte, time.Time, error) {
	reply, err := c.Get(ctx, describeKubeconfig.Request(jsondoc.Object{"PrivateIpAddress": private, "TemporaryDurationMinutes": int(lifetime.Minutes())}, id))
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
