// Command gen writes the generated files. It runs from the checkout's root, in two stages:
// "gen specs" compiles the overlays into Go, and "gen plugins", which is built from that Go, writes the docs and stubs.
package main

import (
	"log"
	"os"
	"path/filepath"
)

// files maps a path from the checkout's root to its content.
type files map[string][]byte

var stages = map[string]func() (files, error){"specs": specFiles, "plugins": pluginFiles}

func main() {
	if len(os.Args) != 2 || stages[os.Args[1]] == nil {
		log.Fatal("usage: gen specs|plugins")
	}
	generated, err := stages[os.Args[1]]()
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range generated {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
