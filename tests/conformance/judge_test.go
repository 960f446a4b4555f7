package conformance

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/tests/emulator"
)

// The tests here let the emulator judge a run: by its own count of disturbed nodes, and by its own documents before and after.

// drawValue gives a field any value of its type, from a small range so that values meet and clash.
func drawValue(r *rapid.T, f *schema.Field) any {
	if known, listed := knownValues[f.OptionPath()]; listed {
		return args("value: " + rapid.SampledFrom(known).Draw(r, f.Name))["value"]
	}
	switch {
	case f.Kind == schema.Block:
		block := jsondoc.AsObject(sample(f, nil))
		for _, member := range f.Fields {
			if block[member.Option] != nil {
				block[member.Option] = drawValue(r, member)
			}
		}
		return block
	case f.Kind == schema.List && rapid.IntRange(0, 3).Draw(r, "entries") > 0:
		return []any{drawValue(r, f.Elem)}
	case f.Kind == schema.List:
		return []any{}
	case f.Kind == schema.Bool:
		return rapid.Bool().Draw(r, f.Name)
	case f.Kind == schema.Int || f.Kind == schema.Int64:
		return rapid.SampledFrom([]int{0, 1, 2, 4, 9, 50}).Draw(r, f.Name)
	case f.Kind == schema.String && f.Enum != nil:
		return rapid.SampledFrom(f.Enum).Draw(r, f.Name)
	}
	return sample(f, nil)
}

// knownValues holds values in YAML for the options where a made-up one would only be refused.
var knownValues = map[string][]string{
	"locations":           {"[us-central1-a]", "[us-central1-a, us-central1-b]", "[us-central1-a, us-central1-c, us-central1-f]"},
	"master_version":      {`"1.33"`, `"1.34"`, "latest"},
	"version":             {`"1.33"`, "latest"},
	"kubernetes_version":  {`"1.33"`, "latest"},
	"bare_metal_version":  {`"1.33"`, "latest"},
	"config.machine_type": {"e2-medium", "e2-standard-4"},
	"node_template":       {"tmpl-a"},
	"addons":              {"[{name: logtail-ds}]", "[{name: poseidon}, {name: arms-prometheus}]"},
	"annotations":         {"{}", "{a: b}", "{preview.baremetal.cluster.gke.io/feature: enable}"},

	"node_pool_config.node_configs":                      {"[10.0.0.21]", "[10.0.0.21, 10.0.0.22, 10.0.0.23]", "[10.0.0.22, 10.0.0.23]"},
	"maintenance_config.maintenance_address_cidr_blocks": {"[]", "[10.0.0.0/24]", "[10.0.0.21/32]", "[10.9.0.0/16]"},
}

var sizingWords = regexp.MustCompile(`size$|count$|instances$|nodes$|locations|taints|version$|autoscaling|auto_scaling|node_configs`)

// drawChange picks from all fields that change in place. Half of the time it keeps to those about sizes, zones, versions and taints.
func drawChange(r *rapid.T, s subject) object {
	leaves := lo.Filter(cloudLeaves(s.module), func(f *schema.Field, _ int) bool { return f.Name != "name" && (f.Route != nil || s.immutable) })
	if sizing := lo.Filter(leaves, func(f *schema.Field, _ int) bool { return sizingWords.MatchString(f.OptionPath()) }); len(sizing) > 0 && rapid.Bool().Draw(r, "sizing") {
		leaves = sizing
	}
	change := object{}
	for _, f := range rapid.SliceOfNDistinct(rapid.SampledFrom(leaves), 1, 3, (*schema.Field).Path).Draw(r, "fields") {
		jsondoc.Put(change, f.OptionPath(), drawValue(r, f))
	}
	return change
}

// startStates gives, for each module, ways to bring its resource into being with running nodes. Each returns the task that names it.
func startStates(s subject) []func(*world) object {
	made := func(task object, then ...func(*world)) func(*world) object {
		return func(w *world) object {
			w.ok(s.module, task)
			for _, step := range then {
				step(w)
			}
			return lo.PickByKeys(task, []string{"name", "location", "zone", "region", "cluster", "cluster_name"})
		}
	}
	const zone = "us-central1-a"
	uneven := func(w *world) {
		w.SetPoolZoneSizes(emulator.Project, zone, "demo", "web", map[string]int{zone: 1, "us-central1-b": 9, "us-central1-c": 9})
	}
	return append(map[string][]func(*world) object{
		gke.Cluster.Name: {
			made(cluster(), func(w *world) { w.ok(gke.NodePool, pool(`locations: [us-central1-f]`)) }),
			made(cluster(`autoscaling: {enable_node_autoprovisioning: true, resource_limits: [{resource_type: cpu, maximum: 99}, {resource_type: memory, maximum: 999}]}`),
				func(w *world) { w.AddAutoprovisionedPool(emulator.Project, zone, "demo", "nap", 3) }),
			made(args(`{name: demo, location: us-central1, autopilot: {enabled: true}}`)),
		},
		gke.NodePool.Name: {
			made(pool(`locations: [us-central1-a, us-central1-b, us-central1-c]`), uneven),
			made(pool(`{locations: [us-central1-a, us-central1-b, us-central1-c], autoscaling: {enabled: true, max_node_count: 10}}`), uneven),
		},
		gce.NodeGroup.Name:  {made(group(`{initial_size: 4, autoscaling_policy: {mode: "ON", min_nodes: 4, max_nodes: 9}}`))},
		onprem.Cluster.Name: {made(metal(bgpLB), func(w *world) { w.ok(onprem.NodePool, workers()) })},
		ack.Cluster.Name:    {made(ackCluster(`kubernetes_version: "1.32"`), func(w *world) { w.ok(ack.NodePool, ackPool(`scaling_group: {desired_size: 3}`)) })},
		ack.NodePool.Name: {
			made(ackPool(`scaling_group: {desired_size: 6}`)),
			made(ackPool(`auto_scaling: {enable: true, min_instances: 4, max_instances: 9}`)),
		},
	}[s.module.Name], made(s.create))
}

func TestNoNodeIsDisturbedUnlessAllowed(t *testing.T) {
	for _, s := range subjectsWithFields() {
		t.Run(s.module.Name, func(t *testing.T) {
			t.Parallel()
			applied, refused := 0, 0
			rapid.Check(t, func(r *rapid.T) {
				w, states := s.world(t), startStates(s)
				defer w.close()
				identity := states[rapid.IntRange(0, len(states)-1).Draw(r, "start")](w)
				// Some changes are allowed, so that later ones start from other states.
				for range 12 {
					allowed := rapid.IntRange(0, 3).Draw(r, "allowed") == 0
					task := with(deepMerge(identity, drawChange(r, s)), object{"allow_disruption": allowed})
					w.ClearDisruptions()
					out := w.run(s.module, task)
					if w.FinishOperations(); allowed {
						continue
					}
					require.Empty(r, w.Disruptions(), "by %s", jsondoc.Format(task))
					applied += lo.Ternary(out.changed() && !out.failed(), 1, 0)
					refused += lo.Ternary(strings.Contains(out.msg(), "allow_disruption is false"), 1, 0)
				}
			})
			require.True(t, s.immutable || applied >= 5, "only %d changes were applied", applied)
			require.True(t, s.immutable || s.module.Name == ack.Addons.Name || refused > 0, "no change was disruptive")
		})
	}
}

// shown is the emulator's own view of a subject's resource, flattened to option paths. It is empty for one that is absent.
func shown(w *world, s subject) object {
	const zone = "us-central1-a"
	named := func(documents []object, path, name string) object {
		return viaJSON[object](jsondoc.Find(documents, path, name))
	}
	ackID := jsondoc.Text(named(w.ACKClusters(), "name", "shop")["cluster_id"])
	var document object
	switch s.module.Name {
	case gke.Cluster.Name:
		if document = viaJSON[object](w.Cluster(emulator.Project, zone, "demo")); document != nil {
			document["masterVersion"] = document["currentMasterVersion"]
			document["removeDefaultNodePool"] = jsondoc.Find(jsondoc.Objects(document["nodePools"]), "name", "default-pool") == nil
		}
	case gke.NodePool.Name:
		if document = viaJSON[object](w.NodePool(emulator.Project, zone, "demo", "web")); document != nil {
			document["nodeCount"] = w.Cluster(emulator.Project, zone, "demo")["currentNodeCount"]
		}
	case gce.NodeGroup.Name:
		document = w.NodeGroup(emulator.Project, zone, "metal")
	case gce.NodeTemplate.Name:
		document = w.NodeTemplate(emulator.Project, "us-central1", "tmpl-a")
	case onprem.Cluster.Name, onprem.Admin.Name:
		if document = viaJSON[object](lo.Ternary(s.module.Name == onprem.Admin.Name, w.admin(), w.site())); document != nil {
			document["bareMetalVersion"] = jsondoc.Get(document, "status.version")
		}
	case onprem.NodePool.Name:
		document = w.BareMetalNodePool(emulator.Project, "us-west1", "site", "workers")
	case ack.Cluster.Name:
		if document = named(w.ACKClusters(), "name", "shop"); document != nil {
			document = with(document, shownBesideACKCluster(w, document))
		}
	case ack.NodePool.Name:
		if document = named(w.ACKNodePools(ackID), "nodepool_info.name", "web"); document != nil {
			// A roll shows only on the nodes.
			document["roll_nodes"] = lo.Map(nodesOfACKPool(w, ackID, document), func(node emulator.ACKInstance, _ int) any {
				return []any{node.Image, node.Runtime, node.RuntimeVersion, node.SystemDisksReplaced}
			})
		}
	case ackNode.Name:
		return shownNodes(w, ackID)
	case ackPermission.Name:
		return shownGrant(w, ackID)
	default:
		return shownAddons(w, ackID)
	}
	flat := object{}
	for _, f := range cloudLeaves(s.module) {
		flat[f.OptionPath()] = jsondoc.Get(viaJSON[object](document), f.Path())
	}
	if versions := document["node_pool_versions"]; versions != nil {
		flat["node_pool_versions"] = versions // a path in changes that is no option
	}
	return lo.Ternary(document == nil, object{}, with(flat, object{"state": "present"}))
}

func nodesOfACKPool(w *world, clusterID string, pool object) []emulator.ACKInstance {
	return lo.Filter(w.ACKNodes(clusterID), func(node emulator.ACKInstance, _ int) bool {
		return node.Pool == jsondoc.Get(pool, "nodepool_info.nodepool_id")
	})
}

// shownBesideACKCluster returns the true values that a cluster's detail lacks, or has under other names.
func shownBesideACKCluster(w *world, cluster object) object {
	id := jsondoc.Text(cluster["cluster_id"])
	logs, meta := w.ACKLogs(id), jsondoc.ParseOrNil([]byte(jsondoc.Text(cluster["meta_data"])))
	versions := object{}
	for _, pool := range w.ACKNodePools(id) {
		running := lo.Map(nodesOfACKPool(w, id, pool), func(node emulator.ACKInstance, _ int) string { return node.Version })
		versions[jsondoc.GetAs[string](pool, "nodepool_info.name")] = strings.Join(lo.Uniq(running), ", ")
	}
	return lo.Assign(w.ACKUnreported(id), object{
		"kubernetes_version":          cluster["current_version"],
		"node_pool_versions":          versions,
		"audit_log_config":            object{"enabled": jsondoc.Get(logs, "audit.audit_enabled"), "sls_project_name": jsondoc.Get(logs, "audit.sls_project_name")},
		"controlplane_log_components": jsondoc.Get(logs, "control_plane.components"),
		"controlplane_log_project":    jsondoc.Get(logs, "control_plane.log_project"),
		"controlplane_log_ttl":        jsondoc.Get(logs, "control_plane.log_ttl"),
		"encryption_provider_key":     jsondoc.Get(meta, "Capabilities.EncryptionKMSKeyId"),
		"disable_encryption":          jsondoc.Get(meta, "Capabilities.DisableEncryption"),
	})
}

func shownAddons(w *world, clusterID string) object {
	flat := object{}
	for _, name := range []string{"logtail-ds", "ack-node-problem-detector"} {
		if addon := w.ACKAddon(clusterID, name); addon != nil {
			flat["addons."+name+".state"], flat["addons."+name+".version"], flat["addons."+name+".config"] = "present", addon["version"], addon["config"]
		}
	}
	return flat
}

func TestAfterAnyFaultChangesIsWhatTheCloudShows(t *testing.T) {
	kinds := []string{
		emulator.FaultOperationError, emulator.FaultOperationStuck, emulator.FaultIgnore, emulator.Fault403, emulator.Fault503, emulator.FaultReset, emulator.FaultBusy,
	}
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean, failures := s.runClean(t), 0
			rapid.Check(t, func(r *rapid.T) {
				w := s.start(t)
				defer w.close()
				// The fault starts at one of the writes, and strikes that call alone, so that the task can still read.
				at := rapid.IntRange(0, len(clean.writes())-1).Draw(r, "write")
				write := clean.writes()[at]
				fault := emulator.Fault{
					Kind: rapid.SampledFrom(kinds).Draw(r, "kind"), Times: rapid.SampledFrom([]int{1, -1}).Draw(r, "times"),
					Method: write.Method, Action: write.Action, Path: lo.Ternary(write.Action == "", write.Path, ""),
				}
				fault.Skip = lo.CountBy(clean.writes()[:at], func(other emulator.Request) bool { return other.Method == write.Method && other.Path == write.Path })
				fault.After = (fault.Kind == emulator.Fault503 || fault.Kind == emulator.FaultReset) && rapid.Bool().Draw(r, "after")
				before := shown(w, s.subject)
				w.Inject(fault)
				out := w.run(s.module, with(s.task, object{"wait_timeout": 900}))
				after := shown(w, s.subject)
				failures += lo.Ternary(out.failed(), 1, 0)

				differs := func(path string, _ int) bool { return jsondoc.Format(before[path]) != jsondoc.Format(after[path]) }
				// The values inside a new resource are listed with its state, where the cloud shows them or not.
				onExisting := func(path string, _ int) bool {
					state := regexp.MustCompile(`^addons\.[^.]+\.`).FindString(path) + "state"
					return path == state || before[state] != nil
				}
				require.ElementsMatch(r, lo.Filter(lo.Filter(clean.paths(), onExisting), differs), lo.Filter(out.paths(), onExisting), out.msg())
				for _, change := range jsondoc.Objects(out.get("changes")) {
					if reached := after[jsondoc.Text(change["path"])]; out.failed() && change["before"] != nil && strings.HasSuffix(jsondoc.Text(change["path"]), "version") {
						require.Contains(r, reached, change["after"], "the version reached")
					}
					if change["path"] == "node_pool_versions" {
						for pool, version := range jsondoc.AsObject(change["after"]) {
							require.Contains(r, jsondoc.AsObject(after["node_pool_versions"])[pool], version, "the version that %s reached", pool)
						}
					}
				}
				require.Equal(r, after["remove_default_node_pool"] == true && s.task["remove_default_node_pool"] == true, slices.Contains(out.paths(), "remove_default_node_pool"))
			})
			require.Positive(t, failures)
		})
	}
}
