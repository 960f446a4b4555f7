package cloud

import (
	"errors"

	"cloudkube/clusters/internal/files"
)

// BusyIfLocked classifies a file that another program has locked, so that its write is tried until the task's deadline.
func BusyIfLocked(err error) error {
	if errors.Is(err, files.ErrLocked) {
		return &Error{Kind: Busy, Message: err.Error()}
	}
	return err
}
