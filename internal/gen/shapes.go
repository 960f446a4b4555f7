package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/field"
)

// sources says which types of which discovery document each resource package needs.
// A package's shapes.yml, if it has one, adds types and members of its own.
var sources = []struct {
	resource, document string
	roots              []string
}{
	{"gke", "container/v1/container-api.json", []string{"Cluster", "NodePool"}},
	{"gce", "compute/v1/compute-api.json", []string{"NodeGroup", "NodeTemplate"}},
	{"onprem", "gkeonprem/v1/gkeonprem-api.json", []string{"BareMetalCluster", "BareMetalNodePool"}},
	{resource: "ack"},
}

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

func shapeFiles() (files, error) {
	folder, err := exec.CommandContext(context.Background(), "go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
	if err != nil {
		return nil, fmt.Errorf("find google.golang.org/api: %w", err)
	}
	out := files{}
	for _, source := range sources {
		home, p := "internal/resource/"+source.resource, pruner{shapes: field.Shapes{}}
		if source.document != "" {
			if err := p.read(filepath.Join(strings.TrimSpace(string(folder)), source.document)); err != nil {
				return nil, err
			}
		}
		for _, root := range source.roots {
			p.shape(property{Ref: root})
		}
		if err := addHandWritten(p.shapes, home+"/shapes.yml"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s/shapes.yml: %w", home, err)
		}
		if out[home+"/shapes.gen.json"], err = encodeShapes(p.shapes); err != nil {
			return nil, err
		}
	}
	return out, nil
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

// encodeShapes writes one member a line, so that a new release of the API gives a readable diff.
func encodeShapes(shapes field.Shapes) ([]byte, error) {
	var types []string
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		var members []string
		for _, member := range slices.Sorted(maps.Keys(shapes[name])) {
			encoded, err := json.Marshal(shapes[name][member])
			if err != nil {
				return nil, err
			}
			members = append(members, fmt.Sprintf("\n %q:%s", member, encoded))
		}
		types = append(types, fmt.Sprintf("%q:{%s}", name, strings.Join(members, ",")))
	}
	return []byte("{\n" + strings.Join(types, ",\n") + "\n}\n"), nil
}
