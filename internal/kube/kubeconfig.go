// Package kube holds what concerns Kubernetes itself, on any cloud: kubeconfigs, connection Secrets and wait conditions.
package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd/api"

	"cloudkube/clusters/internal/jsondoc"
)

const (
	// entryPrefix keeps a context's cluster and user apart from entries that other tools wrote.
	entryPrefix = "cloudkube_"
	// The extension on a context records where its credential came from.
	extensionName   = "cloudkube.clusters"
	extensionFormat = 1
	// A credential with less than this left is replaced.
	renewalMargin = 10 * time.Minute
)

// Context is a kubeconfig context, with its cluster and its user.
type Context struct {
	Name   string
	Server string
	// Endpoint is the address that the cloud lists for the cluster, where the kubeconfig that it issued names another Server.
	Endpoint string
	CAData   string // base64; empty when a public CA signs for the server
	Token    string
	// ClientCert and ClientKey are in base64.
	ClientCert, ClientKey string
	Plugin                bool      // GKE's exec plugin signs in
	Expiry                time.Time // zero when unknown
	Resource              string    // the cluster's full name in its cloud
	Identity              string    // whose credential it is
	Exposed               bool      // others can read the file
	keepCurrent           bool      // it does not become the current context
}

// upToDate tells whether a stored context can stay in place of the desired one.
func (c *Context) upToDate(desired Context, now time.Time) bool {
	// A CA that comes with the credential is not known beforehand.
	sameServer := cmp.Or(c.Endpoint, c.Server) == desired.Server && (c.CAData == desired.CAData || desired.CAData == "" && c.ClientKey != "")
	return sameServer && c.Resource == desired.Resource && c.Identity == desired.Identity && c.Plugin == desired.Plugin &&
		(c.Plugin || c.Token+c.ClientKey != "") && !c.Exposed && (c.Expiry.IsZero() || c.Expiry.After(now.Add(renewalMargin)))
}

type clusterEntry struct {
	Server string `yaml:"server"`
	CAData string `yaml:"certificate-authority-data,omitempty"`
	// Others holds the keys that users add, such as proxy-url.
	Others map[string]any `yaml:",inline"`
}

type userEntry struct {
	Token      string         `yaml:"token,omitempty"`
	ClientCert string         `yaml:"client-certificate-data,omitempty"`
	ClientKey  string         `yaml:"client-key-data,omitempty"`
	Exec       jsondoc.Object `yaml:"exec,omitempty"`
	Others     map[string]any `yaml:",inline"`
}

// kubectl refuses these keys beside the CA or the credential that is written, or prefers them to it.
var (
	otherTrustKeys      = []string{"certificate-authority", "insecure-skip-tls-verify"}
	otherCredentialKeys = []string{"tokenFile", "client-certificate", "client-key", "username", "password", "auth-provider"}
)

func (c *Context) cluster() clusterEntry {
	return clusterEntry{Server: c.Server, CAData: c.CAData}
}

func (c *Context) user() userEntry {
	user := userEntry{Token: c.Token, ClientCert: c.ClientCert, ClientKey: c.ClientKey}
	if c.Plugin {
		user.Exec = jsondoc.Object{"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "gke-gcloud-auth-plugin", "provideClusterInfo": true}
	}
	return user
}

// Text is a kubeconfig that holds this context alone.
func (c *Context) Text() string {
	data, _ := yaml.Marshal(jsondoc.Object{ // text and booleans always encode
		"apiVersion": "v1", "kind": "Config", "current-context": c.Name,
		"clusters": []any{jsondoc.Object{"name": c.Name, "cluster": c.cluster()}},
		"users":    []any{jsondoc.Object{"name": c.Name, "user": c.user()}},
		"contexts": []any{jsondoc.Object{"name": c.Name, "context": contextEntry{Cluster: c.Name, User: c.Name}}},
	})
	return string(data)
}

// Mapping is Text as a document.
func (c *Context) Mapping() map[string]any {
	var mapping jsondoc.Object
	_ = yaml.Unmarshal([]byte(c.Text()), &mapping) // it was just encoded
	return mapping
}

type contextEntry struct {
	Cluster    string      `yaml:"cluster"`
	User       string      `yaml:"user"`
	Namespace  string      `yaml:"namespace,omitempty"`
	Extensions []extension `yaml:"extensions,omitempty"`
}

type extension struct {
	Name      string    `yaml:"name"`
	Extension yaml.Node `yaml:"extension"`
}

type provenance struct {
	Format   int    `yaml:"format"`
	Resource string `yaml:"resource"`
	Identity string `yaml:"identity"`
	Expiry   string `yaml:"expiry,omitempty"`
	Endpoint string `yaml:"endpoint,omitempty"`
}

func provenanceOf(entry *api.Context) (from provenance) {
	if stored, ok := entry.Extensions[extensionName].(*runtime.Unknown); ok {
		_ = json.Unmarshal(stored.Raw, &from) // if it cannot be read, the context is written again
	}
	return from
}

// readContext returns nil if the file or the context is missing.
func readContext(path, name string) (*Context, error) {
	doc, err := readDocument(path)
	if err != nil || doc.Contexts[name] == nil {
		return nil, err
	}
	entry := doc.Contexts[name]
	cluster, user := cmp.Or(doc.Clusters[entry.Cluster], &api.Cluster{}), cmp.Or(doc.AuthInfos[entry.AuthInfo], &api.AuthInfo{})
	from := provenanceOf(entry)
	c := &Context{Name: name, Server: cluster.Server, Endpoint: from.Endpoint, Plugin: user.Exec != nil, Resource: from.Resource, Identity: from.Identity}
	c.setCredential(cluster, user)
	c.Expiry, _ = time.Parse(time.RFC3339, from.Expiry)
	if info, err := os.Stat(path); err == nil {
		c.Exposed = info.Mode().Perm()&0o077 != 0
	}
	return c, nil
}

func isProvenance(e extension) bool { return e.Name == extensionName }

// writeContext merges a context into a file. It becomes the current one only if there is none.
func writeContext(ctx context.Context, path string, c Context) error {
	from := provenance{Format: extensionFormat, Resource: c.Resource, Identity: c.Identity, Endpoint: c.Endpoint}
	if !c.Expiry.IsZero() {
		from.Expiry = c.Expiry.UTC().Format(time.RFC3339)
	}
	record := extension{Name: extensionName}
	_ = record.Extension.Encode(from) // text and numbers always encode
	return editDocument(ctx, path, func(doc *document) {
		entry := storedEntry[contextEntry](doc, "context", c.Name)
		entry.Cluster, entry.User = entryPrefix+c.Name, entryPrefix+c.Name
		entry.Extensions = append(slices.DeleteFunc(entry.Extensions, isProvenance), record)
		if current := doc.member("current-context"); !c.keepCurrent && (current.Value == "" || current.Tag == "!!null") {
			_ = current.Encode(c.Name) // text always encodes
		}
		cluster, user := c.cluster(), c.user()
		// What a user added for another cluster, such as its tls-server-name, would not fit this one.
		if earlier := doc.Contexts[c.Name]; earlier == nil || provenanceOf(earlier).Resource == c.Resource {
			cluster.Others = storedEntry[clusterEntry](doc, "cluster", entry.Cluster).Others
			user.Others = lo.OmitByKeys(storedEntry[userEntry](doc, "user", entry.User).Others, otherCredentialKeys)
		}
		if c.CAData != "" {
			cluster.Others = lo.OmitByKeys(cluster.Others, otherTrustKeys)
		}
		doc.set("cluster", entry.Cluster, cluster)
		doc.set("user", entry.User, user)
		doc.set("context", c.Name, entry)
	})
}

// removeContext takes a context out of a file, with the cluster and the user that were written for it.
func removeContext(ctx context.Context, path, name string) error {
	return editDocument(ctx, path, func(doc *document) {
		doc.remove("context", name)
		delete(doc.Contexts, name)
		others := slices.Collect(maps.Values(doc.Contexts))
		if !slices.ContainsFunc(others, func(c *api.Context) bool { return c.Cluster == entryPrefix+name }) {
			doc.remove("cluster", entryPrefix+name)
		}
		if !slices.ContainsFunc(others, func(c *api.Context) bool { return c.AuthInfo == entryPrefix+name }) {
			doc.remove("user", entryPrefix+name)
		}
		if current := doc.member("current-context"); current.Value == name {
			current.SetString("")
		}
	})
}
