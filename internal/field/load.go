package field

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// Shape is one member of an API type, as far as a discovery document tells.
type Shape struct {
	Kind       Kind     `json:"kind"`
	Type       string   `json:"type,omitempty"`
	Elem       *Shape   `json:"elem,omitempty"`
	Enum       []string `json:"enum,omitempty"`
	Format     string   `json:"format,omitempty"`
	Output     bool     `json:"output,omitempty"`
	Deprecated bool     `json:"deprecated,omitempty"`
}

// Shapes holds an API's types: the members of each, by name.
type Shapes map[string]map[string]Shape

// Load builds the schema of the type root from JSON Shapes and YAML overlays.
//
// An overlay maps a key to a Rule. The key is a dotted path from the root, or Type.member, which
// applies wherever that type occurs. Later lines win, and routes are called in the order of their lines.
func Load(shapesJSON []byte, root string, overlays ...[]byte) (*Field, error) {
	// Every task pays for this, and parsing the overlays takes as long as building the tree.
	docs, problems := make([]yaml.Node, len(overlays)), make([]error, len(overlays))
	var parsing sync.WaitGroup
	parsing.Go(func() {
		for i, overlay := range overlays {
			problems[i] = yaml.Unmarshal(overlay, &docs[i])
		}
	})
	var shapes Shapes
	if err := json.Unmarshal(shapesJSON, &shapes); err != nil {
		return nil, fmt.Errorf("read shapes: %w", err)
	}
	l := loader{shapes: shapes, byType: map[string][]*Field{}}
	schema, err := l.build(Shape{Kind: Block, Type: root}, nil)
	if err != nil {
		return nil, err
	}
	parsing.Wait()
	if err := errors.Join(problems...); err != nil {
		return nil, fmt.Errorf("overlay of %s: %w", root, err)
	}
	for i := range docs {
		if err := l.apply(schema, &docs[i]); err != nil {
			return nil, fmt.Errorf("overlay of %s: %w", root, err)
		}
	}
	if err := schema.Link(); err != nil {
		return nil, fmt.Errorf("overlay of %s: %w", root, err)
	}
	return schema, nil
}

// MustLoad is Load for embedded files, which tests have shown to be sound.
func MustLoad(shapesJSON []byte, root string, overlays ...[]byte) *Field {
	schema, err := Load(shapesJSON, root, overlays...)
	if err != nil {
		panic(err)
	}
	return schema
}

type loader struct {
	shapes Shapes
	byType map[string][]*Field
	routes int
}

func (l *loader) build(shape Shape, enclosing []string) (*Field, error) {
	f := &Field{Kind: shape.Kind, Type: shape.Type, Deprecated: shape.Deprecated}
	f.Enum, f.Format = shape.Enum, shape.Format
	if shape.Output {
		f.Mode = Output
	}
	if shape.Elem != nil {
		var err error
		f.Elem, err = l.build(*shape.Elem, enclosing)
		return f, err
	}
	if shape.Kind != Block {
		return f, nil
	}
	members, known := l.shapes[shape.Type]
	if !known || slices.Contains(enclosing, shape.Type) {
		return nil, fmt.Errorf("type %q is unknown or contains itself", shape.Type)
	}
	l.byType[shape.Type] = append(l.byType[shape.Type], f)
	enclosing = append(enclosing, shape.Type)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		child, err := l.build(members[name], enclosing)
		if err != nil {
			return nil, err
		}
		child.Name, child.Option = name, SnakeCase(name)
		f.Fields = append(f.Fields, child)
	}
	return f, nil
}

func (l *loader) apply(schema *Field, doc *yaml.Node) error {
	if len(doc.Content) == 0 {
		return nil
	}
	for line := range slices.Chunk(doc.Content[0].Content, 2) {
		key, rule := line[0].Value, line[1]
		targets, err := l.targets(schema, key, rule)
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		for _, f := range targets {
			if err := rule.Decode(&f.Rule); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			f.Option = cmp.Or(f.Rename, f.Option)
			if f.Via != "" && f.rank == 0 {
				l.routes++
				f.rank = l.routes
			}
		}
	}
	return nil
}

func (l *loader) targets(schema *Field, key string, rule *yaml.Node) ([]*Field, error) {
	typeName, member, _ := strings.Cut(key, ".")
	if members, isType := l.shapes[typeName]; isType {
		if member == "" {
			return l.byType[typeName], nil
		}
		if _, known := members[member]; !known {
			return nil, errors.New("the type has no such member")
		}
		var found []*Field
		for _, block := range l.byType[typeName] {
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

// CheckOverlay finds misspelt rule names, which Load skips for the sake of start-up time.
func CheckOverlay(overlay []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(overlay))
	decoder.KnownFields(true)
	return decoder.Decode(&map[string]Rule{})
}

// Link completes a tree of fields: it sets parents, hands down what members inherit, and checks the rules.
func (f *Field) Link() error {
	if f.Elem != nil {
		f.Elem.Format = cmp.Or(f.Format, f.Elem.Format)
		f.Elem.Same, f.Elem.Retired = f.Same, f.Retired
		if f.Enum != nil {
			f.Elem.Enum = f.Enum
		}
		return f.adopt(f.Elem)
	}
	if err := f.checkRule(); err != nil {
		return fmt.Errorf("%s: %w", f.Path(), err)
	}
	for i, child := range f.Fields {
		if slices.ContainsFunc(f.Fields[:i], func(other *Field) bool { return other.Option == child.Option }) {
			return fmt.Errorf("%s: two members are both spelt %s", f.Path(), child.Option)
		}
		if err := f.adopt(child); err != nil {
			return err
		}
	}
	return nil
}

func (f *Field) adopt(child *Field) error {
	child.Parent = f
	child.Secret = child.Secret || f.Secret
	child.OftenFixed = child.OftenFixed || f.OftenFixed
	child.Disrupts = cmp.Or(child.Disrupts, f.Disrupts)
	switch {
	case f.Mode == Output:
		child.Mode = Output
	case child.Via != "":
		// A route overrides the read-only mark of a field that only an update can set.
		child.Mode, child.Route = "", child
	case child.Mode == "":
		child.Mode, child.Route = f.Mode, f.Route
	}
	return child.Link()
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

// MustParseYAML reads an embedded document into the types that JSON gives.
func MustParseYAML(data []byte) Object {
	var document Object
	err := yaml.Unmarshal(data, &document)
	parsed, parseErr := ParseJSON([]byte(Show(document)))
	if err := errors.Join(err, parseErr); err != nil {
		panic(err)
	}
	return asObject(parsed)
}
