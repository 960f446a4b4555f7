package conformance

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/modules"
	"cloudkube/clusters/tests/emulator"
)

// moduleVariable makes this test executable run a module, so that a test has a process to kill.
const moduleVariable = "CLOUDKUBE_TEST_MODULE"

// realMain, in place of a module's name, runs the executable's own main, with its clock and its signals.
const realMain = "main"

// processEnv is the environment of a process that works in the world.
func (w *world) processEnv() (env []string) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "PATH"} {
		env = append(env, name+"="+os.Getenv(name))
	}
	for name, value := range w.env {
		env = append(env, name+"="+value)
	}
	return env
}

// runModuleProcess is a module's main, but on a clock that never waits.
func runModuleProcess(name string) {
	if name == realMain {
		ansible.Main(modules.All()...)
	}
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		panic(err)
	}
	options, err := ansible.ParseArgs(data)
	if err != nil {
		panic(err)
	}
	for _, m := range modules.All() {
		if m.Name == name {
			env := ansible.Environment{Getenv: os.Getenv, Clock: &fakeClock{now: time.Now()}, Progress: func(string) {}, RequestTimeout: time.Minute}
			os.Stdout.WriteString(jsondoc.Format(m.Execute(context.Background(), options, env)))
		}
	}
}

// killAt runs the scenario in a process, which gets SIGKILL once it has sent the given request.
// The emulator's clock repeats the clean run's, so that the process makes the same requests.
func (s scenario) killAt(w *world, clean cleanRun, at int, arrives bool) {
	w.t.Helper()
	self, err := os.Executable()
	require.NoError(w.t, err)
	process := exec.CommandContext(w.ctx, self)
	process.Stdin = strings.NewReader(jsondoc.Format(s.task))
	process.Env = append(w.processEnv(), moduleVariable+"="+s.module.Name)
	var output bytes.Buffer
	process.Stdout, process.Stderr = &output, &output

	start, seen, started := w.clock.Now(), 0, make(chan struct{})
	var mu sync.Mutex // a fleet reads side by side
	w.before = func(request *http.Request) {
		<-started
		mu.Lock()
		defer mu.Unlock()
		if seen > at {
			return
		}
		_ = w.clock.Sleep(w.ctx, start.Add(clean.times[seen]).Sub(w.clock.Now()))
		if seen++; seen == at+1 {
			body, _ := io.ReadAll(request.Body)
			request.Body = io.NopCloser(bytes.NewReader(body))
			_ = process.Process.Kill()
		}
	}
	w.Inject(emulator.Fault{Kind: emulator.FaultReset, Skip: at, After: arrives})
	require.NoError(w.t, process.Start())
	close(started)
	_ = process.Wait() // Its status is checked below.
	w.settle()
	w.ClearFaults()
	status, _ := process.ProcessState.Sys().(syscall.WaitStatus)
	require.Equal(w.t, syscall.SIGKILL, status.Signal(), "it ended before request %d: %s", at, &output)
}

func TestAKillAtEveryRequest(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := s.runClean(t)
			for at := range clean.requests {
				for _, arrives := range []bool{false, true} {
					w := s.start(t)
					w.ClearRequests()
					s.killAt(w, clean, at, arrives)
					writes := accepted(w.Requests())
					writes += accepted(w.ok(s.module, s.task).requests)
					require.LessOrEqual(t, writes, accepted(clean.requests), "killed at request %d, which arrived: %v", at, arrives)
					require.Equal(t, clean.state, s.state(w), "killed at request %d, which arrived: %v", at, arrives)
					w.close()
				}
			}
		})
	}
}
