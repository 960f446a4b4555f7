package kubetest

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
)

const (
	controllerManager = "kube-controller-manager"
	scheduler         = "kube-scheduler"
)

// MissingControllers names the programs that StartControllers needs and PATH lacks.
func MissingControllers() []string { return missing(controllerManager, scheduler) }

func missing(programs ...string) []string {
	return slices.DeleteFunc(programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

// HasControllers reports whether StartControllers has succeeded.
func (c *Cluster) HasControllers() bool { return c.stopKubelet != nil }

// StartControllers runs the controller manager and the scheduler from PATH, waits until they
// work, and plays the kubelets from then on. Call it once, before the cluster is in use.
func (c *Cluster) StartControllers(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := os.WriteFile(filepath.Join(c.dir, "admin.conf"), c.AdminKubeconfig(), 0o600); err != nil {
		return err
	}
	// Port 0 turns the listener off.
	common := []string{"--kubeconfig=admin.conf", "--secure-port=0", "--leader-elect=false", "--kube-api-qps=500", "--kube-api-burst=1000"}
	err := c.run(slices.Concat([]string{controllerManager}, common, []string{
		"--root-ca-file=ca.crt", "--service-account-private-key-file=server.key",
		// By default it creates a folder under /usr.
		"--flex-volume-plugin-dir=flexvolume",
		// With ten years of grace, nodes stay Ready without heartbeats.
		"--node-monitor-grace-period=87600h", "--node-monitor-period=1s",
	}))
	if err != nil {
		return err
	}
	if err := c.run(append([]string{scheduler}, common...)); err != nil {
		return err
	}
	if err := c.awaitControllers(ctx); err != nil {
		return err
	}
	c.stopKubelet = startKubelet(c)
	return nil
}

// awaitControllers looks for the work of both programs, since neither has a port to ask.
func (c *Cluster) awaitControllers(ctx context.Context) error {
	const pods = "/api/v1/namespaces/kube-system/pods"
	err := c.awaitPaths(ctx, controllerManager,
		"/api/v1/namespaces/default/serviceaccounts/default", "/api/v1/namespaces/kube-system/serviceaccounts/default")
	if err != nil {
		return err
	}
	defer c.Do(http.MethodDelete, pods+"/probe", nil)
	return c.await(ctx, scheduler, func() bool {
		status, pod := c.Do(http.MethodGet, pods+"/probe", nil)
		if status == http.StatusNotFound {
			c.Do(http.MethodPost, pods, object{
				"metadata": object{"name": "probe"},
				"spec":     object{"containers": []object{{"name": "probe", "image": "registry.invalid/probe"}}},
			})
		}
		return doc.Has(pod, "status.conditions")
	})
}
