package kube

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
)

// FromUser connects with the user's own kubeconfig: a mapping, or paths as in KUBECONFIG.
// Without one it uses ~/.kube/config, or the pod that it runs in. It also returns the context's namespace, if it has one.
func FromUser(kubeconfig any, context string, env cloud.Env, option string) (*Client, string, error) {
	merged, err := load(kubeconfig, env)
	if errors.Is(err, fs.ErrNotExist) && kubeconfig == nil && env.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		if context != "" {
			env.Warn(fmt.Sprintf("%s: there is none, so the pod's own cluster is used, and not the context %q", option, context))
		}
		config, err := rest.InClusterConfig()
		if err != nil {
			return nil, "", fmt.Errorf("use the pod's service account: %w", err)
		}
		client, err := connect(config, env, option)
		return client, "", err
	}
	if err != nil {
		return nil, "", err
	}
	context = cmp.Or(context, merged.CurrentContext)
	chosen := merged.Contexts[context]
	if chosen == nil {
		return nil, "", fmt.Errorf("it has no context %q, only %q", context, slices.Sorted(maps.Keys(merged.Contexts)))
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*merged, context, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		// The library's words can quote a proxy's password.
		return nil, "", fmt.Errorf("its context %q lacks a server, or names a file or a URL that cannot be used", context)
	}
	if config.AuthProvider != nil {
		if config.BearerToken, err = authProviderToken(config.AuthProvider); err != nil {
			return nil, "", err
		}
		config.AuthProvider = nil
	}
	if kubeconfig == "" {
		env.Warn(fmt.Sprintf("%s is empty, so the task acts as the user %q of the context %q in ~/.kube/config", option, chosen.AuthInfo, context))
	}
	client, err := connect(config, env, option)
	return client, chosen.Namespace, err
}

// errNotKubeconfig replaces clientcmd's own errors, which can quote a credential.
var errNotKubeconfig = errors.New("it is not a kubeconfig")

func load(kubeconfig any, env cloud.Env) (*api.Config, error) {
	text, isText := kubeconfig.(string)
	if !isText && kubeconfig != nil {
		return parse([]byte(jsondoc.Format(kubeconfig)))
	}
	if strings.ContainsAny(text, "{\n") {
		return parse([]byte(text))
	}
	var rules clientcmd.ClientConfigLoadingRules
	var missing error
	for _, path := range filepath.SplitList(cmp.Or(text, "~/.kube/config")) {
		path = files.ExpandPath(path, env.Getenv)
		switch info, err := os.Stat(path); {
		case err != nil:
			if missing = fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err)); !errors.Is(err, fs.ErrNotExist) {
				return nil, missing
			}
		case info.Size() > files.MaxSize:
			return nil, fmt.Errorf("cannot read %s: %w", path, files.ErrTooLarge)
		default:
			rules.Precedence = append(rules.Precedence, path)
		}
	}
	if rules.Precedence == nil {
		return nil, missing
	}
	merged, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w, or its permissions forbid that", strings.Join(rules.Precedence, " or "), errNotKubeconfig)
	}
	return merged, nil
}

func parse(data []byte) (*api.Config, error) {
	config, err := clientcmd.Load(data)
	if err != nil {
		return nil, errNotKubeconfig
	}
	return config, nil
}

// FromIssued connects with a kubeconfig that a cloud issued, which stays in memory.
// option is what the user should check when the server cannot be reached.
func FromIssued(kubeconfig []byte, env cloud.Env, option string) (*Client, error) {
	cluster, user, err := parseIssued(kubeconfig)
	if err != nil {
		return nil, err
	}
	// Only these members are taken, so that a server's reply cannot run a command here, or read a file.
	return connect(&rest.Config{Host: cluster.Server, BearerToken: user.Token, TLSClientConfig: rest.TLSClientConfig{
		CAData: cluster.CertificateAuthorityData, CertData: user.ClientCertificateData, KeyData: user.ClientKeyData,
		ServerName: cluster.TLSServerName, Insecure: cluster.InsecureSkipTLSVerify,
	}}, env, option)
}

// WithIssued returns the context with the server, the CA and the credential of a kubeconfig that a cloud issued.
func (c Context) WithIssued(kubeconfig []byte) (Context, error) {
	cluster, user, err := parseIssued(kubeconfig)
	if err == nil {
		c.setCredential(cluster, user)
		if cluster.Server != "" && cluster.Server != c.Server {
			c.Endpoint, c.Server = c.Server, cluster.Server
		}
	}
	return c, err
}

func (c *Context) setCredential(cluster *api.Cluster, user *api.AuthInfo) {
	encode := base64.StdEncoding.EncodeToString
	c.CAData, c.ClientCert, c.ClientKey, c.Token = encode(cluster.CertificateAuthorityData), encode(user.ClientCertificateData), encode(user.ClientKeyData), user.Token
}

func parseIssued(kubeconfig []byte) (*api.Cluster, *api.AuthInfo, error) {
	config, err := parse(kubeconfig)
	if err != nil || config.Contexts[config.CurrentContext] == nil {
		return nil, nil, errors.New("the kubeconfig that was issued cannot be read")
	}
	current := config.Contexts[config.CurrentContext]
	cluster, user := config.Clusters[current.Cluster], config.AuthInfos[current.AuthInfo]
	if cluster == nil || user == nil {
		return nil, nil, errors.New("the kubeconfig that was issued lacks its cluster or its user")
	}
	return cluster, user, nil
}
