package ack

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	clusterModel = "DescribeClusterDetailResponseBody"
	basicSpec    = "ack.standard"
)

var (
	clusterName = regexp.MustCompile(`^[A-Za-z0-9\p{Han}][A-Za-z0-9\p{Han}-]{0,62}$`)
	proSpecs    = []string{"ack.pro.small", "ack.pro.xlarge", "ack.pro.2xlarge", "ack.pro.4xlarge"}
)

func (s *Service) createCluster(r *request) (any, error) {
	c, err := s.newCluster(r.body, r.Principal, r.Now)
	if err != nil {
		return nil, err
	}
	if name := doc.String(r.body, "name"); s.nameTaken(name, nil) {
		return nil, refuse("ClusterNameAlreadyExist", "cluster name %s already exist in your clusters", name)
	}
	r.cluster, s.clusters = c, append(s.clusters, c)
	var results []object
	for _, p := range c.pools {
		results = append(results, nodeResults(p.nodes)...)
	}
	return s.start(r, &task{
		kind: "cluster_create", clusterState: "initial", results: results,
		apply: func() error { return s.deployBundled(c) },
		abandon: func(failed bool) {
			if c.doc["state"] = "failed"; !failed {
				s.clusters = without(s.clusters, c)
			}
		},
	}), nil
}

func checkName(name string) error {
	if !clusterName.MatchString(name) {
		return aliapi.Invalid("A name is 1 to 63 letters, digits, Chinese characters or hyphens, and starts with no hyphen.")
	}
	return nil
}

func checkCreate(body object) error {
	return firstError(
		required(body, "name", "region_id"),
		checkName(doc.String(body, "name")),
		oneOf(body, "cluster_type", "ManagedKubernetes", "Kubernetes", "ExternalKubernetes"),
		oneOf(body, "cluster_spec", append([]string{basicSpec}, proSpecs...)...),
		oneOf(body, "kubernetes_version", versions...),
		oneOf(body, "proxy_mode", "ipvs", "iptables", "nftables"),
		oneOf(body, "ip_stack", "ipv4", "dual"),
		isCIDR(body, "service_cidr"),
		isCIDR(body, "container_cidr"),
		disjoint(body, "container_cidr", "service_cidr"),
		checkRetention(body, "controlplane_log_ttl"),
		checkSettings(body),
	)
}

func (s *Service) newCluster(body object, creator string, now time.Time) (*cluster, error) {
	if err := checkCreate(body); err != nil {
		return nil, err
	}
	c := &cluster{
		id: "c" + aliapi.Hex(32), creator: creator, doc: project(clusterModel, body),
		addons: map[string]*addon{}, replies: map[string]object{}, certificates: map[string][]string{}, unreported: object{},
	}
	version := cmp.Or(doc.String(body, "kubernetes_version"), versions[len(versions)-1])
	doc.Default(c.doc, object{
		"cluster_id": c.id, "state": "running", "created": timestamp(now), "updated": timestamp(now),
		"current_version": version, "init_version": version,
		"cluster_type": "ManagedKubernetes", "profile": "Default", "cluster_spec": basicSpec,
		"vpc_id":      cmp.Or(doc.String(body, "vpcid"), "vpc-"+aliapi.Hex(20)),
		"vswitch_ids": []string{"vsw-" + aliapi.Hex(20)}, "network_mode": "vpc",
		"security_group_id": "sg-" + aliapi.Hex(20), "resource_group_id": "rg-default",
		"service_cidr": "172.19.0.0/20", "proxy_mode": "ipvs", "ip_stack": "ipv4", "cluster_domain": "cluster.local",
		"timezone": "Asia/Shanghai", "deletion_protection": false, "private_zone": false, "meta_data": "{}",
		"worker_ram_role_name": "KubernetesWorkerRole-" + c.id[1:9],
		"rrsa_config.enabled":  doc.Bool(body, "enable_rrsa"),
	})
	if err := c.settleAutoCluster(body); err != nil {
		return nil, err
	}
	settleCluster(c.doc)
	s.setEndpoints(c, doc.Bool(body, "endpoint_public_access"))
	s.settleEndpoints(c, nil)
	c.keepUnreported(body)
	c.addResources(body)

	tags, err := mergeTags([]object{{"key": clusterTag, "value": c.id}}, doc.List[object](body, "tags"))
	if err := firstError(err, c.bundleAddons(doc.List[object](body, "addons"))); err != nil {
		return nil, err
	}
	doc.Set(c.doc, "tags", tags)
	if a := c.addons[terway]; a != nil {
		if s.quirks.RequirePodVSwitches && len(doc.List[string](body, "pod_vswitch_ids")) == 0 && doc.String(parseObject(a.config), "PodVswitchId") == "" {
			return nil, missing("With Terway, PodVswitchId in its config or pod_vswitch_ids")
		}
		delete(c.doc, "container_cidr")
		delete(c.doc, "node_cidr_mask")
	} else {
		doc.Default(c.doc, object{"container_cidr": "172.20.0.0/16", "node_cidr_mask": "25"})
	}
	c.initMetadata(body)
	c.initLogs(body)
	for _, fields := range doc.List[object](body, "nodepools") {
		p, err := c.newPool(fields, now)
		if err != nil {
			return nil, err
		}
		c.pools = append(c.pools, p)
		s.addNodes(p)
	}
	return c, nil
}

// settleCluster adds the defaults that also return after an update.
func settleCluster(document object) {
	doc.Default(document, object{"maintenance_window.enable": false, "operation_policy.cluster_auto_upgrade.enabled": false})
	if doc.Bool(document, "maintenance_window.enable") {
		doc.Default(document, object{"maintenance_window.duration": "3h", "maintenance_window.weekly_period": "Thursday"})
	}
}

// bundleAddons installs what a new cluster asks for, and the defaults that it does not disable.
func (c *cluster) bundleAddons(requested []object) error {
	for _, e := range catalogue() {
		if e.Default {
			c.putAddon(e.Name, &addon{version: cmp.Or(e.Bundled, e.latest(c.version()))})
		}
	}
	for _, item := range requested {
		name := doc.String(item, "name")
		if name == "flannel" {
			name = flannel
		}
		delete(c.addons, name)
		if doc.Bool(item, "disabled") {
			continue
		}
		wanted, err := c.planInstall(name, item)
		if err != nil {
			return err
		}
		if wanted != nil {
			c.putAddon(name, wanted)
		}
	}
	// Disabling Flannel by its running name asks for a cluster to which the user brings a network plugin.
	ownPlugin := slices.ContainsFunc(requested, func(item object) bool { return item["name"] == flannel && doc.Bool(item, "disabled") })
	if (c.addons[flannel] == nil) == (c.addons[terway] == nil) && !ownPlugin {
		return aliapi.Invalid("addons must hold one network add-on: flannel or %s.", terway)
	}
	return nil
}
