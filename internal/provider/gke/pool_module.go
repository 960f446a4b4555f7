package gke

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// NodePool is the module gcp_container_node_pool.
var NodePool = ansible.Resource[poolOptions]{
	Name: "gcp_container_node_pool", Timeout: 2 * time.Hour, Body: poolSchema, Bind: bindPool,
}.Module()

type poolOptions struct {
	Name string `option:"name" required:"true" format:"trimmed" validate:"max=40,resource_name"`
	// google.cloud takes this, though the API only reports it.
	Conditions []any         `option:"conditions"`
	Parent     parentOptions `option:",squash"`
}

// parentOptions names the cluster that holds a pool.
type parentOptions struct {
	Cluster  string         `option:"cluster" required:"true" format:"link_path"`
	Location string         `option:"location" profile:"location,zone,region" aliases:"region,zone" format:"lower" validate:"omitempty,gcp_location"`
	Google   google.Options `option:",squash" profile:"*"`
}

func bindPool(t *ansible.Task, o *poolOptions, want jsondoc.Object) (ansible.Binding, error) {
	where, parent, badParent := o.Parent.bind(t)
	p := &pool{site: where, cluster: parent, id: o.Name}
	if o.Conditions != nil {
		t.Warn("conditions is set by the cloud and is ignored")
	}
	problems := []error{badParent}
	if !t.Absent && badParent == nil {
		problems = append(problems, checkZones(p.location, want), checkBootDisk(want), checkLimits(want))
	}
	return ansible.Binding{Resource: p}, errors.Join(problems...)
}

// bind takes the project and the location from the cluster's path where the task gives none.
func (o parentOptions) bind(t *ansible.Task) (where *site, cluster string, err error) {
	var problems []error
	cluster, location := o.Cluster, o.Location
	if strings.Contains(cluster, "/") {
		parts := schema.LinkParts(cluster)
		project, place := parts["projects"], cmp.Or(parts["locations"], parts["zones"])
		if len(parts) != 3 || project == "" || place == "" || parts["clusters"] == "" {
			problems = append(problems, schema.OptionErrorf("cluster", "needs a name, a registered result, or projects/P/locations/L/clusters/NAME"))
		}
		problems = append(problems, ansible.CheckName("cluster", "gcp_project", project), ansible.CheckName("cluster", "gcp_location", place))
		if given := o.Google.Project; given != "" && t.Explicit("project") && google.ProjectsDiffer(given, project) {
			problems = append(problems, schema.OptionErrorf("cluster", "is in the project %s, but project is %s", project, given))
		}
		if location != "" && t.Explicit("location") && location != place {
			problems = append(problems, schema.OptionErrorf("cluster", "is in %s, but location is %s", place, location))
		}
		cluster, location, o.Google.Project = parts["clusters"], place, project
	} else if location == "" {
		problems = append(problems, schema.OptionErrorf("location", "is required: the cluster's zone or region"))
	}
	client, badGoogle := google.New(o.Google, t.Host())
	problems = append(problems, ansible.CheckName("cluster", "resource_name", cluster), client.NeedProject(), badGoogle)
	return &site{Client: client, location: location, warn: t.Warn}, cluster, errors.Join(problems...)
}

// bootDiskTwins maps the flat disk settings of config to the members of bootDisk that mirror them.
var bootDiskTwins = [][2]string{{"diskSizeGb", "sizeGb"}, {"diskType", "diskType"}}

func checkBootDisk(want jsondoc.Object) error {
	var problems []error
	for _, twin := range bootDiskTwins {
		flat, nested := jsondoc.Get(want, "config."+twin[0]), jsondoc.Get(want, "config.bootDisk."+twin[1])
		if !jsondoc.IsZero(flat) && !jsondoc.IsZero(nested) && jsondoc.Text(flat) != jsondoc.Text(nested) {
			problems = append(problems, schema.OptionErrorf("config."+schema.SnakeCase(twin[0]), "contradicts config.boot_disk.%s", schema.SnakeCase(twin[1])))
		}
	}
	return errors.Join(problems...)
}

func checkLimits(want jsondoc.Object) error {
	for _, pair := range [][2]string{{"minNodeCount", "maxNodeCount"}, {"totalMinNodeCount", "totalMaxNodeCount"}} {
		least, most := jsondoc.Get(want, "autoscaling."+pair[0]), jsondoc.Get(want, "autoscaling."+pair[1])
		if most != nil && jsondoc.Number(least) > jsondoc.Number(most) {
			return schema.OptionErrorf("autoscaling."+schema.SnakeCase(pair[0]), "is above %s", schema.SnakeCase(pair[1]))
		}
	}
	return nil
}
