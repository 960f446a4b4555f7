package ack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/kubetest"
)

const (
	addonNamespace = "kube-system"
	deployments    = "/apis/apps/v1/namespaces/" + addonNamespace + "/deployments"
)

type masterURL struct {
	Public  string `json:"api_server_endpoint"`
	Private string `json:"intranet_api_server_endpoint"`
}

func (s *Service) setEndpoints(c *cluster, public bool) {
	// Nothing can listen on port 0, and a client that tries it stays on loopback.
	urls := masterURL{"https://127.0.0.1:0", "https://localhost:0"}
	if s.kube != nil {
		urls = masterURL{s.kube.URL, s.kube.PrivateURL}
	}
	if !public {
		urls.Public = ""
	}
	c.doc["master_url"] = doc.Text(urls)
}

func (s *Service) kubeconfig(r *request) (any, error) {
	c := r.cluster
	if state := c.state(); state == "initial" || state == "failed" {
		return nil, aliapi.WrongState(aliapi.StatusForbidden, state)
	}
	// Real time, since the API server judges the certificate by it.
	expires := time.Now().AddDate(3, 0, 0)
	if minutes := r.number("TemporaryDurationMinutes", 0); minutes > 0 {
		if minutes < 15 || minutes > 4320 {
			return nil, aliapi.Invalid("TemporaryDurationMinutes must be from 15 to 4320.")
		}
		expires = time.Now().Add(time.Duration(minutes) * time.Minute)
	}
	var urls masterURL
	_ = json.Unmarshal([]byte(doc.String(c.doc, "master_url")), &urls) // A test may have broken it on purpose.
	server := urls.Public
	if r.flag("PrivateIpAddress") || server == "" {
		server = urls.Private
	}
	server = cmp.Or(s.quirks.KubeconfigServer, server)
	// A group, not a binding of the user, keeps a creator's rights out of the other clusters' kubeconfigs.
	groups := []string{"system:users"}
	if s.holds(r.Principal, c.id) {
		groups = append(groups, kubetest.AdminGroup)
	}
	uid, authority := s.ram.UID(r.Principal), s.authority()
	credential := authority.Issue(uid, groups, expires)
	c.certificates[r.Principal] = append(c.certificates[r.Principal], string(credential.Certificate))
	return object{
		"config":     string(authority.Kubeconfig(server, uid+"-"+c.id, uid, credential)),
		"expiration": expires.UTC().Format(time.RFC3339),
	}, nil
}

// deployBundled gives a new cluster's add-ons ready Deployments, but leaves those that another cluster made.
func (s *Service) deployBundled(c *cluster) error {
	if s.kube == nil {
		return nil
	}
	for name, a := range c.addons {
		if err := s.createDeployment(name, a.version, 0); err != nil {
			return err
		}
	}
	return s.awaitDeployments(slices.Collect(maps.Keys(c.addons))...)
}

// deploy replaces an add-on's Deployment with one that turns ready after delay.
func (s *Service) deploy(name, version string, delay time.Duration) error {
	if err := s.undeploy(name); err != nil || s.kube == nil {
		return err
	}
	if err := s.createDeployment(name, version, delay); err != nil || delay > 0 {
		return err
	}
	return s.awaitDeployments(name)
}

// awaitDeployments gives the controllers time, so that a Deployment without a delay is ready when the call returns.
func (s *Service) awaitDeployments(names ...string) error {
	deadline := time.Now().Add(time.Minute)
	for len(names) > 0 && s.kube.HasControllers() {
		// Another cluster may have removed the Deployment, or made it with a delay.
		_, deployment := s.kube.Do(http.MethodGet, deployments+"/"+names[0], nil)
		delay := doc.Child(deployment, "spec.template.metadata.annotations")[kubetest.ReadyAfter]
		switch {
		case delay != "0s" || doc.Int(deployment, "status.availableReplicas") > 0:
			names = names[1:]
		case time.Now().After(deadline):
			return fmt.Errorf("the Deployment %s did not become ready", names[0])
		default:
			time.Sleep(10 * time.Millisecond)
		}
	}
	return nil
}

func (s *Service) undeploy(name string) error {
	if s.kube == nil {
		return nil
	}
	status, reply := s.kube.Do(http.MethodDelete, deployments+"/"+name, nil)
	return kubeError(status, reply, http.StatusOK, http.StatusNotFound)
}

func (s *Service) createDeployment(name, version string, delay time.Duration) error {
	labels := object{"app": name}
	status, created := s.kube.Do(http.MethodPost, deployments, object{
		"metadata": object{"name": name, "labels": labels},
		"spec": object{"replicas": 1, "selector": object{"matchLabels": labels}, "template": object{
			"metadata": object{"labels": labels, "annotations": object{kubetest.ReadyAfter: max(delay, 0).String()}},
			"spec": object{
				"schedulerName": kubetest.NoNode, // The cluster may have no pool.
				"containers":    []object{{"name": name, "image": "registry.invalid/" + name + ":" + version}},
			},
		}},
	})
	if status != http.StatusCreated || s.kube.HasControllers() {
		return kubeError(status, created, http.StatusCreated, http.StatusConflict)
	}
	// There is no controller to write the status. The uid keeps a late write off a successor.
	report := func(ready int, available, reason string) error {
		status, reply := s.kube.Do(http.MethodPatch, deployments+"/"+name+"/status", object{
			"metadata": object{"uid": doc.Get(created, "metadata.uid")},
			"status": object{
				"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1,
				"readyReplicas": ready, "availableReplicas": ready, "unavailableReplicas": 1 - ready,
				"conditions": []object{{"type": "Available", "status": available, "reason": reason}},
			},
		})
		return kubeError(status, reply, http.StatusOK)
	}
	turnReady := func() error { return report(1, "True", "MinimumReplicasAvailable") }
	if delay <= 0 {
		return turnReady()
	}
	err := report(0, "False", "MinimumReplicasUnavailable")
	time.AfterFunc(delay, func() { _ = turnReady() }) // The Deployment may be gone by then.
	return err
}

func kubeError(status int, reply object, accepted ...int) error {
	if slices.Contains(accepted, status) {
		return nil
	}
	return fmt.Errorf("the Kubernetes API answered %d: %v", status, reply["message"])
}
