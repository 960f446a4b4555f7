// Package kube holds what concerns Kubernetes itself, on any cloud.
package kube

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"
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

// Context is one way into one cluster.
type Context struct {
	Name      string
	Server    string
	Authority string // base64; empty when a public CA signs for the server
	Token     string
	// Certificate and Key are a client's, in base64.
	Certificate, Key string
	Plugin           bool      // GKE's exec plugin signs in
	Expiry           time.Time // zero when unknown
	Resource         string    // the cluster's full name in its cloud
	Identity         string    // whose credential it is
	Exposed          bool      // others can read the file
}

// Serves tells whether a stored context still does what wanted asks for.
func (c *Context) Serves(wanted Context, now time.Time) bool {
	// A CA that comes with the credential is not known beforehand.
	sameWay := c.Server == wanted.Server && (c.Authority == wanted.Authority || wanted.Authority == "" && c.Key != "")
	return sameWay && c.Resource == wanted.Resource && c.Identity == wanted.Identity && c.Plugin == wanted.Plugin &&
		(c.Plugin || c.Token+c.Key != "") && !c.Exposed && (c.Expiry.IsZero() || c.Expiry.After(now.Add(renewalMargin)))
}

type clusterEntry struct {
	Server    string `yaml:"server"`
	Authority string `yaml:"certificate-authority-data,omitempty"`
}

type userEntry struct {
	Token       string `yaml:"token,omitempty"`
	Certificate string `yaml:"client-certificate-data,omitempty"`
	Key         string `yaml:"client-key-data,omitempty"`
	Exec        object `yaml:"exec,omitempty"`
}

func (c *Context) cluster() clusterEntry {
	return clusterEntry{Server: c.Server, Authority: c.Authority}
}

func (c *Context) user() userEntry {
	user := userEntry{Token: c.Token, Certificate: c.Certificate, Key: c.Key}
	if c.Plugin {
		user.Exec = object{"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "gke-gcloud-auth-plugin", "provideClusterInfo": true}
	}
	return user
}

// Text is a kubeconfig that holds this context alone.
func (c *Context) Text() string {
	data, _ := yaml.Marshal(object{ // text and booleans always encode
		"apiVersion": "v1", "kind": "Config", "current-context": c.Name,
		"clusters": []any{object{"name": c.Name, "cluster": c.cluster()}},
		"users":    []any{object{"name": c.Name, "user": c.user()}},
		"contexts": []any{object{"name": c.Name, "context": contextEntry{Cluster: c.Name, User: c.Name}}},
	})
	return string(data)
}

// Mapping is Text as a document.
func (c *Context) Mapping() map[string]any {
	var mapping object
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

type origin struct {
	Format   int    `yaml:"format"`
	Resource string `yaml:"resource"`
	Identity string `yaml:"identity"`
	Expiry   string `yaml:"expiry,omitempty"`
}

// ReadContext returns the context of that name, or nil if the file or the context is missing.
func ReadContext(path, name string) (*Context, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	var entry contextEntry
	if !doc.get("context", name, &entry) {
		return nil, nil
	}
	var cluster clusterEntry
	var user userEntry
	var from origin
	doc.get("cluster", entry.Cluster, &cluster)
	doc.get("user", entry.User, &user)
	if i := slices.IndexFunc(entry.Extensions, isOurs); i >= 0 {
		_ = entry.Extensions[i].Extension.Decode(&from) // an unreadable record only means a rewrite
	}
	expiry, _ := time.Parse(time.RFC3339, from.Expiry)
	return &Context{
		Name: name, Server: cluster.Server, Authority: cluster.Authority, Token: user.Token, Key: user.Key, Plugin: user.Exec != nil,
		Expiry: expiry, Resource: from.Resource, Identity: from.Identity, Exposed: doc.exposed,
	}, nil
}

func isOurs(e extension) bool { return e.Name == extensionName }

// WriteContext merges a context into a file. It becomes the current one only if there is none.
func WriteContext(path string, c Context) error {
	from := origin{Format: extensionFormat, Resource: c.Resource, Identity: c.Identity}
	if !c.Expiry.IsZero() {
		from.Expiry = c.Expiry.UTC().Format(time.RFC3339)
	}
	record := extension{Name: extensionName}
	if err := record.Extension.Encode(from); err != nil {
		return fmt.Errorf("encode the context: %w", err)
	}
	return editDocument(path, func(doc *document) error {
		var entry contextEntry
		doc.get("context", c.Name, &entry)
		entry.Cluster, entry.User = entryPrefix+c.Name, entryPrefix+c.Name
		entry.Extensions = append(slices.DeleteFunc(entry.Extensions, isOurs), record)
		if current := doc.member("current-context"); current.Value == "" || current.Tag == "!!null" {
			current.SetString(c.Name)
		}
		return errors.Join(
			doc.set("cluster", entry.Cluster, c.cluster()),
			doc.set("user", entry.User, c.user()),
			doc.set("context", c.Name, entry),
		)
	})
}

// RemoveContext takes a context out of a file, with the cluster and the user that were written for it.
func RemoveContext(path, name string) error {
	return editDocument(path, func(doc *document) error {
		doc.remove("context", name)
		for _, kind := range []string{"cluster", "user"} {
			if !doc.refersTo(kind, entryPrefix+name) {
				doc.remove(kind, entryPrefix+name)
			}
		}
		if current := doc.member("current-context"); current.Value == name {
			current.SetString("")
		}
		return nil
	})
}
