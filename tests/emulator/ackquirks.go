package emulator

import (
	"errors"
	"time"

	"cloudkube/clusters/tests/emulator/ack"
	"cloudkube/clusters/tests/emulator/doc"
)

// ACKQuirks are things that ACK does at times, or may do. The zero value has none.
type ACKQuirks = ack.Quirks

// ACKFinding is an item that pre-checks do not pass.
type ACKFinding = ack.Finding

// SetACKQuirks replaces all the quirks. Reset removes them.
func (s *Server) SetACKQuirks(quirks ACKQuirks) { must(s.setACKQuirks(quirks)) }

func (s *Server) setACKQuirks(quirks ACKQuirks) error {
	return locked(s, func(time.Time) error { return s.ack.SetQuirks(quirks) })
}

type ackTaskBody struct {
	TaskID string `json:"task_id"`
	State  string
}

// SetACKTaskState moves a task that has not ended to any state. A state such as timeout
// fails it, and one such as paused holds it until it is set to running.
func (s *Server) SetACKTaskState(taskID, state string) {
	must(s.setACKTaskState(ackTaskBody{taskID, state}))
}

func (s *Server) setACKTaskState(b ackTaskBody) error {
	return locked(s, func(now time.Time) error { return s.ack.SetTaskState(b.TaskID, b.State, now) })
}

type ackPatchBody struct {
	ClusterID  string `json:"cluster_id"`
	NodepoolID string `json:"nodepool_id"`
	Addon      string
	Patch      doc.Object
}

// patchACK applies a JSON merge patch to a cluster, or to one of its pools or add-ons.
func (s *Server) patchACK(b ackPatchBody) error {
	edit := func(target doc.Object) { doc.Patch(target, b.Patch) }
	return locked(s, func(time.Time) error {
		switch {
		case b.NodepoolID != "" && b.Addon != "":
			return errors.New("give nodepool_id or addon, not both")
		case b.NodepoolID != "":
			return s.ack.EditPool(b.ClusterID, b.NodepoolID, edit)
		case b.Addon != "":
			return s.ack.EditAddon(b.ClusterID, b.Addon, edit)
		default:
			return s.ack.EditCluster(b.ClusterID, edit)
		}
	})
}
