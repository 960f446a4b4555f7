package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// property is the part of a discovery document that is kept. Descriptions are not.
type property struct {
	Ref                  string `json:"$ref"`
	Type, Format         string
	Enum                 []string
	ReadOnly, Deprecated bool
	Items                *property
	AdditionalProperties *property
	Properties           map[string]property
}

// readShapes reads a provider's shapes.yml: the types of its discovery document, if it names one, and then its own.
func readShapes(path string) (Shapes, error) {
	var file struct {
		Discovery string                    `yaml:"discovery"`
		Types     map[string]map[string]any `yaml:",inline"`
	}
	data, err := os.ReadFile(path)
	if err := cmp.Or(err, yaml.Unmarshal(data, &file)); err != nil {
		return nil, err
	}
	shapes := Shapes{}
	if file.Discovery != "" {
		if shapes, err = readDiscovery(file.Discovery); err != nil {
			return nil, err
		}
	}
	for name, members := range file.Types {
		if shapes[name] == nil {
			shapes[name] = map[string]Shape{}
		}
		for member, short := range members {
			shapes[name][member] = expand(short)
		}
	}
	return shapes, nil
}

// readDiscovery reads the document at that path in the module google.golang.org/api.
func readDiscovery(path string) (Shapes, error) {
	folder, err := exec.CommandContext(context.Background(), "go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
	if err != nil {
		return nil, fmt.Errorf("find google.golang.org/api: %w", err)
	}
	var document struct{ Schemas map[string]property }
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), path))
	if err := cmp.Or(err, json.Unmarshal(data, &document)); err != nil {
		return nil, err
	}
	shapes := Shapes{}
	for typeName, members := range document.Schemas {
		shapes[typeName] = map[string]Shape{}
		for name, member := range members.Properties {
			shapes[typeName][name] = member.shape()
		}
	}
	return shapes, nil
}

// expand reads the short form of shapes.yml: a kind, a type, choices joined by |, or one of those in a list or under the key *.
func expand(short any) Shape {
	if list, isList := short.([]any); isList {
		return Shape{Kind: schema.List, Elem: new(expand(list[0]))}
	}
	if entry := jsondoc.Get(short, "*"); entry != nil {
		return Shape{Kind: schema.Map, Elem: new(expand(entry))}
	}
	switch name := jsondoc.Text(short); {
	case strings.Contains(name, "|"):
		return Shape{Kind: schema.String, Enum: strings.Split(name, "|")}
	case name != strings.ToLower(name):
		return Shape{Kind: schema.Block, Type: name}
	default:
		return Shape{Kind: schema.Kind(name)}
	}
}

func (source property) shape() Shape {
	s := Shape{Output: source.ReadOnly, Deprecated: source.Deprecated, Enum: source.Enum}
	switch {
	case source.Ref != "":
		s.Kind, s.Type = schema.Block, source.Ref
	case source.Items != nil:
		s.Kind, s.Elem = schema.List, new(source.Items.shape())
	case source.AdditionalProperties != nil:
		s.Kind, s.Elem = schema.Map, new(source.AdditionalProperties.shape())
	case source.Format == "int64" || source.Format == "uint64":
		s.Kind = schema.Int64
	default:
		kinds := map[string]schema.Kind{"string": schema.String, "boolean": schema.Bool, "integer": schema.Int, "number": schema.Float, "any": schema.Raw}
		s.Kind = kinds[source.Type]
		s.Format = map[string]string{"google-duration": "duration", "google-datetime": "timestamp"}[source.Format]
	}
	return s
}
