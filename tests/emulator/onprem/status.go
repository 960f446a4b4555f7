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
	adminUsers         = "securityConfig.authorization.adminUsers"
	workerConfig       = "nodePoolConfig"
	controlPlaneConfig = "controlPlane.controlPlaneNodePoolConfig." + workerConfig
)

// clusterConfigs are the paths of a cluster's pool configs.
var clusterConfigs = []string{
	controlPlaneConfig,
	"loadBalancer.metalLbConfig.loadBalancerNodePoolConfig." + workerConfig, "loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig." + workerConfig,
}

// poolConfigs returns every pool config of a cluster, or a pool's own.
func poolConfigs(document object) []object {
	var configs []object
	for _, path := range append([]string{workerConfig}, clusterConfigs...) {
		if config := doc.Child(document, path); config != nil {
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
	if s.showsDefaults {
		fillDefaults(k, document)
	}
	if k == pools {
		return
	}
	doc.Default(document, object{"nodeConfig.maxPodsPerNode": "110", "nodeAccessConfig.loginUser": "root"})
	if k == clusters {
		document[adminMembership] = s.membership(document, adminMembership)
		doc.Default(document, object{"nodeConfig.containerRuntime": "CONTAINERD"})
	}
	if doc.Has(document, "loadBalancer.bgpLbConfig") || doc.Bool(document, "networkConfig.multipleNetworkInterfacesConfig.enabled") {
		doc.Set(document, "networkConfig.advancedNetworking", true)
	}
}

// register gives a cluster its names on the admin cluster and in the fleet.
func (s *Service) register(res *resource) {
	doc.Default(res.doc, object{"localName": gapi.LastSegment(res.name)})
	if res.kind == admins { // One that is enrolled keeps its membership.
		doc.Default(res.doc, object{ownMembership: s.newMembership(res.name)})
		return
	}
	doc.Default(res.doc, object{"localNamespace": "cluster-" + doc.String(res.doc, "localName")})
	doc.Set(res.doc, ownMembership, s.newMembership(res.name))
	location, _, _ := strings.Cut(res.name, "/"+clusters.collection+"/")
	res.doc["adminClusterName"] = adminName(location, doc.String(res.doc, "adminClusterMembership"))
}

// newMembership names the membership that a cluster gets.
func (s *Service) newMembership(cluster string) string {
	project, _, _ := strings.Cut(withProject(cluster, s.projects.Number), "/locations/")
	return project + "/locations/global/memberships/" + gapi.LastSegment(cluster)
}

// adminName makes up a name for an admin cluster that is known only by its membership.
func adminName(location, membership string) string {
	project, _, _ := strings.Cut(membership, "/locations/")
	return project + "/locations/" + gapi.LastSegment(location) + "/bareMetalAdminClusters/" + gapi.LastSegment(membership)
}

func conditions(state string, op *operation) []any {
	return []any{object{"type": "Ready", "state": state, "message": op.message, "lastTransitionTime": timestamp(op.End)}}
}

// loopbackEndpoint stands in for the VIP, which a client would dial. It keeps the last two bytes.
func loopbackEndpoint(vip string) any {
	address, err := netip.ParseAddr(vip)
	if err != nil {
		return nil
	}
	bytes := address.As16()
	return netip.AddrFrom4([4]byte{127, 3, bytes[14], bytes[15]}).String()
}

// markRunning records the success of a create, an enrolment, an update or an upgrade.
func (s *Service) markRunning(op *operation) {
	res := op.target
	cluster := s.resources[res.cluster()]
	version := doc.String(cluster.doc, "status.version")
	changed := []*resource{res}
	if res.kind != pools && op.kind != "UPDATE" {
		annotate(op, version)
		version = doc.String(res.doc, "bareMetalVersion")
		res.recordOnly = false
		doc.Set(res.doc, "endpoint", loopbackEndpoint(doc.String(res.doc, "loadBalancer.vipConfig.controlPlaneVip")))
		changed = append(changed, s.poolsOf(res)...)
	}
	for _, each := range changed {
		delete(each.doc, "validationCheck")
		each.installed = true
		each.doc["state"], each.doc["updateTime"] = "RUNNING", timestamp(op.End)
		doc.Set(each.doc, "status", object{
			"version": version, "conditions": conditions("STATE_TRUE", op),
			"versions": object{"versions": []any{object{"version": version, "count": strconv.Itoa(len(s.allMachines(each)))}}},
		})
		if each.kind == pools && op.kind != "UPDATE" {
			doc.Patch(doc.Ensure(each.doc, "annotations"), object{annotationPrefix + "version": version, annotationPrefix + "gke-version": version})
		}
	}
	if res.kind != pools && len(op.warnings) > 0 {
		doc.Set(res.doc, "validationCheck", op.validationCheck())
	}
}

// showDrained lists the machines that a cluster's maintenance ranges cover.
func (s *Service) showDrained(res *resource, view object) {
	var drained []any
	holds := covered(view)
	for _, machine := range s.allMachines(res) {
		if holds(machine) {
			drained = append(drained, object{"nodeIp": machine})
		}
	}
	doc.Set(view, "maintenanceStatus.machineDrainStatus.drainedMachines", drained)
}
