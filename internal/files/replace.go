package files

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// Replace writes a file atomically, with mode 0600. content runs under a lock,
// so that parallel tasks can read and edit the file in it without losing each other's changes.
func Replace(ctx context.Context, path string, content func() ([]byte, error)) error {
	return replace(ctx, followLinks(path), nil, content)
}

// ReplaceWithLockFile is Replace that also holds PATH.lock, as kubectl does. For a link it holds its target's too.
func ReplaceWithLockFile(ctx context.Context, path string, content func() ([]byte, error)) error {
	target := followLinks(path)
	lockFiles := []string{target + ".lock"}
	if _, err := os.Readlink(path); err == nil {
		lockFiles = append(lockFiles, path+".lock")
	}
	return replace(ctx, target, lockFiles, content)
}

func replace(ctx context.Context, path string, lockFiles []string, content func() ([]byte, error)) error {
	folder := filepath.Dir(path)
	if err := errors.Join(CheckReplaceable(path), os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	unlock, err := lock(ctx, folder, lockFiles)
	if err != nil {
		return err
	}
	defer unlock()
	data, err := content()
	if err != nil {
		return err
	}
	// The temporary folder has a fixed name, so that the next run removes what a killed run left.
	tempDir := filepath.Join(folder, "."+filepath.Base(path)+".cloudkube")
	if err := errors.Join(os.RemoveAll(tempDir), os.Mkdir(tempDir, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	temp, err := renameio.NewPendingFile(path, renameio.WithTempDir(tempDir), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return err
	}
	defer temp.Close()
	keepOwner(temp.File, path)
	if _, err := temp.Write(data); err != nil {
		return err
	}
	return temp.CloseAtomicallyReplace()
}

// followLinks resolves symbolic links, including one whose target does not exist yet.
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

// keepOwner copies the file's owner, so that a task that runs as root does not take over a user's file.
func keepOwner(temp *os.File, path string) {
	if info, err := os.Stat(path); err == nil {
		if owner, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = temp.Chown(int(owner.Uid), int(owner.Gid))
		}
	}
}
