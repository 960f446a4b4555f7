package emulator

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/kubetest"
)

// operationPoll is how often running operations are looked at for the sake of their Nodes.
const operationPoll = 50 * time.Millisecond

// attach puts a Kubernetes cluster behind the clouds.
func (s *Server) attach(kube *kubetest.Cluster, nodeReadyTime time.Duration) {
	s.gke.SetControlPlane(strings.TrimPrefix(kube.URL, "https://"), strings.TrimPrefix(kube.PrivateURL, "https://"), kube.CA)
	if kube.HasControllers() {
		s.nodes = kube.NewNodeSet(nodeReadyTime)
		s.ack.Booting, s.core.Observe = s.nodes.Booting, s.syncNodes
	}
	kube.TrustTokens(func(token string) (user string, admin, ok bool) {
		s.core.Peek(func(now time.Time) {
			user, ok = s.auth.Holder(token, now)
			admin = !s.notKubeAdmin[user]
		})
		return user, admin, ok
	})
}

// syncNodes runs before each reply is sent, so Kubernetes is never behind what the cloud has said.
func (s *Server) syncNodes() {
	s.nodes.Sync(append(s.gke.Nodes(), s.ack.Nodes()...))
	if s.poll != nil {
		s.poll.Stop()
	}
	if s.gke.Busy() || s.ack.Busy() {
		s.poll = time.AfterFunc(operationPoll, func() { s.core.Do(func(time.Time) {}) })
	}
}

// StallNodes keeps the Nodes that register from now on NotReady, until it is switched off.
// It needs an Options.Kube with controllers.
func (s *Server) StallNodes(stalled bool) { must(s.stallNodes(stalled)) }

func (s *Server) stallNodes(stalled bool) error {
	if s.nodes == nil {
		return errors.New("there are no nodes to stall: Kubernetes is off or has no controllers")
	}
	s.core.Do(func(time.Time) { s.nodes.Stall(stalled) })
	return nil
}

// SetKubeAdmin says whether the holder of a Google token is an administrator in Kubernetes, as all
// are at first. The API server remembers for ten seconds whom a token that it has seen belongs to.
func (s *Server) SetKubeAdmin(principal string, admin bool) {
	s.core.Do(func(time.Time) { s.notKubeAdmin[principal] = !admin })
}

func (s *Server) resetKube() {
	s.core.Do(func(time.Time) {
		clear(s.notKubeAdmin)
		if s.nodes != nil {
			s.nodes.Stall(false)
		}
	})
}

type kubeAdminBody struct {
	Principal string
	Admin     *bool
}

func (s *Server) controlKube(handle addControl) {
	handle(http.MethodPost, "stall-nodes", command(func(b struct{ Stalled bool }) error { return s.stallNodes(b.Stalled) }))
	handle(http.MethodPost, "kube-admin", command(func(b kubeAdminBody) error {
		if b.Principal == "" || b.Admin == nil {
			return errors.New("principal and admin are required")
		}
		s.SetKubeAdmin(b.Principal, *b.Admin)
		return nil
	}))
}
