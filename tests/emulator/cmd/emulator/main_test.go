package main

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServesUntilStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	envFile := filepath.Join(t.TempDir(), "env")
	var stdout bytes.Buffer
	result := make(chan error, 1)
	go func() { result <- run(ctx, config{listen: "localhost:0", envFile: envFile}, &stdout, t.Output()) }()

	var script []byte
	require.Eventually(t, func() bool {
		script, _ = os.ReadFile(envFile)
		return script != nil
	}, time.Minute, time.Millisecond)
	url := regexp.MustCompile(`(?m)^export CLOUDKUBE_EMULATOR='(http://127\.0\.0\.1:\d+)'$`).FindSubmatch(script)
	require.NotNil(t, url, string(script))

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, string(url[1])+"/_emulator/requests", nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)

	stop()
	require.NoError(t, <-result)
	assert.Equal(t, string(script), stdout.String())
	assert.NoFileExists(t, envFile)
}

func TestOnlyLoopbackAddressesPass(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:0": true, "[::1]:8080": true, "localhost:1": true,
		":8080": false, "0.0.0.0:0": false, "192.0.2.1:0": false, "example.com:80": false, "127.0.0.1": false,
	} {
		_, err := loopbackAddress(address)
		assert.Equal(t, want, err == nil, address)
	}
}

func TestMissingControllersAreOnlyMentioned(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	var stderr bytes.Buffer
	require.NoError(t, startControllers(t.Context(), nil, &stderr))
	assert.Contains(t, stderr.String(), "kube-controller-manager and kube-scheduler")
}
