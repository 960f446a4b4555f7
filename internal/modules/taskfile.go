package modules

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/reconcile"
)

// render writes a task file, in which the options that name a resource come first.
func render(tasks []provider.ExportedTask) ([]byte, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, task := range tasks {
		args := node(task.Kind.Address.Options(task.Ref))
		args.Content = append(args.Content, node(task.Options).Content...)
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{node("name"), node(title(task)), node(action(task)), args}})
	}
	out := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(list), encoder.Close()); err != nil {
		return nil, fmt.Errorf("encode the tasks: %w", err)
	}
	spaced := bytes.ReplaceAll(out.Bytes(), []byte("\n- name: "), []byte("\n\n- name: "))
	return bytes.Replace(spaced, []byte("---\n\n"), []byte("---\n"), 1), nil
}

func node(value any) *yaml.Node {
	switch v := value.(type) {
	case jsondoc.Object:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		keys := slices.Sorted(maps.Keys(v))
		if i := slices.Index(keys, "name"); i > 0 {
			keys = slices.Insert(slices.Delete(keys, i, i+1), 0, "name")
		}
		for _, key := range keys {
			mapping.Content = append(mapping.Content, node(key), node(v[key]))
		}
		return mapping
	case []any:
		return &yaml.Node{Kind: yaml.SequenceNode, Content: lo.Map(v, func(entry any, _ int) *yaml.Node { return node(entry) })}
	case string:
		return textNode(v)
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: v.String()}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: cmp.Or(jsondoc.Text(value), "null")}
}

// textNode keeps text from being read as a template, or by YAML 1.1 as a number, a time or a boolean.
func textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	switch {
	case strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#"):
		n.Tag, n.Style = "!unsafe", yaml.DoubleQuotedStyle
	case strings.Trim(text, "0123456789.:_-+ TZ") == "" && strings.Count(text, ".") < 2, text == "=",
		slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(text)):
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// taskFile is the Dependent that writes dest.
type taskFile struct {
	path    string
	content []byte
}

func (taskFile) String() string { return "dest" }

func (f taskFile) Plan(context.Context, reconcile.Observation) ([]reconcile.Step, error) {
	stored, err := files.ReadText(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", f.path, err)
	}
	if bytes.Equal(stored, f.content) {
		return nil, nil
	}
	return reconcile.WriteStep("dest", f.path, err == nil, func(ctx context.Context) error {
		return files.Replace(ctx, f.path, func() ([]byte, error) { return f.content, nil })
	}), nil
}
