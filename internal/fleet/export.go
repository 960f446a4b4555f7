package fleet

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

	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/ack"
	"cloudkube/clusters/internal/provider/gce"
	"cloudkube/clusters/internal/provider/gke"
	"cloudkube/clusters/internal/provider/onprem"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Export is the module cluster_export.
var Export = ansible.Tool[exportOptions]{Name: "cluster_export", Bind: bindExport}.Module()

var exportable = []ansible.Module{
	gke.Cluster, gke.NodePool, gce.NodeGroup, gce.NodeTemplate, onprem.Cluster, onprem.NodePool, ack.Cluster, ack.NodePool, ack.Addons,
}

type exportOptions struct {
	Kind     string       `option:"kind" required:"true" enum:"gcp_container_cluster,gcp_container_node_pool,gcp_compute_node_group,gcp_compute_node_template,gcp_gkeonprem_bare_metal_cluster,gcp_gkeonprem_bare_metal_node_pool,ali_cs_cluster,ali_cs_node_pool,ali_cs_cluster_addons"`
	Name     any          `option:"name"`
	Cluster  any          `option:"cluster"`
	Children bool         `option:"children" default:"true"`
	Dest     string       `option:"dest" format:"path"`
	Place    placeOptions `option:",squash"`
}

func bindExport(t *ansible.Task, o *exportOptions) (ansible.Work, error) {
	m := exportable[slices.IndexFunc(exportable, func(m ansible.Module) bool { return m.Name == o.Kind })]
	r, parent := readReference(o.Name), readReference(o.Cluster)
	if m.Name == ack.Addons.Name {
		// Add-ons have no name of their own, so their cluster's is exported without the rest of it.
		m, r = ack.Cluster, cmp.Or(parent, r)
	}
	r.project, r.location = cmp.Or(r.project, parent.project), cmp.Or(r.location, parent.location)
	identity := jsondoc.Object{"name": r.name}
	switch m.Name {
	case ack.Cluster.Name:
		identity = r.asCluster(providerACK)
	case ack.NodePool.Name:
		identity["nodepool_id"] = r.ackID
		maps.Copy(identity, parent.asParent(providerACK))
	default:
		identity["cluster"] = cmp.Or(r.parent, parent.name)
	}
	resource, err := o.Place.open(t, m, r, identity)
	return func(ctx context.Context, s reconcile.Session) (ansible.Result, error) {
		return o.export(ctx, t, s, resource)
	}, err
}

func (o *exportOptions) export(ctx context.Context, t *ansible.Task, s reconcile.Session, resource ansible.Managed) (ansible.Result, error) {
	have, err := observe(ctx, s, resource)
	if err != nil {
		return nil, err
	}
	if have.Phase.Changing() {
		t.Warn(fmt.Sprintf("the %s is %s, so the export may soon be out of date", resource, have.Phase))
	}
	onlyAddons := o.Kind == ack.Addons.Name
	var tasks []ansible.Exported
	err = reconcile.Retry(ctx, s, func(ctx context.Context) (err error) {
		tasks, err = resource.Export(ctx, have, o.Children || onlyAddons)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("export the %s: %w", resource, err)
	}
	tasks = slices.DeleteFunc(tasks, func(task ansible.Exported) bool { return onlyAddons && task.Module != o.Kind })

	result := ansible.Result{}
	if o.Dest != "" {
		content, err := render(tasks)
		if err != nil {
			return nil, err
		}
		if result, err = t.Keep(ctx, s, taskFile{o.Dest, content}, have); err != nil {
			return result, err
		}
	}
	listed := make([]any, len(tasks))
	for i, task := range tasks {
		options := jsondoc.Clone(task.Fields)
		maps.Copy(options, task.Identity)
		listed[i] = jsondoc.Object{"name": task.Title, qualified(task): options}
	}
	result["tasks"] = listed
	return result, nil
}

func qualified(task ansible.Exported) string { return "cloudkube.clusters." + task.Module }

// render writes a task file, with each task's identity ahead of its other options.
func render(tasks []ansible.Exported) ([]byte, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, task := range tasks {
		options := node(task.Identity)
		options.Content = append(options.Content, node(task.Fields).Content...)
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{node("name"), node(task.Title), node(qualified(task)), options}})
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
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, entry := range v {
			list.Content = append(list.Content, node(entry))
		}
		return list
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

// taskFile is the companion that keeps dest.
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
	return []reconcile.Step{{
		Name:    "write " + f.path,
		Changes: []schema.Change{{Path: "dest", Before: map[bool]string{true: "outdated", false: "absent"}[err == nil], After: "present"}},
		Start: reconcile.Synchronous(func(context.Context) error {
			return files.Replace(f.path, func() ([]byte, error) { return f.content, nil })
		}),
	}}, nil
}
