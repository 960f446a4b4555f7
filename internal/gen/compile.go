package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/schema"
)

// Shape is one member of an API type, as far as a discovery document tells.
type Shape struct {
	Kind       schema.Kind
	Type       string
	Elem       *Shape
	Enum       []string
	Format     string
	Output     bool
	Deprecated bool
}

// Shapes holds an API's types: the members of each, by name.
type Shapes map[string]map[string]Shape

// Compile joins the shapes of the type root with YAML overlays.
//
// An overlay maps a key to a Rule. The key is a dotted path from the root, or Type.member, which
// applies wherever that type occurs. Later lines win, and routes are called in the order of their lines.
func Compile(shapes Shapes, rootType string, overlays ...[]byte) (*schema.Spec, error) {
	c := compiler{shapes: shapes, byType: map[string][]*schema.Field{}}
	root, err := c.build(Shape{Kind: schema.Block, Type: rootType}, nil)
	if err != nil {
		return nil, err
	}
	for _, overlay := range overlays {
		if err := c.apply(root, overlay); err != nil {
			return nil, fmt.Errorf("overlay of %s: %w", rootType, err)
		}
	}
	spec := specOf(root)
	if err := spec.Build().Check(); err != nil {
		return nil, fmt.Errorf("overlay of %s: %w", rootType, err)
	}
	return &spec, nil
}

func specOf(f *schema.Field) schema.Spec {
	spec := schema.Spec{Name: f.Name, Option: f.Option, Kind: f.Kind, Type: f.Type, Deprecated: f.Deprecated, Rank: f.Rank}
	if !reflect.ValueOf(f.Rule).IsZero() {
		spec.Rule = &f.Rule
	}
	if f.Elem != nil {
		spec.Elem = new(specOf(f.Elem))
	}
	for _, member := range f.Fields {
		spec.Members = append(spec.Members, specOf(member))
	}
	return spec
}

type compiler struct {
	shapes Shapes
	byType map[string][]*schema.Field
	routes int
}

func (c *compiler) build(shape Shape, enclosing []string) (*schema.Field, error) {
	f := &schema.Field{Kind: shape.Kind, Type: shape.Type, Deprecated: shape.Deprecated}
	f.Enum, f.Format = shape.Enum, shape.Format
	if shape.Output {
		f.Mode = schema.Output
	}
	if shape.Elem != nil {
		var err error
		f.Elem, err = c.build(*shape.Elem, enclosing)
		return f, err
	}
	if shape.Kind != schema.Block {
		return f, nil
	}
	members, known := c.shapes[shape.Type]
	if !known || slices.Contains(enclosing, shape.Type) {
		return nil, fmt.Errorf("type %q is unknown or contains itself", shape.Type)
	}
	c.byType[shape.Type] = append(c.byType[shape.Type], f)
	enclosing = append(enclosing, shape.Type)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		child, err := c.build(members[name], enclosing)
		if err != nil {
			return nil, err
		}
		child.Name, child.Option = name, schema.SnakeCase(name)
		f.Fields = append(f.Fields, child)
	}
	return f, nil
}

func (c *compiler) apply(root *schema.Field, overlay []byte) error {
	// Decoding a node cannot be strict, so misspelt rule names are looked for first.
	strict := yaml.NewDecoder(bytes.NewReader(overlay))
	strict.KnownFields(true)
	if err := strict.Decode(&map[string]schema.Rule{}); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(overlay, &doc); err != nil || len(doc.Content) == 0 {
		return err
	}
	for line := range slices.Chunk(doc.Content[0].Content, 2) {
		key, rule := line[0].Value, line[1]
		targets, err := c.targets(root, key, rule)
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		for _, f := range targets {
			if err := rule.Decode(&f.Rule); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			f.Option = cmp.Or(f.Rename, f.Option)
			if f.Via != "" && f.Rank == 0 {
				c.routes++
				f.Rank = c.routes
			}
		}
	}
	return nil
}

func (c *compiler) targets(root *schema.Field, key string, rule *yaml.Node) ([]*schema.Field, error) {
	typeName, member, _ := strings.Cut(key, ".")
	if members, isType := c.shapes[typeName]; isType {
		if member == "" {
			return c.byType[typeName], nil
		}
		if _, known := members[member]; !known {
			return nil, errors.New("the type has no such member")
		}
		var found []*schema.Field
		for _, block := range c.byType[typeName] {
			found = append(found, block.Child(member))
		}
		return found, nil
	}
	if f := root.Find(key); f != nil {
		return []*schema.Field{f}, nil
	}
	var defined schema.Rule
	if err := rule.Decode(&defined); err != nil || defined.Virtual == "" || member != "" {
		return nil, errors.New("the schema has no such path")
	}
	f := &schema.Field{Name: key, Option: schema.SnakeCase(key), Kind: defined.Virtual}
	root.Fields = append(root.Fields, f)
	return []*schema.Field{f}, nil
}
