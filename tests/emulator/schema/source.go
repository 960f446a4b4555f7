package schema

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Generate prunes a discovery document of the google.golang.org/api version in
// go.mod. Document is its path there, such as container/v1/container-api.json.
func Generate(ctx context.Context, document string, roots ...string) ([]byte, error) {
	dir, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
	if err != nil {
		return nil, fmt.Errorf("locate google.golang.org/api: %w", err)
	}
	discovery, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), document))
	if err != nil {
		return nil, fmt.Errorf("read the discovery document (run go mod download): %w", err)
	}
	return Prune(discovery, roots...)
}
