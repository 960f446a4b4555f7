package gke

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/api/container/v1"

	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

func parse(source string) jsondoc.Object { return jsondoc.AsObject(jsondoc.ParseOrNil([]byte(source))) }

// offline is a scope whose versions are cached, so that planning sends nothing.
func offline() *locationScope {
	all := []string{"1.30.9-gke.1", "1.31.5-gke.1", "1.31.7-gke.1", "1.32.2-gke.1", "1.33.1-gke.1", "1.33.4-gke.1"}
	return &locationScope{Scope: gcp.Scope{Client: &google.Client{}}, offered: &google.Versions{
		ValidMasterVersions: all, ValidNodeVersions: all, DefaultClusterVersion: "1.31.5-gke.1",
		Channels: []*container.ReleaseChannelConfig{
			{Channel: "STABLE", ValidVersions: all[:4], DefaultVersion: "1.31.5-gke.1"},
			{Channel: "RAPID", ValidVersions: all[3:], DefaultVersion: "1.33.4-gke.1"},
		},
	}}
}

func TestControlPlaneUpgradePaths(t *testing.T) {
	const on130 = `"currentMasterVersion": "1.30.9-gke.1"`
	const withPool = on130 + `, "nodePools": [{"name": "default-pool", "version": "1.30.9-gke.1"}]`
	for name, c := range map[string]struct {
		live, desired string
		upgradesPools bool
		steps         []string
		disruptive    bool
		err           string
	}{
		"a minor takes the default patch": {live: on130, desired: `"masterVersion": "1.31"`, steps: []string{"upgrade/1.31.5-gke.1"}},
		"a patch that is not offered takes the next": {
			live: `"currentMasterVersion": "1.31.5-gke.1"`, desired: `"masterVersion": "1.31.6"`, steps: []string{"upgrade/1.31.7-gke.1"},
		},
		"one minor at a time": {
			live: on130, desired: `"masterVersion": "1.33"`, steps: []string{"upgrade/1.31.5-gke.1", "upgrade/1.32.2-gke.1", "upgrade/1.33.4-gke.1"},
		},
		"a pool that would trail by three minors": {live: withPool, desired: `"masterVersion": "1.33"`, err: `{"default-pool":"1.30.9-gke.1"} more than 2 minor`},
		"such a pool is upgraded on the way": {
			live: withPool, desired: `"masterVersion": "1.33"`, upgradesPools: true, disruptive: true,
			steps: []string{"upgrade/1.31.5-gke.1", "upgrade/1.32.2-gke.1", "upgrade_pool/default-pool/1.32.2-gke.1", "upgrade/1.33.4-gke.1"},
		},
		"a pool that is to be removed holds nothing back": {
			live: withPool, desired: `"masterVersion": "1.33", "removeDefaultNodePool": true`, disruptive: true,
			steps: []string{"update/remove_default_node_pool", "upgrade/1.31.5-gke.1", "upgrade/1.32.2-gke.1", "upgrade/1.33.4-gke.1"},
		},
		"the old channel serves until the new one has the running minor": {
			live: on130 + `, "releaseChannel": {"channel": "STABLE"}`, desired: `"masterVersion": "1.33", "releaseChannel": {"channel": "RAPID"}`,
			steps: []string{"upgrade/1.31.5-gke.1", "upgrade/1.32.2-gke.1", "update/release_channel", "upgrade/1.33.4-gke.1"},
		},
		"a version that the channel lacks": {
			live: on130 + `, "releaseChannel": {"channel": "STABLE"}`, desired: `"masterVersion": "1.33"`, err: "the STABLE channel offers nothing that matches 1.33",
		},
		"a minor on the way that the channel lacks": {
			live: on130 + `, "releaseChannel": {"channel": "RAPID"}`, desired: `"masterVersion": "1.33"`, err: "leads through 1.31",
		},
	} {
		t.Run(name, func(t *testing.T) {
			desired, object := parse("{"+c.desired+"}"), parse("{"+c.live+"}")
			observed := reconcile.Observation{Object: object, Derived: deriveCluster(object)}
			var differ schema.Differ
			calls := differ.Calls(Cluster.Fields(), desired, observed.Comparable(), differ.Diff(Cluster.Fields(), desired, observed.Comparable()))
			steps, err := (&cluster{locationScope: offline(), desired: desired, upgradesPools: c.upgradesPools}).PlanUpdate(t.Context(), observed, calls)
			if c.err != "" {
				require.ErrorContains(t, err, c.err)
				return
			}
			require.NoError(t, err)
			var ids []string
			for _, step := range steps {
				ids = append(ids, step.ID)
			}
			require.Equal(t, c.steps, ids)
			require.Equal(t, c.disruptive, slices.ContainsFunc(steps, func(step reconcile.Step) bool { return step.Changes[0].Disruptive }))
		})
	}
}

func TestAPoolsVersion(t *testing.T) {
	const master = "1.33.1-gke.1"
	for minimum, c := range map[string]struct{ version, err string }{
		"1.33":   {version: master},
		"1.31":   {version: "1.31.7-gke.1"},
		"1.33.4": {version: "1.33.4", err: "newer than the control plane"},
		"1.30":   {err: "more than 2 minor versions behind"},
		"1.29":   {err: "GKE offers nothing for nodes that matches 1.29"},
	} {
		creation := newCreation(NodePool.Fields(), nil)
		version, err := (&pool{locationScope: offline()}).nodeVersion(t.Context(), creation, minimum, jsondoc.Object{"currentMasterVersion": master})
		err = cmp.Or(err, creation.obstacles())
		require.Equal(t, c.version, version, minimum)
		if c.err == "" {
			require.NoError(t, err, minimum)
		} else {
			require.ErrorContains(t, err, c.err, minimum)
		}
	}
}
