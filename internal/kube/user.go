package kube

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
)

// FromUser connects with the user's own kubeconfig: a mapping, or paths as in KUBECONFIG.
// Without one it uses ~/.kube/config, or the pod that it runs in. It also returns the context's namespace.
func FromUser(kubeconfig any, context string, env cloud.Env, option string) (*Client, string, error) {
	merged, err := loadAll(kubeconfig, env)
	if errors.Is(err, fs.ErrNotExist) && kubeconfig == nil && env.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		config, err := rest.InClusterConfig()
		if err != nil {
			return nil, "", fmt.Errorf("use the pod's service account: %w", err)
		}
		client, err := connect(config, env, option)
		return client, "default", err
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
	client, err := connect(config, env, option)
	return client, cmp.Or(chosen.Namespace, "default"), err
}

// loadAll merges as kubectl does: the first file to name a thing wins, and a missing file is skipped.
func loadAll(kubeconfig any, env cloud.Env) (*api.Config, error) {
	list, isText := kubeconfig.(string)
	if !isText && kubeconfig != nil {
		data, _ := json.Marshal(kubeconfig) // it came from JSON
		return load(data, "")
	}
	if strings.ContainsAny(list, "{\n") {
		return load([]byte(list), "")
	}
	merged, missing := api.NewConfig(), error(nil)
	found := false
	for _, path := range slices.Backward(filepath.SplitList(cmp.Or(list, "~/.kube/config"))) {
		path = files.ExpandPath(path, env.Getenv)
		data, err := files.ReadText(path)
		var one *api.Config
		if err == nil {
			one, err = load(data, path)
		}
		if err != nil {
			if missing = fmt.Errorf("cannot read %s: %w", path, err); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			return nil, missing
		}
		found = true
		maps.Copy(merged.Clusters, one.Clusters)
		maps.Copy(merged.AuthInfos, one.AuthInfos)
		maps.Copy(merged.Contexts, one.Contexts)
		merged.CurrentContext = cmp.Or(one.CurrentContext, merged.CurrentContext)
	}
	if !found {
		return nil, missing
	}
	return merged, nil
}

// load never passes on the parser's message, which can quote a credential.
func load(data []byte, path string) (*api.Config, error) {
	config, err := clientcmd.Load(data)
	if err != nil {
		return nil, errors.New("it is not a kubeconfig")
	}
	for _, cluster := range config.Clusters {
		cluster.LocationOfOrigin = path
	}
	for _, user := range config.AuthInfos {
		user.LocationOfOrigin = path
	}
	return config, clientcmd.ResolveLocalPaths(config)
}

// Adopt takes over the CA and the credential of a kubeconfig that a cloud issued.
func (c *Context) Adopt(kubeconfig []byte) error {
	config, err := clientcmd.Load(kubeconfig)
	if err != nil || config.Contexts[config.CurrentContext] == nil {
		return errors.New("the kubeconfig that was issued cannot be read")
	}
	chosen := config.Contexts[config.CurrentContext]
	cluster, user := config.Clusters[chosen.Cluster], config.AuthInfos[chosen.AuthInfo]
	if cluster == nil || user == nil {
		return errors.New("the kubeconfig that was issued lacks its cluster or its user")
	}
	encode := base64.StdEncoding.EncodeToString
	c.Authority, c.Certificate, c.Key, c.Token = encode(cluster.CertificateAuthorityData), encode(user.ClientCertificateData), encode(user.ClientKeyData), user.Token
	return nil
}
