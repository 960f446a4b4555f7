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

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// Shapes holds the members of an API's types, by type and name. A block only names its type; Compile fills in its members.
type Shapes map[string]map[string]schema.Spec

// readShapes reads a provider's shapes.yml: the types of the document that it names, and then its own.
func readShapes(path string) (Shapes, error) {
	var file struct {
		// Discovery is a path in the module google.golang.org/api, and SDK a file of the same form beside shapes.yml.
		Discovery string                    `yaml:"discovery"`
		SDK       string                    `yaml:"sdk"`
		Types     map[string]map[string]any `yaml:",inline"`
	}
	data, err := os.ReadFile(path)
	if err := cmp.Or(err, yaml.Unmarshal(data, &file)); err != nil {
		return nil, err
	}
	document := filepath.Join(filepath.Dir(path), file.SDK)
	if file.Discovery != "" {
		folder, err := exec.CommandContext(context.Background(), "go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
		if err != nil {
			return nil, fmt.Errorf("find google.golang.org/api: %w", err)
		}
		document = filepath.Join(strings.TrimSpace(string(folder)), file.Discovery)
	}
	shapes, err := readDiscovery(document)
	if err != nil {
		return nil, err
	}
	for name, members := range file.Types {
		shapes[name] = lo.Assign(shapes[name], lo.MapValues(members, func(short any, _ string) schema.Spec { return fromShorthand(short) }))
	}
	return shapes, nil
}

func readDiscovery(path string) (Shapes, error) {
	var document struct{ Schemas map[string]property }
	data, err := os.ReadFile(path)
	if err := cmp.Or(err, json.Unmarshal(data, &document)); err != nil {
		return nil, err
	}
	shapes := Shapes{}
	for name, apiType := range document.Schemas {
		shapes[name] = lo.MapValues(apiType.Properties, func(member property, _ string) schema.Spec { return fromDiscovery(member) })
	}
	return shapes, nil
}

// fromShorthand reads a member of shapes.yml: a kind, a type, choices joined by |, or one of those in a list or under the key *.
func fromShorthand(short any) schema.Spec {
	if list, isList := short.([]any); isList {
		return schema.Spec{Kind: schema.List, Elem: new(fromShorthand(list[0]))}
	}
	if entry := jsondoc.Get(short, "*"); entry != nil {
		return schema.Spec{Kind: schema.Map, Elem: new(fromShorthand(entry))}
	}
	switch name := jsondoc.Text(short); {
	case strings.Contains(name, "|"):
		return schema.Spec{Kind: schema.String, Rule: &schema.Rule{Enum: strings.Split(name, "|")}}
	case name != strings.ToLower(name):
		return schema.Spec{Kind: schema.Block, Type: name}
	default:
		return schema.Spec{Kind: schema.Kind(name)}
	}
}

// property is a type or a member in a discovery document.
type property struct {
	Ref                         string `json:"$ref"`
	Type, Format                string
	Enum                        []string
	ReadOnly, Deprecated        bool
	Items, AdditionalProperties *property
	Properties                  map[string]property
}

func fromDiscovery(source property) schema.Spec {
	s := schema.Spec{Deprecated: source.Deprecated, Rule: &schema.Rule{Enum: source.Enum}}
	if source.ReadOnly {
		s.Rule.Mode = schema.Output
	}
	switch {
	case source.Ref != "":
		s.Kind, s.Type = schema.Block, source.Ref
	case source.Items != nil:
		s.Kind, s.Elem = schema.List, new(fromDiscovery(*source.Items))
	case source.AdditionalProperties != nil:
		s.Kind, s.Elem = schema.Map, new(fromDiscovery(*source.AdditionalProperties))
	case source.Format == "int64" || source.Format == "uint64":
		s.Kind = schema.Int64
	default:
		kinds := map[string]schema.Kind{"string": schema.String, "boolean": schema.Bool, "integer": schema.Int, "number": schema.Float, "any": schema.Raw}
		s.Kind = kinds[source.Type]
		s.Rule.Format = map[string]string{"google-duration": "duration", "google-datetime": "timestamp"}[source.Format]
	}
	return s
}
