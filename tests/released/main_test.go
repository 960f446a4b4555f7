// Package released holds the collection to what each release offered and wrote.
// It sees only files and the executable, so that no rewrite of internal/ can change it along the way.
package released

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"cloudkube/clusters/tests/emulator/kubetest"
)

const root = "../.."

var (
	pin        = flag.String("pin", "", "write testdata/`VERSION`, which must not exist, before testing")
	executable = flag.String("executable", "", "the absolute `path` of an executable to run, in place of a build of modules/all")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if err := prepareAndRun(m); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func prepareAndRun(m *testing.M) error {
	if *pin != "" {
		if err := os.Mkdir(filepath.Join("testdata", *pin), 0o755); err != nil {
			return fmt.Errorf("a release is pinned once: %w", err)
		}
		// A test that skipped would leave a gap in the folder.
		if err := os.Setenv("CI", "true"); err != nil {
			return err
		}
	}
	if *executable == "" {
		folder, err := os.MkdirTemp("", "released-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		*executable = filepath.Join(folder, "all")
		build := exec.CommandContext(context.Background(), "go", "build", "-ldflags", "-s -w", "-o", *executable, root+"/modules/all")
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build modules/all: %w\n%s", err, out)
		}
	}
	defer kubetest.StopShared()
	m.Run()
	return nil
}

// touchSources keeps go test from reusing a result after the executable's sources have changed.
// Its cache knows only the files that a running test looks at.
var touchSources = sync.OnceValue(func() error {
	for _, top := range []string{"go.mod", "internal", "modules"} {
		err := filepath.WalkDir(filepath.Join(root, top), func(path string, _ fs.DirEntry, err error) error {
			if err == nil {
				_, err = os.Stat(path)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
})

// missing skips a test that lacks a tool, or fails it in CI.
func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing", what)
}
