// Emulator serves the cloud emulator on loopback and prints the variables that point at it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"cloudkube/clusters/tests/emulator"
	"cloudkube/clusters/tests/emulator/kubetest"
)

type config struct {
	listen, envFile                              string
	operationTime, addonReadyTime, nodeReadyTime time.Duration
	kube, controllers                            bool
}

func main() {
	var c config
	flag.StringVar(&c.listen, "listen", "127.0.0.1:0", "loopback `address` to listen on; port 0 picks a free one")
	flag.DurationVar(&c.operationTime, "operation-time", 2*time.Second, "how long each operation runs")
	flag.StringVar(&c.envFile, "env-file", "", "also write the variables to this `path`, once listening")
	flag.BoolVar(&c.kube, "kube", false, "run kube-apiserver and etcd from PATH behind every cluster")
	flag.DurationVar(&c.addonReadyTime, "addon-ready-time", 2*time.Second, "how long an add-on's Deployment takes to become ready")
	flag.BoolVar(&c.controllers, "controllers", true, "with -kube, also run kube-controller-manager and kube-scheduler, and give pools Nodes")
	flag.DurationVar(&c.nodeReadyTime, "node-ready-time", 200*time.Millisecond, "how long a new Node stays NotReady")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, c, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "emulator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, c config, stdout, stderr io.Writer) error {
	address, err := loopbackAddress(c.listen)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer listener.Close()

	options := emulator.Options{OperationTime: c.operationTime, AddonReadyTime: c.addonReadyTime, NodeReadyTime: c.nodeReadyTime}
	if c.kube {
		dir, err := os.MkdirTemp("", "emulator-kube-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if options.Kube, err = kubetest.Start(ctx, dir); err != nil {
			return fmt.Errorf("-kube: %w", err)
		}
		defer options.Kube.Stop()
		if c.controllers {
			if err := startControllers(ctx, options.Kube, stderr); err != nil {
				return fmt.Errorf("-controllers: %w", err)
			}
		}
	}
	cloud := emulator.New(options)
	script := exports(cloud.Env("http://" + listener.Addr().String()))
	if c.envFile != "" {
		if err := writeAtomically(c.envFile, script); err != nil {
			return fmt.Errorf("write -env-file: %w", err)
		}
		defer os.Remove(c.envFile)
	}
	if _, err := io.WriteString(stdout, script); err != nil {
		return err
	}

	server := &http.Server{Handler: cloud, ReadHeaderTimeout: time.Minute}
	// Close, not Shutdown, which would wait for calls that a fault keeps hanging.
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func startControllers(ctx context.Context, kube *kubetest.Cluster, stderr io.Writer) error {
	if missing := kubetest.MissingControllers(); len(missing) > 0 {
		_, err := fmt.Fprintf(stderr, "emulator: PATH lacks %s, so Kubernetes runs without controllers and Nodes\n", strings.Join(missing, " and "))
		return err
	}
	return kube.StartControllers(ctx)
}

// loopbackAddress refuses other interfaces, because the control API has no authentication.
func loopbackAddress(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("-listen: %w", err)
	}
	if host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return "", fmt.Errorf("-listen %s is not a loopback address: use 127.0.0.1 or [::1]", address)
	}
	return net.JoinHostPort(host, port), nil
}

func exports(env map[string]string) string {
	var script strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		fmt.Fprintf(&script, "export %s='%s'\n", name, strings.ReplaceAll(env[name], "'", `'\''`))
	}
	return script.String()
}

// writeAtomically lets a script take the file's existence to mean "ready".
func writeAtomically(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".emulator-env-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
