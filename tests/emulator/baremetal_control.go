package emulator

import (
	"cmp"
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/onprem"
)

// bareMetalRef names a cluster, or with Pool one of its pools.
type bareMetalRef struct{ Project, Location, Cluster, Pool string }

func (r bareMetalRef) name() string {
	cluster := onprem.ClusterName(cmp.Or(r.Project, Project), r.Location, r.Cluster)
	if r.Pool == "" {
		return cluster
	}
	return onprem.PoolName(cluster, r.Pool)
}

type bareMetalEditBody struct {
	bareMetalRef
	Patch doc.Object
}

type machineBody struct {
	bareMetalRef
	Address string
}

type blockBody struct {
	Version string
	Blocked bool
}

func (s *Server) controlBareMetal(handle addControl) {
	handle(http.MethodPost, "edit-bare-metal", command(func(b bareMetalEditBody) error {
		return locked(s, func(time.Time) error { return s.onprem.Edit(b.name(), func(o doc.Object) { doc.Patch(o, b.Patch) }) })
	}))
	handle(http.MethodPost, "kill-machine", command(func(b machineBody) error {
		return locked(s, func(time.Time) error { return s.onprem.KillMachine(b.name(), b.Address) })
	}))
	handle(http.MethodPost, "block-version", command(func(b blockBody) error {
		return locked(s, func(time.Time) error { return s.onprem.BlockVersion(b.Version, b.Blocked) })
	}))
	handle(http.MethodPost, "admin-unreachable", command(func(b struct{ Unreachable bool }) error {
		s.SetAdminUnreachable(b.Unreachable)
		return nil
	}))
	handle(http.MethodPost, "preflight-warning", command(func(b struct{ Reason string }) error {
		s.AddPreflightWarning(b.Reason)
		return nil
	}))
	handle(http.MethodPost, "fill-bare-metal-defaults", action(s.FillBareMetalDefaults))
	handle(http.MethodPost, "dead-machines-block-deletion", action(s.BlockDeletionOnDeadMachines))
	s.controlAdminClusters(handle)
}
