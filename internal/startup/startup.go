// Package startup tunes the runtime for a short life. With so few imports, it is initialised before the libraries that allocate.
package startup

import (
	"os"
	"runtime/debug"
)

// A task without changes allocates about 6 MB. This moves the first collection from 4 MB to 8, so it needs none.
const gcPercent = 200

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
}
