package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/schema"
)

// Compile expands the type rootType into a full schema, and applies YAML overlays to it.
//
// An overlay maps a key to a Rule. The key is a dotted path from the root, or Type or Type.member, which
// apply wherever that type occurs. Later lines win, and routes are called in the order of their lines.
func Compile(shapes Shapes, rootType string, overlays ...[]byte) (*schema.Spec, error) {
	c := compiler{shapes: shapes, rules: map[string][]*schema.Rule{}}
	root, err := c.expand(schema.Spec{Kind: schema.Block, Type: rootType}, "", nil)
	if err != nil {
		return nil, err
	}
	for _, overlay := range overlays {
		if err := c.apply(&root, overlay); err != nil {
			return nil, err
		}
	}
	return &root, root.Build().Check()
}

type compiler struct {
	shapes Shapes
	rules  map[string][]*schema.Rule // the rules that each overlay key selects
	routes int
}

// expand returns a copy of spec with the members of its type filled in, at every depth.
func (c *compiler) expand(spec schema.Spec, prefix string, enclosing []string) (schema.Spec, error) {
	spec.Rule = new(*cmp.Or(spec.Rule, &schema.Rule{}))
	if spec.Elem != nil {
		elem, err := c.expand(*spec.Elem, prefix, enclosing)
		spec.Elem = &elem
		return spec, err
	}
	if spec.Kind != schema.Block {
		return spec, nil
	}
	members, known := c.shapes[spec.Type]
	if !known || slices.Contains(enclosing, spec.Type) {
		return spec, fmt.Errorf("type %q is unknown or contains itself", spec.Type)
	}
	c.index(spec.Rule, spec.Type)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		member, err := c.expand(members[name], prefix+name+".", append(enclosing, spec.Type))
		if err != nil {
			return spec, err
		}
		c.addMember(&spec, prefix, name, member)
	}
	return spec, nil
}

func (c *compiler) addMember(block *schema.Spec, prefix, name string, member schema.Spec) {
	member.Name, member.Option = name, schema.SnakeCase(name)
	block.Members = append(block.Members, member)
	c.index(member.Rule, prefix+name)
	c.index(member.Rule, block.Type+"."+name)
}

func (c *compiler) index(rule *schema.Rule, key string) { c.rules[key] = append(c.rules[key], rule) }

func (c *compiler) apply(root *schema.Spec, overlay []byte) error {
	// Decoding into a map catches misspelt rule names, and decoding into a node keeps the order of the lines.
	var declared map[string]schema.Rule
	var doc yaml.Node
	if err := cmp.Or(yamlv2.UnmarshalStrict(overlay, &declared), yaml.Unmarshal(overlay, &doc)); err != nil || len(declared) == 0 {
		return err
	}
	for line := range slices.Chunk(doc.Content[0].Content, 2) {
		key := line[0].Value
		if kind := declared[key].Virtual; kind != "" && c.rules[key] == nil {
			prefix := key[:strings.LastIndex(key, ".")+1]
			if block := blockAt(root, prefix); block != nil {
				c.addMember(block, prefix, key[len(prefix):], schema.Spec{Kind: kind, Rule: &schema.Rule{}})
			}
		}
		if err := c.applyLine(key, line[1]); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (c *compiler) applyLine(key string, value *yaml.Node) error {
	// The root need not use every type that a shared overlay names.
	typeName, member, _ := strings.Cut(key, ".")
	members, isType := c.shapes[typeName]
	switch {
	case isType && member != "" && members[member].Kind == "":
		return errors.New("the type has no such member")
	case !isType && c.rules[key] == nil:
		return errors.New("the schema has no such path")
	}
	for _, rule := range c.rules[key] {
		if err := value.Decode(rule); err != nil {
			return err
		}
		if rule.Via != "" && rule.Rank == 0 {
			c.routes++
			rule.Rank = c.routes
		}
	}
	return nil
}

// blockAt returns the block at a path that is empty or ends in a dot, or nil. It looks through lists and maps.
func blockAt(spec *schema.Spec, path string) *schema.Spec {
	for spec.Elem != nil {
		spec = spec.Elem
	}
	name, rest, more := strings.Cut(path, ".")
	if !more {
		return spec
	}
	if i := slices.IndexFunc(spec.Members, func(member schema.Spec) bool { return member.Name == name }); i >= 0 {
		return blockAt(&spec.Members[i], rest)
	}
	return nil
}
