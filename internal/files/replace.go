package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// Replace gives a file new content atomically, with mode 0600. content runs under a lock,
// so that parallel tasks which read the file in it lose none of each other's edits.
func Replace(ctx context.Context, path string, content func() ([]byte, error)) error {
	path = followLinks(path)
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	// The folder is locked, because the file itself is swapped and a lock file would stay behind.
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", folder, err)
	}
	defer lock.Close()
	data, err := content()
	if err != nil {
		return err
	}
	// The draft's folder has a fixed name, so that the next run removes what a killed one left.
	drafts := filepath.Join(folder, "."+filepath.Base(path)+".cloudkube")
	if err := errors.Join(os.RemoveAll(drafts), os.Mkdir(drafts, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(drafts)
	draft, err := renameio.NewPendingFile(path, renameio.WithTempDir(drafts), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return err
	}
	defer draft.Close()
	keepOwner(draft.File, path)
	if _, err := draft.Write(data); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}

// followLinks also follows a link whose target does not exist yet.
func followLinks(path string) string {
	const maxLinks = 40
	for range maxLinks {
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
