package emulator

import (
	"cmp"
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

// EditNodePool is EditCluster for one pool. It can set any status, known to the API or not.
func (s *Server) EditNodePool(project, location, cluster, pool string, edit func(pool map[string]any)) {
	must(locked(s, func(time.Time) error { return s.gke.EditPool(clusterID(project, location, cluster), pool, edit) }))
}

// SetPoolZoneSizes resizes single zones of a pool as the autoscaler would. Zones that it does not name stay.
func (s *Server) SetPoolZoneSizes(project, location, cluster, pool string, sizes map[string]int) {
	must(locked(s, func(time.Time) error {
		return s.gke.SetPoolZoneSizes(clusterID(project, location, cluster), pool, sizes)
	}))
}

// AddAutoprovisionedPool adds a running pool as node auto-provisioning would, on Autopilot too.
func (s *Server) AddAutoprovisionedPool(project, location, cluster, pool string, perZone int) {
	must(locked(s, func(time.Time) error {
		return s.gke.AddAutoprovisionedPool(clusterID(project, location, cluster), pool, perZone)
	}))
}

// StartPoolOperation keeps one pool busy with GKE's own work for d. Other pools can still be changed.
func (s *Server) StartPoolOperation(project, location, cluster, pool, operationType string, d time.Duration) {
	must(locked(s, func(now time.Time) error {
		return s.gke.StartPoolOperation(clusterID(project, location, cluster), pool, operationType, now, d)
	}))
}

// StartTwoStepUpgrade moves the control plane to a version of the next minor, as GKE
// does by itself. It emulates the old minor until the soak has passed.
func (s *Server) StartTwoStepUpgrade(project, location, cluster, version string, soak time.Duration) {
	must(locked(s, func(time.Time) error {
		return s.gke.StartTwoStepUpgrade(clusterID(project, location, cluster), version, soak)
	}))
}

// StartBlueGreenUpgrade puts a pool straight into the soak of an upgrade, as GKE does by itself.
// The pool's strategy becomes BLUE_GREEN, and it keeps its old version until the operation ends.
func (s *Server) StartBlueGreenUpgrade(project, location, cluster, pool, version string, soak time.Duration) {
	must(locked(s, func(time.Time) error {
		return s.gke.StartBlueGreenUpgrade(clusterID(project, location, cluster), pool, version, soak)
	}))
}

// RegisterInFleet joins a cluster to a project's fleet through the fleet API.
// The cluster then shows that project's number, and preRegistered.
func (s *Server) RegisterInFleet(project, location, cluster, fleetProject string) {
	must(locked(s, func(time.Time) error {
		return s.gke.RegisterInFleet(clusterID(project, location, cluster), fleetProject)
	}))
}

// AddUnknownField sets a field that the discovery document lacks, by its dotted path in
// the pool, or in the cluster if pool is "". Until Reset, requests may send it back.
func (s *Server) AddUnknownField(project, location, cluster, pool, path string, value any) {
	must(locked(s, func(time.Time) error {
		return s.gke.AddUnknownField(clusterID(project, location, cluster), pool, path, value)
	}))
}

type poolRef struct {
	clusterRef
	Pool string
}

type poolEditBody struct {
	poolRef
	Patch doc.Object
}

type zoneSizesBody struct {
	poolRef
	Sizes map[string]int
}

type poolOperationBody struct {
	operationBody
	Pool string
}

type twoStepBody struct {
	clusterRef
	Version string
	Seconds float64
}

type blueGreenBody struct {
	twoStepBody
	Pool string
}

type fleetBody struct {
	clusterRef
	FleetProject string `json:"fleet_project"`
}

type unknownFieldBody struct {
	poolRef
	Path  string
	Value any
}

// gkeControls offers the methods above to playbooks.
func (s *Server) gkeControls(handle func(method, name string, serve func(*http.Request) (any, error))) {
	do := func(f func(now time.Time) error) error { return locked(s, f) }
	handle(http.MethodPost, "edit-pool", command(func(b poolEditBody) error {
		return do(func(time.Time) error {
			return s.gke.EditPool(b.id(), b.Pool, func(pool doc.Object) { doc.Patch(pool, b.Patch) })
		})
	}))
	handle(http.MethodPost, "pool-zone-sizes", command(func(b zoneSizesBody) error {
		return do(func(time.Time) error { return s.gke.SetPoolZoneSizes(b.id(), b.Pool, b.Sizes) })
	}))
	handle(http.MethodPost, "autoprovisioned-pool", command(func(b sizeBody) error {
		return do(func(time.Time) error { return s.gke.AddAutoprovisionedPool(b.id(), b.Pool, b.PerZone) })
	}))
	handle(http.MethodPost, "start-pool-operation", command(func(b poolOperationBody) error {
		return do(func(now time.Time) error {
			return s.gke.StartPoolOperation(b.id(), b.Pool, b.Type, now, seconds(b.Seconds))
		})
	}))
	handle(http.MethodPost, "two-step-upgrade", command(func(b twoStepBody) error {
		return do(func(time.Time) error { return s.gke.StartTwoStepUpgrade(b.id(), b.Version, seconds(b.Seconds)) })
	}))
	handle(http.MethodPost, "blue-green-upgrade", command(func(b blueGreenBody) error {
		return do(func(time.Time) error {
			return s.gke.StartBlueGreenUpgrade(b.id(), b.Pool, b.Version, seconds(b.Seconds))
		})
	}))
	handle(http.MethodPost, "register-in-fleet", command(func(b fleetBody) error {
		return do(func(time.Time) error { return s.gke.RegisterInFleet(b.id(), cmp.Or(b.FleetProject, b.id().Project)) })
	}))
	handle(http.MethodPost, "unknown-field", command(func(b unknownFieldBody) error {
		return do(func(time.Time) error { return s.gke.AddUnknownField(b.id(), b.Pool, b.Path, b.Value) })
	}))
}
