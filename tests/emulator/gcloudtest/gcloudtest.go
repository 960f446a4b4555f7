// Package gcloudtest runs the real gcloud against the emulator.
package gcloudtest

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

const timeout = 3 * time.Minute

// Require skips the test when gcloud is not on PATH, or fails it when CI is true.
func Require(tb testing.TB) {
	tb.Helper()
	if _, err := exec.LookPath("gcloud"); err == nil {
		return
	}
	if os.Getenv("CI") == "true" {
		tb.Fatal("gcloud is not on PATH")
	}
	tb.Skip("gcloud is not on PATH")
}

// Run runs gcloud with the variables of the emulator's Env and returns its
// standard output. It fails the test if gcloud fails.
func Run(tb testing.TB, env map[string]string, args ...string) string {
	tb.Helper()
	stdout, stderr, err := Try(tb, env, args...)
	if err != nil {
		tb.Fatalf("gcloud %s: %v\n%s", strings.Join(args, " "), err, stderr)
	}
	return stdout
}

// Try is Run for a command that may fail. gcloud gets an empty home folder and
// none of the caller's variables but PATH. A request for any host other than
// loopback ends at a local proxy, which fails the test.
func Try(tb testing.TB, env map[string]string, args ...string) (stdout, stderr string, err error) {
	tb.Helper()
	Require(tb)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tb.Errorf("gcloud tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()

	ctx, cancel := context.WithTimeout(tb.Context(), timeout)
	defer cancel()
	home := tb.TempDir()
	cmd := exec.CommandContext(ctx, "gcloud", args...)
	cmd.Dir, cmd.WaitDelay = home, time.Second
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "CLOUDSDK_CONFIG=" + home,
		"CLOUDSDK_CORE_DISABLE_PROMPTS=true", "CLOUDSDK_CORE_CHECK_GCE_METADATA=false",
		"http_proxy=" + proxy.URL, "https_proxy=" + proxy.URL, "no_proxy=127.0.0.1,localhost",
	}
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var out, errOut bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}
