// Package startup tunes the runtime for a short life. With so few imports, it is initialised before the libraries that allocate.
package startup

import (
	"os"
	"runtime/debug"
)

// A task without changes allocates about 6 MB. This moves the first collection from 4 MB to 8, so it needs none.
func init() { setGCPercent(200) }

// SaveMemory is for a task with a large heap, which would otherwise grow to three times what is in use.
func SaveMemory() { setGCPercent(70) }

func setGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
