package emulator_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/kubetest"
)

const addonDeployments = "/apis/apps/v1/namespaces/kube-system/deployments/"

func withKube(t *testing.T, readyTime time.Duration) (ack, *kubetest.Cluster) {
	t.Helper()
	kube := kubetest.Require(t)
	server := emulator.New(emulator.Options{Kube: kube, AddonReadyTime: readyTime})
	listener := httptest.NewServer(server)
	t.Cleanup(listener.Close)
	t.Cleanup(server.Reset)
	return shopIn(&cloud{Server: server, t: t, url: listener.URL}), kube
}

// kubeClient is what a kubeconfig or a GKE cluster says about reaching Kubernetes.
type kubeClient struct {
	server, token string
	ca            []byte
	certificates  []tls.Certificate
}

func decodeBase64(t *testing.T, document doc.Object, path string) []byte {
	t.Helper()
	data, err := base64.StdEncoding.DecodeString(doc.String(document, path))
	require.NoError(t, err)
	return data
}

func loadKubeconfig(t *testing.T, text string) kubeClient {
	t.Helper()
	var config doc.Object
	require.NoError(t, yaml.Unmarshal([]byte(text), &config))
	cluster, user := doc.List[doc.Object](config, "clusters")[0], doc.List[doc.Object](config, "users")[0]
	pair, err := tls.X509KeyPair(decodeBase64(t, user, "user.client-certificate-data"), decodeBase64(t, user, "user.client-key-data"))
	require.NoError(t, err)
	return kubeClient{
		server: doc.String(cluster, "cluster.server"), ca: decodeBase64(t, cluster, "cluster.certificate-authority-data"),
		certificates: []tls.Certificate{pair},
	}
}

func (a ack) kubeconfig(query string) kubeClient {
	a.t.Helper()
	return loadKubeconfig(a.t, doc.String(a.do("DescribeClusterUserKubeconfig?"+query, ""), "config"))
}

func (k kubeClient) readCoreDNS(t *testing.T) int {
	t.Helper()
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(k.ca))
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, k.server+addonDeployments+"coredns", nil)
	require.NoError(t, err)
	if k.token != "" {
		request.Header.Set("Authorization", "Bearer "+k.token)
	}
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots, Certificates: k.certificates}}
	response, err := transport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestKubeconfigsCarryTheCallersRights(t *testing.T) {
	a, kube := withKube(t, 0)
	assert.Equal(t, http.StatusOK, loadKubeconfig(t, string(kube.AdminKubeconfig())).readCoreDNS(t))
	public, private := a.kubeconfig("TemporaryDurationMinutes=15"), a.kubeconfig("PrivateIpAddress=true")
	assert.Equal(t, []string{kube.URL, kube.PrivateURL}, []string{public.server, private.server})
	assert.Equal(t, http.StatusOK, public.readCoreDNS(t))
	assert.Equal(t, http.StatusOK, private.readCoreDNS(t))
	assert.WithinDuration(t, time.Now().Add(15*time.Minute), public.certificates[0].Leaf.NotAfter, time.Minute)

	dev := a.asUser("dev")
	own := dev
	own.id = doc.String(dev.do("CreateCluster", newACK+"name: own"), "cluster_id")
	assert.Equal(t, http.StatusOK, own.kubeconfig("").readCoreDNS(t))
	assert.Equal(t, http.StatusForbidden, dev.kubeconfig("").readCoreDNS(t))
	assert.Equal(t, a.AlibabaUID("dev"), dev.kubeconfig("").certificates[0].Leaf.Subject.CommonName)
}

func TestAddonsBecomeDeployments(t *testing.T) {
	a, kube := withKube(t, time.Hour)
	read := func() (int, doc.Object) { return kube.Do(http.MethodGet, addonDeployments+"logtail-ds", nil) }
	holds(t, a.task(a.do("InstallClusterAddons", "[{name: logtail-ds}]")), "state: success")
	_, deployment := read()
	holds(t, deployment, "status.unavailableReplicas: 1, status.readyReplicas: null")
	a.task(a.do("UnInstallClusterAddons", "[{name: logtail-ds}]"))
	status, _ := read()
	assert.Equal(t, http.StatusNotFound, status)

	a, _ = withKube(t, 50*time.Millisecond)
	a.task(a.do("InstallClusterAddons", "[{name: logtail-ds}]"))
	require.Eventually(t, func() bool {
		_, deployment = read()
		return doc.Int(deployment, "status.readyReplicas") == 1
	}, time.Minute, 20*time.Millisecond)
	holds(t, deployment, "status.availableReplicas: 1, status.unavailableReplicas: null")
	holds(t, doc.List[doc.Object](deployment, "status.conditions")[0], "type: Available, status: 'True'")
}

func TestLateReadinessSparesAReinstall(t *testing.T) {
	const readyTime = 500 * time.Millisecond
	fast, kube := withKube(t, readyTime)
	slow, _ := withKube(t, time.Hour)
	fast.task(fast.do("InstallClusterAddons", "[{name: poseidon}]"))
	slow.task(slow.do("InstallClusterAddons", "[{name: poseidon}]"))
	assert.Never(t, func() bool {
		_, deployment := kube.Do(http.MethodGet, addonDeployments+"poseidon", nil)
		return !doc.Has(deployment, "status.unavailableReplicas")
	}, 2*readyTime, 50*time.Millisecond)
}

func TestGKELeadsToKubernetes(t *testing.T) {
	a, _ := withKube(t, 0)
	c := a.as(emulator.AccessToken)
	c.ok("POST", clusters, demoBody(t, ""))
	cluster := c.get(demo)
	for token, want := range map[string]int{
		emulator.AccessToken: http.StatusOK, c.TokenFor("ci@example.com"): http.StatusOK, "unknown": http.StatusUnauthorized,
	} {
		client := kubeClient{server: "https://" + doc.String(cluster, "endpoint"), ca: decodeBase64(t, cluster, "masterAuth.clusterCaCertificate"), token: token}
		assert.Equal(t, want, client.readCoreDNS(t))
	}
}

func TestATokensHolderNeedNotBeAnAdministrator(t *testing.T) {
	const email = "viewer@example.com"
	a, kube := withKube(t, 0)
	c := a.as(emulator.AccessToken)
	read := func() int { return kubeClient{server: kube.URL, ca: kube.CA, token: c.TokenFor(email)}.readCoreDNS(t) }
	c.ok("POST", "/_emulator/kube-admin", "principal: "+email+", admin: false")
	assert.Equal(t, http.StatusForbidden, read())
	c.SetKubeAdmin(email, true)
	assert.Equal(t, http.StatusOK, read())

	c.SetKubeAdmin(email, false)
	const bindings = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings"
	kubernetes{kube, t}.send("POST", bindings,
		"metadata: {name: viewer}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: User, name: "+email+"}]")
	t.Cleanup(func() { kube.Do(http.MethodDelete, bindings+"/viewer", nil) })
	require.Eventually(t, func() bool { return read() == http.StatusOK }, time.Minute, 20*time.Millisecond)
	assert.Equal(t, http.StatusBadRequest, c.call("POST", "/_emulator/kube-admin", "principal: "+email).status)
}
