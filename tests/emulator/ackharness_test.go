package emulator_test

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/kubetest"
)

func TestMain(m *testing.M) {
	code := m.Run()
	kubetest.StopShared()
	os.Exit(code)
}

// ackRoutes lets tests name a call by its action. {c} is the cluster, {x} an add-on, pool or task.
var ackRoutes = map[string]string{
	"CreateCluster":                      "POST /clusters",
	"DescribeClustersV1":                 "GET /api/v1/clusters",
	"DescribeClustersForRegion":          "GET /regions/{x}/clusters",
	"DescribeClusterDetail":              "GET /clusters/{c}",
	"ModifyCluster":                      "PUT /api/v2/clusters/{c}",
	"UpgradeCluster":                     "POST /api/v2/clusters/{c}/upgrade",
	"DeleteCluster":                      "DELETE /clusters/{c}",
	"DescribeClusterUserKubeconfig":      "GET /k8s/{c}/user_config",
	"DescribeKubernetesVersionMetadata":  "GET /api/v1/metadata/versions",
	"TagResources":                       "PUT /tags",
	"UntagResources":                     "DELETE /tags",
	"ModifyClusterTags":                  "POST /clusters/{c}/tags",
	"DescribeTaskInfo":                   "GET /tasks/{x}",
	"DescribeClusterTasks":               "GET /clusters/{c}/tasks",
	"ListAddons":                         "GET /addons",
	"DescribeAddon":                      "GET /addons/{x}",
	"ListClusterAddonInstances":          "GET /clusters/{c}/addon_instances",
	"GetClusterAddonInstance":            "GET /clusters/{c}/addon_instances/{x}",
	"ListClusterAddonInstanceResources":  "GET /clusters/{c}/addon_instances/{x}/resources",
	"InstallClusterAddons":               "POST /clusters/{c}/components/install",
	"UpgradeClusterAddons":               "POST /clusters/{c}/components/upgrade",
	"UnInstallClusterAddons":             "POST /clusters/{c}/components/uninstall",
	"ModifyClusterAddon":                 "POST /clusters/{c}/components/{x}/config",
	"CreateClusterNodePool":              "POST /clusters/{c}/nodepools",
	"DescribeClusterNodePools":           "GET /clusters/{c}/nodepools",
	"DescribeClusterNodePoolDetail":      "GET /clusters/{c}/nodepools/{x}",
	"ModifyClusterNodePool":              "PUT /clusters/{c}/nodepools/{x}",
	"UpgradeClusterNodepool":             "POST /clusters/{c}/nodepools/{x}/upgrade",
	"DeleteClusterNodepool":              "DELETE /clusters/{c}/nodepools/{x}",
	"MigrateCluster":                     "POST /clusters/{c}/migrate",
	"ScaleClusterNodePool":               "POST /clusters/{c}/nodepools/{x}",
	"DescribeClusterNodes":               "GET /clusters/{c}/nodes",
	"RemoveNodePoolNodes":                "DELETE /clusters/{c}/nodepools/{x}/nodes",
	"RunClusterCheck":                    "POST /clusters/{c}/checks",
	"GetClusterCheck":                    "GET /clusters/{c}/checks/{x}",
	"ListClusterChecks":                  "GET /clusters/{c}/checks",
	"ModifyNodePoolNodeConfig":           "PUT /clusters/{c}/nodepools/{x}/node_config",
	"AttachInstancesToNodePool":          "POST /clusters/{c}/nodepools/{x}/attach",
	"DeleteClusterNodes":                 "POST /clusters/{c}/nodes",
	"DescribeUserPermission":             "GET /permissions/users/{x}",
	"GrantPermissions":                   "POST /permissions/users/{x}",
	"UpdateUserPermissions":              "POST /permissions/users/{x}/update",
	"PauseTask":                          "POST /tasks/{x}/pause",
	"ResumeTask":                         "POST /tasks/{x}/resume",
	"CancelTask":                         "POST /tasks/{x}/cancel",
	"GetClusterAuditProject":             "GET /clusters/{c}/audit",
	"CheckControlPlaneLogEnable":         "GET /clusters/{c}/controlplanelog",
	"UpdateControlPlaneLog":              "PUT /clusters/{c}/controlplanelog",
	"UpdateKMSEncryption":                "PUT /clusters/{c}/kms",
	"DescribeClusterAddonsUpgradeStatus": "GET /clusters/{c}/components/upgradestatus",
}

// ack signs calls about one cluster.
type ack struct {
	*cloud
	id, keyID, secret, securityToken string
	// host, if set, is sent as the Host header.
	host string
}

// withShop returns a cloud with the ACK cluster "shop".
func withShop(t *testing.T, taskTime time.Duration) ack {
	t.Helper()
	return shopIn(newCloud(t, taskTime))
}

func shopIn(c *cloud) ack {
	return ack{cloud: c.as(""), id: c.AddACKCluster("shop"), keyID: emulator.AlibabaKeyID, secret: emulator.AlibabaKeySecret}
}

func (a ack) withKey(keyID, secret, token string) ack {
	a.keyID, a.secret, a.securityToken = keyID, secret, token
	return a
}

func (a ack) asUser(name string) ack {
	keyID, secret := a.AlibabaUser(name)
	return a.withKey(keyID, secret, "")
}

// try sends "Action[ x][?query]" with a body in the form that parse reads, or a list of such.
func (a ack) try(call, body string) reply {
	a.t.Helper()
	call, query, _ := strings.Cut(call, "?")
	action, x, _ := strings.Cut(call, " ")
	require.Contains(a.t, ackRoutes, action)
	fill := strings.NewReplacer("{c}", a.id, "{x}", x).Replace
	method, path, _ := strings.Cut(fill(ackRoutes[action]+"?"+query), " ")
	if body = fill(body); strings.HasPrefix(body, "[") {
		body = doc.Text(parse(a.t, "list: "+body)["list"])
	} else if body != "" {
		body = doc.Text(parse(a.t, body))
	}
	return a.signed(action, method, path, body)
}

func (a ack) signed(action, method, path, body string) reply {
	a.t.Helper()
	r := a.request(method, path, body)
	r.Host = cmp.Or(a.host, r.Host)
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	headers := map[string]string{
		"host": r.Host, "content-type": "application/json", "x-acs-action": action, "x-acs-version": "2015-12-15",
		"x-acs-date": time.Now().UTC().Format(time.RFC3339), "x-acs-signature-nonce": rand.Text(),
		"x-acs-content-sha256": hash(body), "x-acs-security-token": a.securityToken,
	}
	names := slices.Sorted(maps.Keys(headers))
	lines := []string{method, r.URL.Path, r.URL.Query().Encode()}
	for _, name := range names {
		r.Header.Set(name, headers[name])
		lines = append(lines, name+":"+headers[name])
	}
	mac := hmac.New(sha256.New, []byte(a.secret))
	mac.Write([]byte("ACS3-HMAC-SHA256\n" + hash(strings.Join(append(lines, "", strings.Join(names, ";"), hash(body)), "\n"))))
	r.Header.Set("Authorization", fmt.Sprintf("ACS3-HMAC-SHA256 Credential=%s,SignedHeaders=%s,Signature=%x", a.keyID, strings.Join(names, ";"), mac.Sum(nil)))
	response, err := send(r)
	require.NoError(a.t, err)
	return response
}

func (a ack) do(call, body string) doc.Object {
	a.t.Helper()
	r := a.try(call, body)
	accepted(a.t, r)
	return r.body
}

func (a ack) refuses(code, call, body string) {
	a.t.Helper()
	r := a.try(call, body)
	assert.Equal(a.t, code, cmp.Or(doc.String(r.body, "code"), doc.String(r.body, "Code")), "%s %s: %s", call, body, r.text)
	assert.GreaterOrEqual(a.t, r.status, http.StatusBadRequest)
}

func (a ack) task(started doc.Object) doc.Object {
	a.t.Helper()
	return a.do("DescribeTaskInfo "+doc.String(started, "task_id"), "")
}
