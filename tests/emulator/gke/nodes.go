package gke

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
	"cloudkube/clusters/tests/emulator/kubetest"
)

var taintEffects = map[string]string{"NO_SCHEDULE": "NoSchedule", "PREFER_NO_SCHEDULE": "PreferNoSchedule", "NO_EXECUTE": "NoExecute"}

// vmsNamed counts for the whole process, because services may share one Kubernetes cluster.
var vmsNamed atomic.Int64

// vm is a place in an instance group. A shrink takes the last places.
type vm struct {
	groupURL string
	index    int
}

func (c *cluster) vms(pool object, zone string) []vm {
	var vms []vm
	for _, url := range doc.List[string](pool, "instanceGroupUrls") {
		for i := 0; i < c.size(pool, zone) && strings.Contains(url, groupsPath(c.Project, zone)); i++ {
			vms = append(vms, vm{url, i})
		}
	}
	return vms
}

// vmName is the group's name with four characters in place of "grp".
func (s *Service) vmName(v vm) string {
	if s.vmNames[v] == "" {
		// The stride shares no factor with the range, so it visits every suffix once.
		const suffixes, stride = 36 * 36 * 36 * 36, 1038049
		suffix := strconv.FormatInt(vmsNamed.Add(1)*stride%suffixes, 36)
		s.vmNames[v] = fmt.Sprintf("%s%04s", strings.TrimSuffix(gapi.LastSegment(v.groupURL), "grp"), suffix)
	}
	return s.vmNames[v]
}

// Nodes returns the VMs that have joined Kubernetes, and forgets the names of those that are gone.
func (s *Service) Nodes() []kubetest.Node {
	var nodes []kubetest.Node
	present := map[vm]bool{}
	for _, c := range s.clusters {
		for _, pool := range c.pools() {
			joined := s.joined(c, pool)
			for _, zone := range doc.List[string](pool, "locations") {
				for _, v := range c.vms(pool, zone) {
					if present[v] = true; joined {
						nodes = append(nodes, c.node(pool, zone, s.vmName(v)))
					}
				}
			}
		}
	}
	maps.DeleteFunc(s.vmNames, func(v vm, _ string) bool { return !present[v] })
	return nodes
}

// Busy reports whether an operation runs, so that Nodes may change with time alone.
func (s *Service) Busy() bool {
	return slices.ContainsFunc(s.operations, func(op *operation) bool { return !op.done })
}

// joined is false for a pool that is being created or that failed.
func (s *Service) joined(c *cluster, pool object) bool {
	creating := slices.ContainsFunc(s.running(c.ID), func(op *operation) bool {
		return op.kind == "CREATE_CLUSTER" || op.kind == "CREATE_NODE_POOL" && op.pool == pool["name"]
	})
	return !creating && c.doc["status"] != "ERROR" && pool["status"] != "ERROR"
}

func (c *cluster) node(pool object, zone, name string) kubetest.Node {
	config := doc.Child(pool, "config")
	node := kubetest.Node{
		Name: name, ProviderID: "gce://" + c.Project + "/" + zone + "/" + name, Version: doc.String(pool, "version"),
		Region: gapi.RegionOf(zone), Zone: zone, MachineType: doc.String(config, "machineType"), OS: "linux", Arch: "amd64",
		CPUs: vCPUs(config), MemoryGiB: nodeResource(config, "memory"), Pods: cmp.Or(doc.Int(pool, "maxPodsConstraint.maxPodsPerNode"), 110),
		Labels: nodeLabels(pool, zone),
	}
	if windows(config) {
		node.OS = "windows"
	}
	if slices.Contains(armFamilies, machineFamily(config)) {
		node.Arch = "arm64"
	}
	for _, taint := range doc.List[object](config, "taints") {
		node.Taints = append(node.Taints, kubetest.Taint{
			Key: doc.String(taint, "key"), Value: doc.String(taint, "value"), Effect: taintEffects[doc.String(taint, "effect")],
		})
	}
	return node
}

func nodeLabels(pool object, zone string) map[string]string {
	const prefix = "cloud.google.com/"
	config := doc.Child(pool, "config")
	labels := map[string]string{
		prefix + "gke-nodepool": doc.String(pool, "name"), prefix + "gke-provisioning": "standard",
		prefix + "gke-boot-disk": doc.String(config, "diskType"), prefix + "gke-container-runtime": "containerd",
		prefix + "machine-family": machineFamily(config), "topology.gke.io/zone": zone,
	}
	for _, model := range []string{"preemptible", "spot"} {
		if doc.Bool(config, model) {
			labels[prefix+"gke-provisioning"], labels[prefix+"gke-"+model] = model, "true"
		}
	}
	for key, value := range doc.Child(config, "labels") {
		labels[key] = fmt.Sprint(value)
	}
	return labels
}
