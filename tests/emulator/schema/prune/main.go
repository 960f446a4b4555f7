// Prune writes the emulator's copy of a discovery document.
package main

import (
	"context"
	"log"
	"os"

	"cloudkube/clusters/tests/emulator/schema"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: prune DOCUMENT OUTPUT [TYPE...]")
	}
	pruned, err := schema.Generate(context.Background(), os.Args[1], os.Args[3:]...)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[2], pruned, 0o644); err != nil {
		log.Fatal(err)
	}
}
