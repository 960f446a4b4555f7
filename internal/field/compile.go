package field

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
)

// Shape is one member of an API type, as far as a discovery document tells.
type Shape struct {
	Kind       Kind
	Type       string
	Elem       *Shape
	Enum       []string
	Format     string
	Output     bool
	Deprecated bool
}

// Shapes holds an API's types: the members of each, by name.
type Shapes map[string]map[string]Shape

// Compile joins the shapes of the type root with YAML overlays. Only the generator calls it.
//
// An overlay maps a key to a Rule. The key is a dotted path from the root, or Type.member, which
// applies wherever that type occurs. Later lines win, and routes are called in the order of their lines.
func Compile(shapes Shapes, root string, overlays ...[]byte) (*Spec, error) {
	c := compiler{shapes: shapes, byType: map[string][]*Field{}}
	schema, err := c.build(Shape{Kind: Block, Type: root}, nil)
	if err != nil {
		return nil, err
	}
	for _, overlay := range overlays {
		if err := c.apply(schema, overlay); err != nil {
			return nil, fmt.Errorf("overlay of %s: %w", root, err)
		}
	}
	spec := specOf(schema)
	if err := spec.Build().Check(); err != nil {
		return nil, fmt.Errorf("overlay of %s: %w", root, err)
	}
	return &spec, nil
}

func specOf(f *Field) Spec {
	spec := Spec{Name: f.Name, Option: f.Option, Kind: f.Kind, Type: f.Type, Deprecated: f.Deprecated, Rank: f.rank}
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
	byType map[string][]*Field
	routes int
}

func (c *compiler) build(shape Shape, enclosing []string) (*Field, error) {
	f := &Field{Kind: shape.Kind, Type: shape.Type, Deprecated: shape.Deprecated}
	f.Enum, f.Format = shape.Enum, shape.Format
	if shape.Output {
		f.Mode = Output
	}
	if shape.Elem != nil {
		var err error
		f.Elem, err = c.build(*shape.Elem, enclosing)
		return f, err
	}
	if shape.Kind != Block {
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
		child.Name, child.Option = name, SnakeCase(name)
		f.Fields = append(f.Fields, child)
	}
	return f, nil
}

func (c *compiler) apply(schema *Field, overlay []byte) error {
	// Decoding a node cannot be strict, so misspelt rule names are looked for first.
	strict := yaml.NewDecoder(bytes.NewReader(overlay))
	strict.KnownFields(true)
	if err := strict.Decode(&map[string]Rule{}); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(overlay, &doc); err != nil || len(doc.Content) == 0 {
		return err
	}
	for line := range slices.Chunk(doc.Content[0].Content, 2) {
		key, rule := line[0].Value, line[1]
		targets, err := c.targets(schema, key, rule)
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		for _, f := range targets {
			if err := rule.Decode(&f.Rule); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			f.Option = cmp.Or(f.Rename, f.Option)
			if f.Via != "" && f.rank == 0 {
				c.routes++
				f.rank = c.routes
			}
		}
	}
	return nil
}

func (c *compiler) targets(schema *Field, key string, rule *yaml.Node) ([]*Field, error) {
	typeName, member, _ := strings.Cut(key, ".")
	if members, isType := c.shapes[typeName]; isType {
		if member == "" {
			return c.byType[typeName], nil
		}
		if _, known := members[member]; !known {
			return nil, errors.New("the type has no such member")
		}
		var found []*Field
		for _, block := range c.byType[typeName] {
			found = append(found, block.Child(member))
		}
		return found, nil
	}
	if f := schema.Find(key); f != nil {
		return []*Field{f}, nil
	}
	var defined Rule
	if err := rule.Decode(&defined); err != nil || defined.Virtual == "" || member != "" {
		return nil, errors.New("the schema has no such path")
	}
	f := &Field{Name: key, Option: SnakeCase(key), Kind: defined.Virtual}
	schema.Fields = append(schema.Fields, f)
	return []*Field{f}, nil
}

// Check finds the rules of a linked tree that cannot work.
func (f *Field) Check() error {
	if f.Elem != nil {
		return f.Elem.Check()
	}
	if err := f.checkRule(); err != nil {
		return fmt.Errorf("%s: %w", f.Path(), err)
	}
	for i, child := range f.Fields {
		if slices.ContainsFunc(f.Fields[:i], func(other *Field) bool { return other.Option == child.Option }) {
			return fmt.Errorf("%s: two members are both spelt %s", f.Path(), child.Option)
		}
		if err := child.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (f *Field) checkRule() error {
	if _, known := formats[f.Format]; !known && f.Format != "" {
		return fmt.Errorf("unknown format %q", f.Format)
	}
	members := slices.Concat(f.OneOf...)
	for _, condition := range f.DropWhen {
		members = append(append(members, condition.Key), condition.Drop...)
	}
	if f.Parent != nil && f.Parent.Elem == f {
		members = append(members, f.Parent.Keys...)
	}
	for _, name := range members {
		if f.Child(name) == nil {
			return fmt.Errorf("no member %q", name)
		}
	}
	return nil
}
