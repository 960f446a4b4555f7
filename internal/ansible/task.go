package ansible

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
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

// Task is one run of a module.
type Task struct {
	Environment
	Check  bool
	Absent bool // state: absent
	Wait   bool
	// Init holds the resource's fields from init_provider.
	Init jsondoc.Object

	diff        bool
	seeksDrift  bool
	fromEnv     map[string]bool
	fromProfile map[string]bool
	forwarded   jsondoc.Object // what a Tool hands on to the modules that it opens
	*notes
}

// notes is what the modules that one task runs have in common.
type notes struct {
	mu       sync.Mutex
	warnings []string
	secrets  []string
	clients  sync.Map
}

// Warn adds a warning to the result, once.
func (t *Task) Warn(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.warnings, text) {
		t.warnings = append(t.warnings, text)
	}
}

// Explicit tells whether the task itself gave an option's value, not its profile or the environment.
func (t *Task) Explicit(option string) bool { return !t.fromEnv[option] && !t.fromProfile[option] }

// Host is the task as a cloud layer sees it.
func (t *Task) Host() cloud.Env {
	return cloud.Env{
		Getenv:         t.Getenv,
		Conceal:        t.conceal,
		FromEnv:        func(option string) bool { return t.fromEnv[option] },
		RequestTimeout: t.RequestTimeout,
		Clients:        &t.clients,
		Warn:           t.Warn,
	}
}

func (t *Task) session(waitTimeout *int, fallback time.Duration) reconcile.Session {
	s := reconcile.Session{Clock: t.Clock, Timeout: fallback, Warn: t.Warn}
	s.Progress = func(text string) { t.Progress(t.scrub(text)) }
	if waitTimeout != nil {
		s.Timeout = time.Duration(*waitTimeout) * time.Second
	}
	return s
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

// scrub is the last guard for prose, which may quote a server or a library that echoes a secret.
func (t *Task) scrub(text string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, secret := range t.secrets {
		text = strings.ReplaceAll(text, secret, schema.Masked)
	}
	return text
}
