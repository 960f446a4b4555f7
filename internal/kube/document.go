package kube

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/client-go/tools/clientcmd/api"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/files"
)

// document is a kubeconfig file. It is edited as a YAML tree, because clientcmd would drop comments and unknown keys.
type document struct {
	*api.Config // as it was read
	file        yaml.Node
}

const emptyKubeconfig = "apiVersion: v1\nkind: Config\n"

func readDocument(path string) (*document, error) {
	data, err := files.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	doc, err := parseDocument(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a kubeconfig, and is left as it is: %w", path, err)
	}
	return doc, nil
}

// parseDocument never passes on the parser's message, which can quote a credential.
func parseDocument(data []byte) (*document, error) {
	doc := &document{}
	// The YAML library would add a blank line to each comment that ends in CRLF.
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	switch err := decoder.Decode(&doc.file); {
	case errors.Is(err, io.EOF):
		return parseDocument(slices.Concat(bytes.TrimSpace(data), []byte("\n"+emptyKubeconfig)))
	case err != nil:
		return nil, errors.New("it is not valid YAML")
	case doc.root().Tag == "!!null":
		return parseDocument([]byte(emptyKubeconfig))
	}
	var more any
	if err := decoder.Decode(&more); more != nil || err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New("it holds more than one YAML document")
	}
	// clientcmd takes any mapping for an empty kubeconfig.
	recognised := len(doc.root().Content) == 0 || slices.ContainsFunc(doc.root().Content, func(key *yaml.Node) bool {
		return slices.Contains([]string{"kind", "clusters", "users", "contexts"}, key.Value)
	})
	var err error
	if doc.Config, err = parse(data); err != nil || !recognised || doc.root().Kind != yaml.MappingNode {
		return nil, errors.New("it lacks kind: Config with lists of clusters, users and contexts that kubectl can read")
	}
	return doc, nil
}

func (d *document) root() *yaml.Node { return d.file.Content[0] }

// member returns a top-level value, and adds it as null if it is missing.
func (d *document) member(key string) *yaml.Node {
	root := d.root()
	for pair := range slices.Chunk(root.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	value := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	return value
}

// entries returns the list of clusters, users or contexts.
func (d *document) entries(kind string) *yaml.Node {
	list := d.member(kind + "s")
	if list.Kind == yaml.AliasNode {
		*list = yaml.Node{Kind: yaml.SequenceNode, Content: slices.Clone(list.Alias.Content)}
	}
	if len(list.Content) == 0 {
		list.Kind, list.Tag, list.Value, list.Style = yaml.SequenceNode, "", "", 0
	}
	return list
}

func named(name string) func(*yaml.Node) bool {
	return func(entry *yaml.Node) bool {
		var head struct{ Name string }
		return entry.Decode(&head) == nil && head.Name == name
	}
}

// storedEntry returns the cluster, user or context of that name as it is written, or an empty one.
func storedEntry[T any](d *document, kind, name string) (body T) {
	var entry map[string]yaml.Node
	if list := d.entries(kind).Content; slices.ContainsFunc(list, named(name)) {
		_ = list[slices.IndexFunc(list, named(name))].Decode(&entry) // clientcmd has read it already
	}
	if node, found := entry[kind]; found {
		_ = node.Decode(&body)
	}
	return body
}

func (d *document) set(kind, name string, body any) {
	entry := &yaml.Node{}
	_ = entry.Encode(map[string]any{"name": name, kind: body}) // text, booleans and nodes always encode
	list := d.entries(kind)
	if i := slices.IndexFunc(list.Content, named(name)); i >= 0 {
		entry.HeadComment = list.Content[i].HeadComment
		list.Content[i] = entry
	} else {
		list.Content = append(list.Content, entry)
	}
}

func (d *document) remove(kind, name string) {
	list := d.entries(kind)
	list.Content = slices.DeleteFunc(list.Content, named(name))
}

func editDocument(ctx context.Context, path string, edit func(*document)) error {
	return cloud.BusyIfLocked(files.ReplaceWithLockFile(ctx, path, func() ([]byte, error) {
		doc, err := readDocument(path)
		if err != nil {
			return nil, err
		}
		edit(doc)
		// A file in JSON becomes block YAML, as it does when kubectl edits it.
		doc.root().Style = 0
		var out bytes.Buffer
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		encoder.CompactSeqIndent()
		if err := errors.Join(encoder.Encode(&doc.file), encoder.Close()); err != nil {
			return nil, fmt.Errorf("encode %s: %w", path, err)
		}
		if _, err := parseDocument(out.Bytes()); err != nil {
			return nil, fmt.Errorf("%s is left as it is, because the edit would break a YAML anchor in it", path)
		}
		return out.Bytes(), nil
	}))
}
