package ack

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// Quirks are things that ACK does at times, or may do. The zero value has none.
type Quirks struct {
	// Region makes the endpoint that region's, so that it finds no other's clusters or tasks by id.
	Region string `json:"region"`
	// StaleList makes DescribeClustersV1 show the clusters as they are when the quirks are set.
	StaleList bool `json:"stale_list"`
	// Unlisted are the ids or names of the clusters that DescribeClustersV1 misses.
	Unlisted []string `json:"unlisted"`
	// EmptyReplies are the actions that answer {} when they succeed.
	EmptyReplies []string `json:"empty_replies"`
	// BusyCode replaces the code of each refusal of a busy cluster, the fault's included.
	BusyCode string `json:"busy_code"`
	// AbsentAddonCode is the code of GetClusterAddonInstance's 404, in place of AddonNotFound.
	AbsentAddonCode string `json:"absent_addon_code"`
	// NodesStayBehind makes UpgradeCluster upgrade the control plane alone, whatever master_only says.
	NodesStayBehind bool `json:"nodes_stay_behind"`
	// FailingNodes is how many of the next new nodes fail to join. Their tasks succeed.
	FailingNodes int `json:"failing_nodes"`
	// SkippedNodes is how many nodes the next pool upgrades and changes of node config pass over without a word.
	SkippedNodes int `json:"skipped_nodes"`
	// FailingUpdates is how many nodes fail in those tasks. They show in task_result, and count towards max_failed_nodes.
	FailingUpdates int `json:"failing_updates"`
	// NoKubeletVersion leaves the kubelet out of every pool's node_components.
	NoKubeletVersion bool `json:"no_kubelet_version"`
	// CheckFindings are the items that pre-checks do not pass.
	CheckFindings []Finding `json:"check_findings"`
	// ChecksAlwaysSucceed makes a pre-check's status Succeeded whatever it found.
	ChecksAlwaysSucceed bool `json:"checks_always_succeed"`
	// AbsentInstances are the ids of ECS instances that do not exist.
	AbsentInstances []string `json:"absent_instances"`
	// UnjoinableInstances are the ids of those that fail to join when attached. Their tasks succeed.
	UnjoinableInstances []string `json:"unjoinable_instances"`
	// DependencyRefusals is how many DeleteCluster calls get DependencyViolation.Resource. -1 is all.
	DependencyRefusals int `json:"dependency_refusals"`
	// NextTaskState gives, by action, the state that its next task enters in place of succeeding.
	NextTaskState map[string]string `json:"next_task_state"`
	// FailedRollouts gives, by add-on, why a new config or version fails. The instance shows it all the same.
	FailedRollouts map[string]string `json:"failed_rollouts"`
	// KubeconfigServer is the loopback URL that kubeconfigs name, whatever master_url says.
	KubeconfigServer string `json:"kubeconfig_server"`
	// AcceptDisputedUpdates lets a pool's security_group_ids and node_name_mode change.
	AcceptDisputedUpdates bool `json:"accept_disputed_updates"`
	// KeepRRSA refuses to turn RRSA off.
	KeepRRSA bool `json:"keep_rrsa"`
	// RequirePodVSwitches refuses a new Terway cluster that names no vSwitches for its pods.
	RequirePodVSwitches bool `json:"require_pod_vswitches"`
}

// SetQuirks replaces all the quirks.
func (s *Service) SetQuirks(q Quirks) error {
	for _, action := range slices.AppendSeq(slices.Clone(q.EmptyReplies), maps.Keys(q.NextTaskState)) {
		if !slices.ContainsFunc(s.routes(), func(r route) bool { return r.action == action }) {
			return fmt.Errorf("unknown ACK action %q", action)
		}
	}
	if min(q.FailingNodes, q.SkippedNodes, q.FailingUpdates) < 0 || q.DependencyRefusals < -1 {
		return errors.New("a count of nodes cannot be negative, nor dependency refusals below -1")
	}
	if slices.ContainsFunc(q.CheckFindings, func(f Finding) bool { return f.Name == "" || f.level() != errorLevel && f.Level != warningLevel }) {
		return errors.New("a check finding needs a name, and its level is error or warning")
	}
	if q.KubeconfigServer != "" && !onLoopback(q.KubeconfigServer) {
		return fmt.Errorf("the kubeconfig's server %q is not a URL on loopback", q.KubeconfigServer)
	}
	q.Unlisted, q.EmptyReplies = slices.Clone(q.Unlisted), slices.Clone(q.EmptyReplies)
	q.AbsentInstances, q.UnjoinableInstances = slices.Clone(q.AbsentInstances), slices.Clone(q.UnjoinableInstances)
	q.CheckFindings = slices.Clone(q.CheckFindings)
	q.NextTaskState, q.FailedRollouts = maps.Clone(q.NextTaskState), maps.Clone(q.FailedRollouts)
	s.quirks, s.staleList = q, s.Clusters()
	return nil
}

func onLoopback(server string) bool {
	parsed, err := url.Parse(server)
	if err != nil {
		return false
	}
	address, _ := netip.ParseAddr(parsed.Hostname()) // A name gives an address that is not loopback.
	return address.IsLoopback() || parsed.Hostname() == "localhost"
}

func (s *Service) serveWithQuirks(call *core.Call, route route) (any, error) {
	reply, err := s.serve(call, route)
	if refusal, ok := errors.AsType[*core.Response](err); ok {
		return nil, s.recode(refusal)
	}
	if slices.Contains(s.quirks.EmptyReplies, route.action) {
		reply = object{}
	}
	return reply, err
}

// recode gives a busy cluster's refusal the code that the quirks ask for.
func (s *Service) recode(refusal *core.Response) *core.Response {
	body, _ := refusal.Body.(object)
	busy := []string{aliapi.StatusForbidden, aliapi.StatusUnsupported, aliapi.ClusterStatusForbidden}
	if s.quirks.BusyCode != "" && slices.Contains(busy, doc.String(body, "code")) {
		body["code"] = s.quirks.BusyCode
	}
	return refusal
}

var regionalHost = regexp.MustCompile(`^cs(?:-[a-z-]+)?\.([a-z0-9-]+)\.aliyuncs\.com(?::\d+)?$`)

// serves reports whether the endpoint that a request went to knows a cluster.
func (s *Service) serves(r *request, c *cluster) bool {
	region := s.quirks.Region
	if match := regionalHost.FindStringSubmatch(r.Host); match != nil {
		region = match[1]
	}
	return region == "" || region == c.doc["region_id"]
}

func (s *Service) findFor(r *request, id string) *cluster {
	if c := s.find(id); c != nil && s.serves(r, c) {
		return c
	}
	return nil
}

// listed returns the clusters that a list draws on. Only the regional list is always right.
func (s *Service) listed(action string) []object {
	views := s.Clusters()
	if action != "DescribeClustersV1" {
		return views
	}
	if s.quirks.StaleList {
		views = slices.Clone(s.staleList)
	}
	return slices.DeleteFunc(views, func(view object) bool {
		return slices.Contains(s.quirks.Unlisted, doc.String(view, "cluster_id")) || slices.Contains(s.quirks.Unlisted, doc.String(view, "name"))
	})
}
