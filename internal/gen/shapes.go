package main

import (
	"context"
	"encoding/json"
	"fmt"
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
var sources = []struct {
	document, target string
	roots            []string
}{
	{"container/v1/container-api.json", "internal/resource/gke/shapes.gen.json", []string{"Cluster", "NodePool"}},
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
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), source.document))
		if err != nil {
			return nil, err
		}
		var document struct{ Schemas map[string]property }
		if err := json.Unmarshal(data, &document); err != nil {
			return nil, fmt.Errorf("%s: %w", source.document, err)
		}
		p := pruner{schemas: document.Schemas, shapes: field.Shapes{}}
		for _, root := range source.roots {
			p.shape(property{Ref: root})
		}
		if out[source.target], err = encodeShapes(p.shapes); err != nil {
			return nil, err
		}
	}
	out["internal/resource/ack/shapes.gen.json"], err = handWrittenShapes("internal/resource/ack/shapes.yml")
	return out, err
}

// handWrittenShapes expands the short form that is used for an API without a discovery document.
func handWrittenShapes(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var types map[string]map[string]any
	if err := yaml.Unmarshal(data, &types); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	shapes := field.Shapes{}
	for name, members := range types {
		shapes[name] = map[string]field.Shape{}
		for member, short := range members {
			shapes[name][member] = expand(short)
		}
	}
	return encodeShapes(shapes)
}

func expand(short any) field.Shape {
	if list, isList := short.([]any); isList {
		return field.Shape{Kind: field.List, Elem: new(expand(list[0]))}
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

func (p pruner) shape(source property) field.Shape {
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
