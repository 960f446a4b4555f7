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

// readShapes returns the types that a resource package's schemas need. Its shapes.yml, if it has one, adds types and members.
func readShapes(s source) (Shapes, error) {
	p := pruner{shapes: Shapes{}}
	if s.document != "" {
		folder, err := exec.CommandContext(context.Background(), "go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
		if err != nil {
			return nil, fmt.Errorf("find google.golang.org/api: %w", err)
		}
		if err := p.read(filepath.Join(strings.TrimSpace(string(folder)), s.document)); err != nil {
			return nil, err
		}
		for _, entry := range s.schemas {
			p.shape(property{Ref: entry.root})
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
func addHandWritten(shapes Shapes, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var types map[string]map[string]any
	err = yaml.Unmarshal(data, &types)
	for name, members := range types {
		if shapes[name] == nil {
			shapes[name] = map[string]Shape{}
		}
		for member, short := range members {
			shapes[name][member] = expand(short)
		}
	}
	return err
}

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

type pruner struct {
	schemas map[string]property
	shapes  Shapes
}

func (p *pruner) shape(source property) Shape {
	s := Shape{Output: source.ReadOnly, Deprecated: source.Deprecated, Enum: source.Enum}
	switch {
	case source.Ref != "":
		s.Kind, s.Type = schema.Block, source.Ref
		if p.shapes[source.Ref] == nil {
			members := map[string]Shape{}
			p.shapes[source.Ref] = members
			for name, member := range p.schemas[source.Ref].Properties {
				members[name] = p.shape(member)
			}
		}
	case source.Items != nil:
		s.Kind, s.Elem = schema.List, new(p.shape(*source.Items))
	case source.AdditionalProperties != nil:
		s.Kind, s.Elem = schema.Map, new(p.shape(*source.AdditionalProperties))
	case source.Format == "int64" || source.Format == "uint64":
		s.Kind = schema.Int64
	default:
		kinds := map[string]schema.Kind{"string": schema.String, "boolean": schema.Bool, "integer": schema.Int, "number": schema.Float, "any": schema.Raw}
		s.Kind = kinds[source.Type]
		s.Format = map[string]string{"google-duration": "duration", "google-datetime": "timestamp"}[source.Format]
	}
	return s
}
