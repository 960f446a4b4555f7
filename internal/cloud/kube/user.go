package kube

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"cloudkube/clusters/internal/cloud"
)

// FromUser connects with the user's own kubeconfig: a mapping, or paths as in KUBECONFIG.
// Without one it uses ~/.kube/config, or the pod that it runs in. It also returns the context's namespace.
func FromUser(kubeconfig any, context string, host cloud.Host, option string) (*Client, string, error) {
	merged, err := loadAll(kubeconfig, host)
	if errors.Is(err, fs.ErrNotExist) && kubeconfig == nil && host.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		config, err := rest.InClusterConfig()
		if err != nil {
			return nil, "", fmt.Errorf("use the pod's service account: %w", err)
		}
		client, err := connect(config, host, option)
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
	client, err := connect(config, host, option)
	return client, cmp.Or(chosen.Namespace, "default"), err
}

// loadAll merges as kubectl does: the first file to name a thing wins, and a missing file is skipped.
func loadAll(kubeconfig any, host cloud.Host) (*api.Config, error) {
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
		path = cloud.ExpandPath(path, host.Getenv)
		data, err := cloud.ReadText(path)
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

// Authority returns the CA of an issued kubeconfig's current context, in PEM form.
func Authority(kubeconfig []byte) (string, error) {
	config, err := load(kubeconfig, "")
	if err != nil {
		return "", err
	}
	if chosen := config.Contexts[config.CurrentContext]; chosen != nil && config.Clusters[chosen.Cluster] != nil {
		return string(config.Clusters[chosen.Cluster].CertificateAuthorityData), nil
	}
	return "", errors.New("the kubeconfig has no current context")
}

// ViaGooglePlugin returns a kubeconfig that holds no secret: whoever uses it signs in with GKE's exec plugin.
func ViaGooglePlugin(name, server, authority string) string {
	cluster := object{"server": server}
	if authority != "" {
		cluster["certificate-authority-data"] = authority
	}
	plugin := object{"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "gke-gcloud-auth-plugin", "provideClusterInfo": true}
	data, _ := yaml.Marshal(object{ // text and booleans always encode
		"apiVersion": "v1", "kind": "Config", "current-context": name,
		"clusters": []any{object{"name": name, "cluster": cluster}},
		"users":    []any{object{"name": name, "user": object{"exec": plugin}}},
		"contexts": []any{object{"name": name, "context": object{"cluster": name, "user": name}}},
	})
	return string(data)
}
