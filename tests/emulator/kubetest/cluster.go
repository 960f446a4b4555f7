// Package kubetest runs a real kube-apiserver and etcd on loopback, with RBAC
// on. Objects stay as they are written, unless StartControllers adds the real
// controllers and a stand-in for the kubelets.
package kubetest

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// AdminGroup is bound to the cluster-admin role.
const AdminGroup = "emulator:admins"

const (
	apiServer      = "kube-apiserver"
	startTimeout   = 2 * time.Minute
	requestTimeout = 30 * time.Second
)

// Cluster is a running API server. It is safe for concurrent use.
type Cluster struct {
	*Authority
	// URL is the server's address by IP, and PrivateURL the same server as localhost.
	URL, PrivateURL string

	dir       string
	admin     Credential
	client    *http.Client
	tokens    *tokenWebhook
	processes []*process
	// stopKubelet is nil without controllers.
	stopKubelet func()
}

// Start runs etcd and kube-apiserver from PATH, with their files and logs in
// dir, and waits until they are ready. The context limits only that wait.
func Start(ctx context.Context, dir string) (*Cluster, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	c := &Cluster{Authority: NewAuthority(), dir: dir, tokens: newTokenWebhook()}
	c.admin = c.Issue("admin", []string{"system:masters"}, time.Now().AddDate(1, 0, 0))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(c.CA)
	c.client = &http.Client{Timeout: requestTimeout, Transport: &http.Transport{TLSClientConfig: &tls.Config{
		RootCAs: roots, Certificates: []tls.Certificate{must(tls.X509KeyPair(c.admin.Certificate, c.admin.Key))},
	}}}
	err := c.launch(ctx)
	if err == nil {
		err = c.awaitPaths(ctx, apiServer, "/readyz", "/api/v1/namespaces/kube-system", "/api/v1/namespaces/default")
	}
	if err == nil {
		err = c.bindAdmins()
	}
	if err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) launch(ctx context.Context) error {
	server := c.issueServer()
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	for name, data := range map[string][]byte{
		"ca.crt": c.CA, "server.crt": server.Certificate, "server.key": server.Key, "webhook.json": c.tokens.config(),
	} {
		if err := os.WriteFile(filepath.Join(c.dir, name), data, 0o600); err != nil {
			return err
		}
	}
	ports, err := freePorts(ctx, 3)
	if err != nil {
		return err
	}
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	c.URL, c.PrivateURL = "https://127.0.0.1:"+ports[2], "https://localhost:"+ports[2]
	for _, command := range [][]string{{
		"etcd", "--data-dir=etcd", "--unsafe-no-fsync",
		"--listen-client-urls=" + etcd, "--advertise-client-urls=" + etcd,
		"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=default=" + peer,
	}, {
		apiServer, "--etcd-servers=" + etcd, "--bind-address=127.0.0.1", "--secure-port=" + ports[2],
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--tls-cert-file=server.crt", "--tls-private-key-file=server.key", "--client-ca-file=ca.crt",
		"--service-account-key-file=server.key", "--service-account-signing-key-file=server.key",
		"--service-account-issuer=" + c.URL, "--authorization-mode=RBAC",
		"--authentication-token-webhook-config-file=webhook.json", "--authentication-token-webhook-version=v1",
		"--authentication-token-webhook-cache-ttl=0s",
	}} {
		if err := c.run(command); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) run(command []string) error {
	p, err := spawn(c.dir, command[0], command[1:])
	if err == nil {
		c.processes = append(c.processes, p)
	}
	return err
}

func freePorts(ctx context.Context, count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // Held to the end, so that the ports differ.
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

// awaitPaths waits until each path can be read.
func (c *Cluster) awaitPaths(ctx context.Context, program string, paths ...string) error {
	return c.await(ctx, program, func() bool {
		return !slices.ContainsFunc(paths, func(path string) bool {
			status, _, _ := c.send(ctx, http.MethodGet, path, nil)
			return status != http.StatusOK
		})
	})
}

// await waits for a sign that the program works, and gives up when any program exits.
func (c *Cluster) await(ctx context.Context, program string, works func() bool) error {
	for !works() {
		for _, p := range c.processes {
			if p.exited() {
				return fmt.Errorf("%s exited:\n%s", p.name, p.logTail())
			}
			if p.name == program && ctx.Err() != nil {
				return fmt.Errorf("wait for %s: %w\n%s", program, ctx.Err(), p.logTail())
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	return nil
}

func (c *Cluster) bindAdmins() error {
	const rbac = "rbac.authorization.k8s.io"
	status, reply := c.Do(http.MethodPut, "/apis/"+rbac+"/v1/clusterrolebindings/"+AdminGroup, map[string]any{
		"metadata": map[string]any{"name": AdminGroup},
		"roleRef":  map[string]any{"apiGroup": rbac, "kind": "ClusterRole", "name": "cluster-admin"},
		"subjects": []any{map[string]any{"apiGroup": rbac, "kind": "Group", "name": AdminGroup}},
	})
	if status != http.StatusOK && status != http.StatusCreated {
		return fmt.Errorf("bind %s: status %d: %v", AdminGroup, status, reply["message"])
	}
	return nil
}

// Stop ends the programs. It leaves their folder.
func (c *Cluster) Stop() {
	if c.HasControllers() {
		c.stopKubelet()
	}
	for _, p := range c.processes {
		p.kill()
	}
	c.client.CloseIdleConnections()
	c.tokens.server.Close()
}

// AdminKubeconfig returns a kubeconfig with every right.
func (c *Cluster) AdminKubeconfig() []byte { return c.Kubeconfig(c.URL, "admin", "admin", c.admin) }

// Do sends body, unless nil, as JSON with every right; a PATCH is a merge patch.
// When there is no reply, the status is 0 and "message" says why.
func (c *Cluster) Do(method, path string, body any) (int, map[string]any) {
	status, data, err := c.send(context.Background(), method, path, body)
	if err != nil {
		return 0, map[string]any{"message": err.Error()}
	}
	var reply map[string]any
	if json.Unmarshal(data, &reply) != nil {
		reply = map[string]any{"message": string(data)}
	}
	return status, reply
}

func (c *Cluster) send(ctx context.Context, method, path string, body any) (int, []byte, error) {
	var (
		data      []byte
		encodeErr error
	)
	if body != nil {
		data, encodeErr = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(data))
	if err := errors.Join(encodeErr, err); err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := c.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	return response.StatusCode, data, err
}
