package kube

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

type object = map[string]any

// Client calls one Kubernetes API server with plain JSON.
type Client struct {
	// User is the common name of the client certificate, if there is one.
	User   string
	server string
	option string
	http   *http.Client
	kinds  map[[2]string]kind
}

// FromIssued connects with a kubeconfig that a cloud issued, which stays in memory.
// option is what the user should check when the server cannot be reached.
func FromIssued(kubeconfig []byte, env cloud.Env, option string) (*Client, error) {
	loaded, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return nil, errors.New("the kubeconfig that was issued cannot be read")
	}
	for _, user := range loaded.AuthInfos {
		// A server's reply must not run a command here, or read a file.
		user.Exec, user.AuthProvider, user.TokenFile, user.ClientKey, user.ClientCertificate = nil, nil, "", "", ""
	}
	config, err := clientcmd.NewDefaultClientConfig(*loaded, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig that was issued has no usable context; check %s", option)
	}
	return connect(config, env, option)
}

func connect(config *rest.Config, env cloud.Env, option string) (*Client, error) {
	for _, secret := range []string{config.BearerToken, config.Password, string(config.KeyData)} {
		env.Conceal(secret)
	}
	server, err := cloud.ParseEndpoint(config.Host)
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig's server: %w", err)
	}
	config.UserAgent = "cloudkube.clusters"
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, errors.New("the kubeconfig's certificates or credentials cannot be used")
	}
	c := &Client{
		server: strings.TrimRight(server.String(), "/"), option: option, kinds: map[[2]string]kind{},
		http: cloud.NewClient(cloud.Guard(transport), env.RequestTimeout),
	}
	if block, _ := pem.Decode(config.CertData); block != nil {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			c.User = certificate.Subject.CommonName
		}
	}
	return c, nil
}

// Get returns nil for an object that does not exist.
func (c *Client) Get(ctx context.Context, path string) (map[string]any, error) {
	found, err := c.Send(ctx, http.MethodGet, path, nil)
	if cloud.KindOf(err) == cloud.NotFound {
		return nil, nil
	}
	return found, err
}

// Send makes one request. Its errors are classified.
func (c *Client) Send(ctx context.Context, method, path string, body map[string]any) (map[string]any, error) {
	var payload []byte
	if body != nil {
		payload, _ = json.Marshal(body) // it holds only what JSON can
	}
	request, err := http.NewRequestWithContext(ctx, method, c.server+path, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	reply, err := c.http.Do(request)
	if err != nil {
		return nil, cloud.FromNetwork(err, c.option)
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil {
		return nil, cloud.FromNetwork(err, c.option)
	}
	document, isJSON := jsondoc.ParseOrNil(data).(object)
	switch {
	case reply.StatusCode/100 != 2:
		return nil, c.classify(reply, document, data)
	case !isJSON:
		return nil, &cloud.Error{Kind: cloud.Transient, Message: "the API server's reply is not a JSON object"}
	}
	return document, nil
}

func (c *Client) classify(reply *http.Response, status object, data []byte) error {
	out := &cloud.Error{Kind: cloud.KindOfStatus(reply.StatusCode), Status: reply.StatusCode, RetryAfter: cloud.RetryAfter(reply.Header)}
	// The API server answers in plain text for a group that it does not serve.
	if reply.StatusCode == http.StatusNotFound && reply.Header.Get("Audit-Id") != "" && bytes.HasPrefix(data, []byte("404 page not found")) {
		out.Kind, out.Message = cloud.NotFound, "the API server does not serve this group"
		return out
	}
	if status["kind"] != "Status" {
		return cloud.FromNonAPIReply(out, c.option)
	}
	out.Code, _ = status["reason"].(string)
	out.Message, _ = status["message"].(string)
	if kind, known := map[string]cloud.Kind{"NotFound": cloud.NotFound, "AlreadyExists": cloud.Exists, "Conflict": cloud.Stale}[out.Code]; known {
		out.Kind = kind
	}
	return out
}
