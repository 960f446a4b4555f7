package cloud

import (
	"fmt"
	"sync"
	"time"
)

// Env is what a client needs from the task that it runs in. All of it is safe for concurrent use.
type Env struct {
	Getenv func(string) string
	// Conceal registers a secret, so that it is redacted from all output.
	Conceal func(secret string)
	// Warn adds a warning to the task's result, once.
	Warn func(text string)
	// FromEnv tells whether an option came from an environment variable. Explicit options take precedence.
	FromEnv func(option string) bool
	// RequestTimeout bounds one request, so that a hung request is retried.
	RequestTimeout time.Duration
	// Clients caches the task's clients, so that its resources share tokens and connections.
	Clients *sync.Map
}

// Shared returns the task's client for these options, and calls connect only the first time.
func Shared[O, C any](options O, env Env, connect func(O, Env) (C, error)) (C, error) {
	once := sync.OnceValues(func() (C, error) { return connect(options, env) })
	cached, _ := env.Clients.LoadOrStore(fmt.Sprintf("%#v", options), once)
	return cached.(func() (C, error))()
}
