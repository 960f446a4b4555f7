package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPollInterval = 10 * time.Millisecond
	// lockPatience covers another writer's turn. A longer wait is the caller's, which knows the task's deadline.
	lockPatience = 500 * time.Millisecond
	// lockMark tells our lock files from kubectl's, which are empty.
	lockMark = "cloudkube.clusters\n"
)

// ErrLocked is wrapped by the error of a write that another program's lock held up. It can be tried again.
var ErrLocked = errors.New("another program holds the lock")

// lock takes the folder's lock, which the kernel releases if this process dies, and then creates the lock files.
func lock(ctx context.Context, folder string, lockFiles []string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience, ErrLocked)
	defer cancel()
	// The folder is locked, because the file itself is swapped.
	folderLock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if _, err := folderLock.TryLockContext(ctx, lockPollInterval); ctx.Err() != nil && err != nil {
		return nil, fmt.Errorf("%w on %s", heldUp(ctx), folder)
	} else if err != nil {
		return nil, fmt.Errorf("lock %s: %w", folder, err)
	}
	var created []string
	unlock = func() {
		for _, path := range created {
			_ = os.Remove(path) // the next run removes what is left
		}
		_ = folderLock.Close()
	}
	for _, path := range lockFiles {
		// Where the file cannot be made, such as beside a link in a read-only folder, no other program can make it either.
		if err := createLockFile(ctx, path); err == nil {
			created = append(created, path)
		} else if errors.Is(err, fs.ErrExist) {
			unlock()
			return nil, fmt.Errorf("%w %s; remove that file if no program is writing", heldUp(ctx), path)
		}
	}
	return unlock, nil
}

// heldUp wraps ErrLocked even if a signal ended the wait, so that the caller knows that nothing was written.
func heldUp(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, ErrLocked) {
		return fmt.Errorf("%w: %w", cause, ErrLocked)
	}
	return ErrLocked
}

// createLockFile waits for path to be free until ctx ends. The caller holds the folder's lock.
func createLockFile(ctx context.Context, path string) error {
	// A live run would hold the folder's lock, so a file with our mark is from a killed one.
	if info, err := os.Lstat(path); err == nil && info.Size() == int64(len(lockMark)) {
		if content, _ := os.ReadFile(path); string(content) == lockMark {
			_ = os.Remove(path) // if it stays, the wait below reports it
		}
	}
	for {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_, _ = file.WriteString(lockMark) // it locks without the mark too
			_ = file.Close()
		}
		if !errors.Is(err, fs.ErrExist) || ctx.Err() != nil {
			return err
		}
		time.Sleep(lockPollInterval)
	}
}
