package cloud

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAPacerSlowsDownAndRecovers(t *testing.T) {
	now := time.Now()
	pacer := &Pacer{Now: func() time.Time { return now }, Sleep: func(_ context.Context, d time.Duration) error {
		now = now.Add(d)
		return nil
	}}
	// send returns how long the request had to wait.
	send := func(reply error) time.Duration {
		start := now
		_, err := Paced(t.Context(), pacer, func() (any, error) { return nil, reply })
		require.Equal(t, reply, err)
		return now.Sub(start)
	}
	throttled := &Error{Kind: Throttled}
	require.Zero(t, send(&Error{Kind: Transient}))
	require.Zero(t, send(throttled))
	require.Equal(t, time.Second, send(nil))
	require.Equal(t, 46*time.Millisecond, send(nil), "50 ms, faded for a second")

	for range 20 {
		send(throttled)
	}
	send(nil)
	require.Greater(t, send(nil), time.Second, "the gap grows")
	send(&Error{Kind: Throttled, RetryAfter: time.Hour})
	require.Equal(t, time.Minute, send(nil), "one reply cannot stop all requests for long")

	now = now.Add(time.Minute)
	send(nil)
	require.Zero(t, send(nil))
}
