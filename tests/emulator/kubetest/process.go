package kubetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

const logTailBytes = 2000

type process struct {
	name, log string
	cmd       *exec.Cmd
	done      chan struct{}
}

func spawn(dir, name string, args []string) (*process, error) {
	p := &process{name: name, log: filepath.Join(dir, name+".log"), done: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p.cmd = exec.Command(name, args...) //nolint:noctx // It outlives the context of Start.
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = dir, log, log, dieWithParent()
	// Nothing is inherited: proxies and ETCD_* variables would redirect the programs.
	p.cmd.Env = []string{"ETCD_UNSUPPORTED_ARCH=" + runtime.GOARCH}

	started := make(chan error)
	go func() {
		// The parent-death signal follows the thread that forked, so that thread has to stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // The log says more than the exit status.
		}
	}()
	return p, <-started
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// kill skips the graceful shutdown, which is slow and saves nothing of value.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // It may have exited.
	<-p.done
}

func (p *process) logTail() string {
	data, _ := os.ReadFile(p.log) // It only adds to another error.
	return string(data[max(0, len(data)-logTailBytes):])
}
