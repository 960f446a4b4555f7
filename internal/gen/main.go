// Command gen writes the generated files: the resources' schemas, and the plugins' documentation and stubs.
// It runs from the checkout's root.
package main

import (
	"bytes"
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

// files maps a path from the checkout's root to its content.
type files map[string][]byte

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	specs, err := specFiles()
	if err != nil {
		return err
	}
	changed, err := specs.write()
	if err != nil {
		return err
	}
	if changed {
		// The plugins come from the schemas that are compiled in, which are now out of date.
		again := exec.CommandContext(context.Background(), "go", "run", "./internal/gen")
		again.Stderr = os.Stderr
		return again.Run()
	}
	plugins, err := pluginFiles()
	if err != nil {
		return err
	}
	_, err = plugins.write()
	return err
}

func (f files) write() (changed bool, err error) {
	for path, content := range f {
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return changed, err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return changed, err
		}
		changed = true
	}
	return changed, nil
}
