package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Replace gives a file new content in one step, with mode 0600. content runs under a lock,
// so that parallel tasks which read the file in it lose none of each other's edits.
func Replace(path string, content func() ([]byte, error)) error {
	path = followLinks(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The folder holds the lock, because the file itself is swapped and a lock file would stay behind.
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		return fmt.Errorf("lock %s: %w", folder.Name(), err)
	}
	data, err := content()
	if err != nil {
		return err
	}
	// The name is fixed, so that the next run clears away what a killed one left.
	draftPath := filepath.Join(folder.Name(), "."+filepath.Base(path)+".cloudkube")
	_ = os.Remove(draftPath)
	draft, err := os.OpenFile(draftPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draftPath)
	keepOwner(draft, path)
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draftPath, path)
}

// followLinks also follows a link whose target does not exist yet.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

// keepOwner stops a task that runs as root from taking a user's file away.
func keepOwner(draft *os.File, path string) {
	if info, err := os.Stat(path); err == nil {
		if owner, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = draft.Chown(int(owner.Uid), int(owner.Gid))
		}
	}
}
