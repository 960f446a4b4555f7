package reconcile

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/cloud"
)

func TestRetries(t *testing.T) {
	const forever = 1 << 20
	for name, c := range map[string]struct {
		err      error
		failures int
		tries    int
		message  string
	}{
		"not found is final":                  {failure(cloud.NotFound), forever, 1, "not found"},
		"a denial is final":                   {failure(cloud.Denied), forever, 1, "denied"},
		"an invalid request is final":         {failure(cloud.Invalid), forever, 1, "invalid"},
		"an error of our own is final":        {errors.New("ours"), forever, 1, "ours"},
		"a short outage":                      {failure(cloud.Transient), 9, 10, ""},
		"a long outage":                       {failure(cloud.Transient), forever, 10, "tried 10 times"},
		"an endpoint that has never answered": {failure(cloud.Unreachable), forever, 3, "tried 3 times"},
		"a token endpoint that failed":        {cloud.BeforeSend("get a token", failure(cloud.Transient)), forever, 10, "tried 10 times"},
		"throttling has no limit":             {failure(cloud.Throttled), 50, 51, ""},
		"being busy has no limit":             {failure(cloud.Busy), 50, 51, ""},
		"a pause past the deadline":           {&cloud.Error{Kind: cloud.Throttled, RetryAfter: 2 * time.Hour}, forever, 1, "asks for a pause of 2h0m0s"},
		"pauses up to the deadline":           {&cloud.Error{Kind: cloud.Busy, RetryAfter: 30 * time.Minute}, forever, 3, "past wait_timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			tries := 0
			_, err := Retry(t.Context(), newCloud(nil).options(ModeApply), func(context.Context) (any, error) {
				if tries++; tries <= c.failures {
					return nil, c.err
				}
				return nil, nil
			})
			requireError(t, err, c.message)
			require.Equal(t, c.tries, tries)
		})
	}
}

func TestAnOutageIsWaitedOutOnceWorkIsUnderWay(t *testing.T) {
	world, polls := newCloud(nil), 0
	err := newWaiter(world.options(ModeApply)).until(t.Context(), func() (bool, string, error) {
		if polls++; polls > 1 && polls < 30 {
			return false, "", failure(cloud.Transient)
		}
		return polls > 1, "running", nil
	})
	require.NoError(t, err)
	require.Equal(t, 30, polls)
}

func TestPollsSlowDown(t *testing.T) {
	for elapsed, interval := range map[time.Duration]time.Duration{
		0: 200 * time.Millisecond, 5 * time.Second: 200 * time.Millisecond, time.Minute: 6 * time.Second, time.Hour: 15 * time.Second,
	} {
		require.Equal(t, interval, pollInterval(elapsed), elapsed)
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	_, err := Retry(t.Context(), newCloud(nil).options(ModeApply), func(context.Context) (any, error) { panic("boom") })
	var crash *PanicError
	require.ErrorAs(t, err, &crash)
	require.Equal(t, "boom", crash.Cause)
}

func TestTheTimeBetweenPlanAndApplyDoesNotCount(t *testing.T) {
	world := newCloud(nil)
	world.outcomes = []outcome{refused(cloud.Busy)}
	r := New(world.options(ModeApply))
	plan, err := r.Plan(t.Context(), Job{Targets: []Target{world.target("new", `{}`)}})
	require.NoError(t, err)
	require.NoError(t, world.clock.Sleep(t.Context(), 2*time.Hour))
	_, err = r.Apply(t.Context(), plan)
	require.NoError(t, err)
	require.Len(t, world.writes, 2)
}
