package kubetest

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"
)

var shared struct {
	sync.Mutex
	cluster *Cluster
	dir     string
	err     error
}

// Require returns the test binary's one cluster, which it starts on first use.
// It skips the test when a program is not on PATH, or fails it when CI is true.
func Require(tb testing.TB) *Cluster {
	tb.Helper()
	for _, program := range []string{"kube-apiserver", "etcd"} {
		if _, err := exec.LookPath(program); err == nil {
			continue
		}
		if os.Getenv("CI") == "true" {
			tb.Fatal(program + " is not on PATH")
		}
		tb.Skip(program + " is not on PATH")
	}
	cluster, err := startShared()
	if err != nil {
		tb.Fatal(err)
	}
	return cluster
}

func startShared() (*Cluster, error) {
	shared.Lock()
	defer shared.Unlock()
	if shared.cluster == nil && shared.err == nil {
		if shared.dir, shared.err = os.MkdirTemp("", "kubetest-"); shared.err == nil {
			shared.cluster, shared.err = Start(context.Background(), shared.dir)
		}
	}
	return shared.cluster, shared.err
}

// StopShared stops the cluster of Require, if any, and removes its files. Call it from TestMain.
func StopShared() {
	shared.Lock()
	defer shared.Unlock()
	if shared.cluster != nil {
		shared.cluster.Stop()
	}
	_ = os.RemoveAll(shared.dir) // Only a temporary folder is at stake.
	shared.cluster, shared.dir, shared.err = nil, "", nil
}
