// Package acksdktest runs Alibaba's npm SDK against the emulator. Install this
// folder's package.json anywhere and point NODE_PATH at its node_modules.
package acksdktest

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"cloudkube/clusters/tests/emulator/aliauth"
)

const (
	timeout = 2 * time.Minute
	sdk     = "@alicloud/cs20151215"
)

//go:embed call.js
var callScript string

// Error is a refusal as the SDK reports it.
type Error struct {
	Code, Message string
	Status        int
}

func (e *Error) Error() string { return fmt.Sprintf("%d %s: %s", e.Status, e.Code, e.Message) }

// Require skips the test when node or the SDK is missing, or fails it when CI is true.
func Require(tb testing.TB) {
	tb.Helper()
	_, err := exec.LookPath("node")
	if err == nil && slices.ContainsFunc(filepath.SplitList(os.Getenv("NODE_PATH")), holdsSDK) {
		return
	}
	const missing = "node is not on PATH, or " + sdk + " is not in NODE_PATH"
	if os.Getenv("CI") == "true" {
		tb.Fatal(missing)
	}
	tb.Skip(missing)
}

func holdsSDK(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, sdk))
	return err == nil
}

// Call runs one method of the SDK as the account's owner and returns the
// reply's body, an array under "items". It fails the test on a refusal.
//
// A map argument becomes the method's request model; its keys are the API's
// field names. A slice becomes the one field of a model that is sent as an array.
func Call(tb testing.TB, baseURL, method string, args ...any) map[string]any {
	tb.Helper()
	body, refusal := Try(tb, baseURL, method, args...)
	if refusal != nil {
		tb.Fatalf("%s: %v", method, refusal)
	}
	return body
}

// Try is Call for a request that the emulator may refuse.
func Try(tb testing.TB, baseURL, method string, args ...any) (map[string]any, *Error) {
	tb.Helper()
	endpoint, err := url.Parse(baseURL)
	if err != nil || endpoint.Host == "" { // Without an endpoint the SDK would choose Alibaba's.
		tb.Fatalf("%q is not the emulator's URL", baseURL)
	}
	var outcome struct {
		Body  map[string]any
		Error *Error
	}
	Script(tb, callScript, map[string]any{"method": method, "args": args, "config": map[string]any{
		"endpoint": endpoint.Host, "protocol": endpoint.Scheme, "readTimeout": timeout.Milliseconds(),
		"accessKeyId": aliauth.KeyID, "accessKeySecret": aliauth.KeySecret,
	}}, &outcome)
	return outcome.Body, outcome.Error
}

// Script runs JavaScript that can require the SDK, with JSON on standard input
// and output. Node gets an empty home folder and no variable of the caller's but NODE_PATH.
func Script(tb testing.TB, script string, input, output any) {
	tb.Helper()
	Require(tb)
	job, err := json.Marshal(input)
	if err != nil {
		tb.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(tb.Context(), timeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "node", "-e", script)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(job), &stderr
	cmd.Env = []string{"NODE_PATH=" + os.Getenv("NODE_PATH"), "HOME=" + tb.TempDir(), "ALIBABA_CLOUD_ECS_METADATA_DISABLED=true"}
	stdout, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(stdout, output)
	}
	if err != nil {
		tb.Fatalf("node: %v\n%s", err, &stderr)
	}
}
