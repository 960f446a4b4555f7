package onprem

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const (
	adminUsers       = "securityConfig.authorization.adminUsers"
	annotationPrefix = "baremetal.cluster.gke.io/"
)

// poolConfigs returns every pool config of a cluster, or a pool's own.
func poolConfigs(document object) []object {
	var configs []object
	for _, parent := range []string{
		"", "controlPlane.controlPlaneNodePoolConfig.",
		"loadBalancer.metalLbConfig.loadBalancerNodePoolConfig.", "loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig.",
	} {
		if config := doc.Child(document, parent+"nodePoolConfig"); config != nil {
			configs = append(configs, config)
		}
	}
	return configs
}

// machines returns the addresses of a cluster's own nodes, or of a pool's.
func machines(document object) []string {
	var addresses []string
	for _, config := range poolConfigs(document) {
		addresses = append(addresses, texts(config, "nodeConfigs.nodeIp")...)
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// allMachines is machines with those of a cluster's pools.
func (s *Service) allMachines(res *resource) []string {
	addresses := machines(res.doc)
	for _, pool := range s.poolsOf(res) {
		addresses = append(addresses, machines(pool.doc)...)
	}
	return addresses
}

// normalise drops zero values and fills in what the server chooses.
func (s *Service) normalise(k *kind, document object) {
	types().OmitZeros(k.typeName, document)
	for _, config := range poolConfigs(document) {
		doc.Default(config, object{"operatingSystem": "LINUX"})
	}
	if k == pools {
		return
	}
	document["adminClusterMembership"] = withProject(doc.String(document, "adminClusterMembership"), s.projects.Number)
	doc.Default(document, object{
		"nodeConfig.maxPodsPerNode": "110", "nodeConfig.containerRuntime": "CONTAINERD", "nodeAccessConfig.loginUser": "root",
	})
	if doc.Has(document, "loadBalancer.bgpLbConfig") || doc.Bool(document, "networkConfig.multipleNetworkInterfacesConfig.enabled") {
		doc.Set(document, "networkConfig.advancedNetworking", true)
	}
}

// register gives a cluster its names on the admin cluster and in the fleet.
func (s *Service) register(res *resource) {
	id := gapi.LastSegment(res.name)
	project, _, _ := strings.Cut(withProject(res.name, s.projects.Number), "/locations/")
	doc.Default(res.doc, object{"localName": id})
	doc.Default(res.doc, object{"localNamespace": "cluster-" + doc.String(res.doc, "localName")})
	doc.Set(res.doc, "fleet.membership", project+"/locations/global/memberships/"+id)
	location, _, _ := strings.Cut(res.name, "/"+clusters.collection+"/")
	res.doc["adminClusterName"] = adminName(location, doc.String(res.doc, "adminClusterMembership"))
}

// adminName names the admin cluster that has a membership.
func adminName(location, membership string) string {
	project, _, _ := strings.Cut(membership, "/locations/")
	return project + "/locations/" + gapi.LastSegment(location) + "/bareMetalAdminClusters/" + gapi.LastSegment(membership)
}

func conditions(state string, op *operation) []any {
	return []any{object{"type": "Ready", "state": state, "message": op.message, "lastTransitionTime": timestamp(op.End)}}
}

// markRunning records the success of a create, an enrolment, an update or an upgrade.
func (s *Service) markRunning(op *operation) {
	res := op.target
	cluster := s.resources[res.cluster()]
	version := doc.String(cluster.doc, "status.version")
	changed := []*resource{res}
	if res.kind == clusters && op.kind != "UPDATE" {
		annotate(op, version)
		version = doc.String(res.doc, "bareMetalVersion")
		res.recordOnly = false
		doc.Set(res.doc, "endpoint", doc.Get(res.doc, "loadBalancer.vipConfig.controlPlaneVip"))
		changed = append(changed, s.poolsOf(res)...)
	}
	for _, each := range changed {
		delete(each.doc, "validationCheck")
		each.doc["state"], each.doc["updateTime"] = "RUNNING", timestamp(op.End)
		doc.Set(each.doc, "status", object{
			"version": version, "conditions": conditions("STATE_TRUE", op),
			"versions": object{"versions": []any{object{"version": version, "count": strconv.Itoa(len(s.allMachines(each)))}}},
		})
		if each.kind == pools && op.kind != "UPDATE" {
			doc.Patch(doc.Ensure(each.doc, "annotations"), object{annotationPrefix + "version": version, annotationPrefix + "gke-version": version})
		}
	}
}

// annotate adds the server's annotations. A patch that drops them loses them.
func annotate(op *operation, oldVersion string) {
	annotations := doc.Ensure(op.target.doc, "annotations")
	doc.Patch(annotations, object{
		"onprem.cluster.gke.io/user-cluster-resource-link":      "//gkeonprem.googleapis.com/" + op.target.name,
		"alpha." + annotationPrefix + "cluster-metrics-webhook": "true",
		annotationPrefix + "operation":                          strings.ToLower(op.kind),
		annotationPrefix + "operation-id":                       gapi.LastSegment(op.name),
		annotationPrefix + "start-time":                         timestamp(op.Start),
	})
	if op.kind == "UPGRADE" {
		annotations[annotationPrefix+"upgrade-from-version"] = oldVersion
	}
}

// showDrained lists the machines that a cluster's maintenance ranges cover.
func (s *Service) showDrained(res *resource, view object) {
	var drained []any
	for _, machine := range s.allMachines(res) {
		address, _ := netip.ParseAddr(machine) // No range holds a bad address.
		if slices.ContainsFunc(texts(view, maintenanceRanges), func(text string) bool { return parseRange(text).holds(address) }) {
			drained = append(drained, object{"nodeIp": machine})
		}
	}
	doc.Set(view, "maintenanceStatus.machineDrainStatus.drainedMachines", drained)
}
