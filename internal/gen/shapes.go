package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/field"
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

// readShapes returns the types that a resource package's schemas need. Its shapes.yml, if it has one, adds types and members.
func readShapes(s source) (field.Shapes, error) {
	p := pruner{shapes: field.Shapes{}}
	if s.document != "" {
		folder, err := exec.CommandContext(context.Background(), "go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
		if err != nil {
			return nil, fmt.Errorf("find google.golang.org/api: %w", err)
		}
		if err := p.read(filepath.Join(strings.TrimSpace(string(folder)), s.document)); err != nil {
			return nil, err
		}
		for _, schema := range s.schemas {
			p.shape(property{Ref: schema.root})
		}
	}
	if err := addHandWritten(p.shapes, s.path("shapes.yml")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", s.path("shapes.yml"), err)
	}
	return p.shapes, nil
}

func (p *pruner) read(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, &struct{ Schemas *map[string]property }{&p.schemas})
}

// addHandWritten expands the short form: a kind, a type, choices joined by |, or one of those in a list or under *.
func addHandWritten(shapes field.Shapes, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var types map[string]map[string]any
	err = yaml.Unmarshal(data, &types)
	for name, members := range types {
		if shapes[name] == nil {
			shapes[name] = map[string]field.Shape{}
		}
		for member, short := range members {
			shapes[name][member] = expand(short)
		}
	}
	return err
}

func expand(short any) field.Shape {
	if list, isList := short.([]any); isList {
		return field.Shape{Kind: field.List, Elem: new(expand(list[0]))}
	}
	if entry := field.Get(short, "*"); entry != nil {
		return field.Shape{Kind: field.Map, Elem: new(expand(entry))}
	}
	switch name := field.Text(short); {
	case strings.Contains(name, "|"):
		return field.Shape{Kind: field.String, Enum: strings.Split(name, "|")}
	case name != strings.ToLower(name):
		return field.Shape{Kind: field.Block, Type: name}
	default:
		return field.Shape{Kind: field.Kind(name)}
	}
}

type pruner struct {
	schemas map[string]property
	shapes  field.Shapes
}

func (p *pruner) shape(source property) field.Shape {
	s := field.Shape{Output: source.ReadOnly, Deprecated: source.Deprecated, Enum: source.Enum}
	switch {
	case source.Ref != "":
		s.Kind, s.Type = field.Block, source.Ref
		if p.shapes[source.Ref] == nil {
			members := map[string]field.Shape{}
			p.shapes[source.Ref] = members
			for name, member := range p.schemas[source.Ref].Properties {
				members[name] = p.shape(member)
			}
		}
	case source.Items != nil:
		s.Kind, s.Elem = field.List, new(p.shape(*source.Items))
	case source.AdditionalProperties != nil:
		s.Kind, s.Elem = field.Map, new(p.shape(*source.AdditionalProperties))
	case source.Format == "int64" || source.Format == "uint64":
		s.Kind = field.Int64
	default:
		kinds := map[string]field.Kind{"string": field.String, "boolean": field.Bool, "integer": field.Int, "number": field.Float, "any": field.Raw}
		s.Kind = kinds[source.Type]
		s.Format = map[string]string{"google-duration": "duration", "google-datetime": "timestamp"}[source.Format]
	}
	return s
}
