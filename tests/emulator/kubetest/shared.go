package kubetest

import (
	"context"
	"os"
	"sync"
	"testing"
)

// sharedCluster starts on first use.
type sharedCluster struct {
	controllers bool

	mu      sync.Mutex
	cluster *Cluster
	dir     string
	err     error
}

var (
	plain      sharedCluster
	controlled = sharedCluster{controllers: true}
)

// Require returns the test binary's cluster without controllers, which it starts on first use.
// It skips the test when a program is not on PATH, or fails it when CI is true.
func Require(tb testing.TB) *Cluster {
	tb.Helper()
	return plain.require(tb)
}

// RequireControllers is Require for a second cluster, on which StartControllers has run.
func RequireControllers(tb testing.TB) *Cluster {
	tb.Helper()
	return controlled.require(tb)
}

// StopShared stops the clusters of Require and RequireControllers, and removes their files. Call it from TestMain.
func StopShared() {
	plain.stop()
	controlled.stop()
}

func (s *sharedCluster) require(tb testing.TB) *Cluster {
	tb.Helper()
	absent := missing(apiServer, "etcd")
	if s.controllers {
		absent = append(absent, MissingControllers()...)
	}
	if len(absent) > 0 {
		if os.Getenv("CI") == "true" {
			tb.Fatal(absent[0] + " is not on PATH")
		}
		tb.Skip(absent[0] + " is not on PATH")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cluster == nil && s.err == nil {
		s.err = s.start()
	}
	if s.err != nil {
		tb.Fatal(s.err)
	}
	return s.cluster
}

func (s *sharedCluster) start() (err error) {
	if s.dir, err = os.MkdirTemp("", "kubetest-"); err != nil {
		return err
	}
	if s.cluster, err = Start(context.Background(), s.dir); err != nil || !s.controllers {
		return err
	}
	return s.cluster.StartControllers(context.Background())
}

func (s *sharedCluster) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cluster != nil {
		s.cluster.Stop()
	}
	_ = os.RemoveAll(s.dir) // Only a temporary folder is at stake.
	s.cluster, s.dir, s.err = nil, "", nil
}
