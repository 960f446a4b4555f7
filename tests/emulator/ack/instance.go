package ack

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

var (
	instanceID = regexp.MustCompile(`^i-[a-z0-9]+$`)
	// addressesGiven counts for the whole process, because services may share one Kubernetes cluster.
	addressesGiven atomic.Int64
)

// Instance is the true state of an ECS instance that is a node, or was one.
type Instance struct {
	ID string `json:"instance_id"`
	// Cluster, Pool and Name are empty once it has left.
	Cluster string `json:"cluster_id"`
	Pool    string `json:"nodepool_id"`
	Name    string `json:"node_name"`

	Version        string `json:"kubernetes_version"`
	Image          string `json:"image_id"`
	Runtime        string `json:"runtime"`
	RuntimeVersion string `json:"runtime_version"`
	// Config is the node_config that reached it, with the sysctls that ACK does not report.
	Config doc.Object `json:"node_config"`

	Attached bool `json:"attached"`
	// Password is the one that it was attached with.
	Password string `json:"password"`
	// SystemDisksReplaced counts attachments and upgrades that wiped its system disk.
	SystemDisksReplaced int  `json:"system_disks_replaced"`
	DataDiskFormatted   bool `json:"data_disk_formatted"`
	Released            bool `json:"released"`
}

// machine is the part of a node that outlives its time in a cluster.
type machine struct {
	id, address, instanceName, instanceType, spotStrategy string
	created                                               time.Time
	// systemDisks counts the replacements of its system disk.
	systemDisks         int
	formatted, released bool
}

func newAddress() string {
	n := addressesGiven.Add(1)
	return fmt.Sprintf("10.%d.%d.%d", n/250/256, n/250%256, 1+n%250)
}

func (n *node) instance(cluster, pool, name string) Instance {
	return Instance{
		ID: n.id, Cluster: cluster, Pool: pool, Name: name,
		Version: n.setup[versionKey], Image: n.setup["image_id"], Runtime: n.setup["runtime_type"], RuntimeVersion: n.setup["runtime_version"],
		Config: doc.Child(doc.Clone(n.config), "node_config"), Attached: n.attached, Password: n.password,
		SystemDisksReplaced: n.systemDisks, DataDiskFormatted: n.formatted, Released: n.released,
	}
}

// Instances returns the nodes of every cluster, oldest first in each pool, and then those that have left.
func (s *Service) Instances() []Instance {
	instances := []Instance{}
	for _, c := range s.clusters {
		for _, p := range c.pools {
			for _, n := range p.nodes {
				instances = append(instances, n.instance(c.id, p.id, n.name))
			}
		}
	}
	for _, n := range s.departed {
		instances = append(instances, n.instance("", "", ""))
	}
	return instances
}

// checkAttachable lets any well-formed id pass, unless its instance is known to be taken or gone.
func (s *Service) checkAttachable(id string) error {
	var known Instance
	for _, instance := range s.Instances() {
		if instance.ID == id {
			known = instance
		}
	}
	for _, t := range s.tasks {
		if t.running() && slices.ContainsFunc(t.joining, func(n *node) bool { return n.id == id }) {
			known.Cluster = t.cluster.id
		}
	}
	switch {
	case !instanceID.MatchString(id):
		return malformed("%q is not the id of an instance.", id)
	case known.Cluster != "":
		return refuse("ErrorInstanceAlreadyInCluster", "Instance %s is in cluster %s already.", id, known.Cluster)
	case known.Released || slices.Contains(s.quirks.AbsentInstances, id):
		return notFound("ErrorInstanceNotFound", "Instance %s is not found.", id)
	}
	return nil
}

// adopt returns the node that an instance becomes. It keeps its type, address and billing, and gets a new system disk.
func (s *Service) adopt(r *request, p *pool, id string) *node {
	n := p.newNode()
	n.id, n.instanceName, n.instanceType, n.spotStrategy, n.created = id, "ecs-"+id[2:], "ecs.g7.xlarge", "NoSpot", r.Now
	n.setup[chargeKey] = "PostPaid"
	for _, former := range s.departed {
		if former.id == id {
			n.machine, n.setup[chargeKey] = former.machine, former.setup[chargeKey]
		}
	}
	if r.body["keep_instance_name"] == false {
		n.instanceName = p.workerName()
	}
	n.name, n.attached, n.password = p.nodeName(n.address), true, cmp.Or(doc.String(r.body, "password"), p.password)
	n.systemDisks++
	n.formatted = n.formatted || doc.Bool(r.body, "format_disk")
	return n
}

func (s *Service) attachInstances(r *request) (any, error) {
	p, err := r.writablePool()
	if err := firstError(err, required(r.body, "instances"), atMost(r.body, "instances", 100), checkPassword(r.body, "password")); err != nil {
		return nil, err
	}
	if doc.Bool(p.doc, autoMode) {
		return nil, aliapi.Invalid("Instances cannot be added to a node pool in auto mode.")
	}
	t := &task{kind: "nodepool_attach", pool: p, poolState: "scaling", clusterState: "scaling"}
	ids := doc.List[string](r.body, "instances")
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			return nil, aliapi.Invalid("instances has %s twice.", id)
		}
		if err := s.checkAttachable(id); err != nil {
			return nil, err
		}
		t.joining = append(t.joining, s.adopt(r, p, id))
	}
	t.apply = func() error {
		s.departed = only(s.departed, func(n *node) bool { return !slices.Contains(ids, n.id) })
		p.nodes = append(p.nodes, t.joining...)
		resize(p.doc, len(p.nodes))
		s.join(p, t.joining)
		t.results = nodeResults(t.joining)
		return nil
	}
	return s.startOnPool(r, t), nil
}
