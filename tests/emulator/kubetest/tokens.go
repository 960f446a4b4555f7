package kubetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// TokenCheck returns whose bearer token this is, if it is valid, and whether the holder belongs in AdminGroup.
type TokenCheck func(token string) (user string, admin, ok bool)

// tokenWebhook answers the API server's TokenReview calls.
type tokenWebhook struct {
	server *httptest.Server
	mu     sync.Mutex
	checks []TokenCheck
}

// TrustTokens admits the tokens that check accepts. Where several checks accept one, an administrator needs the word of all.
func (c *Cluster) TrustTokens(check TokenCheck) {
	c.tokens.mu.Lock()
	defer c.tokens.mu.Unlock()
	c.tokens.checks = append(c.tokens.checks, check)
}

func newTokenWebhook() *tokenWebhook {
	hook := &tokenWebhook{}
	hook.server = httptest.NewServer(hook)
	return hook
}

func (h *tokenWebhook) config() []byte {
	return fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "Config", "current-context": "hook",
"clusters": [{"name": "hook", "cluster": {"server": %q}}],
"contexts": [{"name": "hook", "context": {"cluster": "hook"}}]}`, h.server.URL)
}

func (h *tokenWebhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review struct{ Spec struct{ Token string } }
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	h.mu.Lock()
	checks := slices.Clone(h.checks)
	h.mu.Unlock()
	status := map[string]any{"authenticated": false}
	for _, check := range checks {
		user, admin, ok := check(review.Spec.Token)
		if !ok {
			continue
		}
		holder := map[string]any{"username": user}
		if status = map[string]any{"authenticated": true, "user": holder}; !admin {
			break
		}
		holder["groups"] = []string{AdminGroup}
	}
	w.Header().Set("Content-Type", "application/json")
	reply := map[string]any{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "status": status}
	_ = json.NewEncoder(w).Encode(reply) // The API server may have left.
}
