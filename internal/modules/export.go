package modules

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/registry"
	"cloudkube/clusters/internal/reconcile"
)

func exportModule() ansible.Module {
	return crossCloudModule("cluster_export", false, func() (crossCloudSpec, []any) { return &exportSpec{}, nil })
}

type exportSpec struct {
	Kind     kindName `option:"kind" required:"true"`
	Name     any      `option:"name"`
	Cluster  any      `option:"cluster"`
	Children bool     `option:"children" default:"true"`
	Dest     string   `option:"dest" format:"path"`
	Location string   `option:"location" aliases:"zone" format:"lower"`
}

// kindName is the option kind.
type kindName string

func (kindName) Choices() []string {
	return lo.Map(registry.Kinds, func(kind *provider.Kind, _ int) string { return kind.Module })
}

func (s *exportSpec) run(ctx context.Context, t *crossCloudTask) (ansible.Result, error) {
	tasks, err := s.export(ctx, t, registry.Kinds[slices.Index(s.Kind.Choices(), string(s.Kind))])
	if err != nil {
		return nil, err
	}
	result := ansible.Result{}
	if s.Dest != "" {
		content, err := render(tasks)
		if err != nil {
			return nil, err
		}
		if result, err = t.reconcileFile(ctx, reconcile.StatePresent, taskFile{s.Dest, content}); err != nil {
			return result, err
		}
	}
	result["tasks"] = lo.Map(tasks, func(task provider.ExportedTask, _ int) any {
		return jsondoc.Object{"name": title(task), action(task): lo.Assign(task.Options, task.Kind.Address.Options(task.Ref))}
	})
	return result, nil
}

func (s *exportSpec) export(ctx context.Context, t *crossCloudTask, kind *provider.Kind) ([]provider.ExportedTask, error) {
	ref, cluster, opened := registry.Kinds.ParseRef(s.Name), registry.Kinds.ParseRef(s.Cluster), kind
	switch {
	case kind.Address.Name == "":
		// What has no name of its own, such as add-ons, is picked out of its cluster's export.
		opened, ref = registry.Kinds.Find(kind.Provider, provider.RoleCluster), cmp.Or(cluster, ref)
	case kind.Address.ClusterName == "" && !jsondoc.IsZero(s.Cluster):
		t.Warn(fmt.Sprintf("cluster does not say which %s to export; name does", kind.Noun))
	}
	ref = ref.Inside(cluster)
	ref.Location = cmp.Or(ref.Location, s.Location, t.region)
	resource, err := t.open(opened, ref)
	if err != nil {
		return nil, err
	}
	observed, err := t.observe(ctx, resource)
	if err != nil {
		return nil, err
	}
	if observed.Phase.Changing() {
		t.Warn(fmt.Sprintf("the %s is %s, so the export may soon be out of date", resource, observed.Phase))
	}
	tasks, err := reconcile.Retry(ctx, t.reconcile, func(ctx context.Context) ([]provider.ExportedTask, error) {
		return resource.Export(ctx, observed, s.Children || opened != kind)
	})
	if err != nil {
		return nil, fmt.Errorf("export the %s: %w", resource, err)
	}
	return slices.DeleteFunc(tasks, func(task provider.ExportedTask) bool { return opened != kind && task.Kind != kind }), nil
}

func title(task provider.ExportedTask) string {
	if task.Ref.Name == "" {
		return fmt.Sprintf("Keep the %s of %s", task.Kind.Noun, task.Ref.ClusterName)
	}
	return fmt.Sprintf("Keep the %s %s", task.Kind.Noun, task.Ref.Name)
}

func action(task provider.ExportedTask) string { return "cloudkube.clusters." + task.Kind.Module }
