package ansible

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Environment is what a module takes from its process.
type Environment struct {
	Getenv         func(string) string
	Clock          reconcile.Clock
	Progress       func(text string)
	RequestTimeout time.Duration
}

// Task is one run of a module. It is safe for concurrent use.
type Task struct {
	CheckMode, Diff bool

	env      Environment
	clients  sync.Map
	mu       sync.Mutex
	warnings []string
	secrets  []string
}

// Warn adds a warning to the result, once.
func (t *Task) Warn(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.warnings, text) {
		t.warnings = append(t.warnings, text)
	}
}

// Env is what the task's clients need of it.
func (t *Task) Env() cloud.Env {
	return cloud.Env{Getenv: t.env.Getenv, Conceal: t.conceal, Warn: t.Warn, RequestTimeout: t.env.RequestTimeout, Clients: &t.clients}
}

// ReconcileOptions is what the reconcile loop needs of the task.
func (t *Task) ReconcileOptions(timeout time.Duration) reconcile.Options {
	o := reconcile.Options{Clock: t.env.Clock, Timeout: timeout, Warn: t.Warn, Progress: func(text string) { t.env.Progress(t.redact(text)) }}
	if t.CheckMode {
		o.Mode = reconcile.ModeCheck
	}
	return o
}

func (t *Task) conceal(secret string) {
	// Masking a few letters would garble every message, and hide nothing worth hiding.
	const shortest = 6
	if len(secret) < shortest {
		return
	}
	escaped, _ := json.Marshal(secret)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.secrets = append(t.secrets, secret, strings.Trim(string(escaped), `"`))
	slices.SortFunc(t.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// redact masks the known secrets in a message, which may quote a server or a library that echoes one.
func (t *Task) redact(text string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, secret := range t.secrets {
		text = strings.ReplaceAll(text, secret, schema.Masked)
	}
	return text
}
