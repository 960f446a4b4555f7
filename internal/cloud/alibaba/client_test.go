package alibaba

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator"
)

func TestGoroutinesShareOneExchangeAndOneRenewal(t *testing.T) {
	f := newFixture(t)
	c := f.client(ownerAsAdmin())
	for exchanges := 1; exchanges <= 2; exchanges++ {
		var wg sync.WaitGroup
		errs := make([]error, 50)
		for i := range errs {
			wg.Go(func() { errs[i] = f.call(c) })
		}
		wg.Wait()
		require.NoError(t, errors.Join(errs...))
		require.Len(t, f.requests("AssumeRole"), exchanges)
		f.elapsed.Add(int64(2 * time.Hour))
	}
}

func TestAnExpiredStaticTokenIsNotRetried(t *testing.T) {
	f := newFixture(t)
	var o Options
	o.AccessKey, o.SecretKey, o.SecurityToken = f.AlibabaSTSToken("dev")
	f.elapsed.Add(int64(2 * time.Hour))
	require.Equal(t, "InvalidSecurityToken.Expired", CodeOf(f.call(f.client(o))))
	require.Len(t, f.Requests(), 1)
}

func TestCallersStopWhileSTSHangs(t *testing.T) {
	f := newFixture(t)
	f.Inject(emulator.Fault{Action: "AssumeRole", Kind: emulator.FaultHang})
	ctx, cancel := context.WithCancel(t.Context())
	f.intercept = func(http.ResponseWriter, *http.Request) bool {
		cancel()
		return false
	}
	c, start := f.client(ownerAsAdmin()), time.Now()
	for range 2 { // the second caller waits for the lock
		_, err := c.Clusters(ctx, "")
		require.ErrorIs(t, err, context.Canceled)
	}
	require.Less(t, time.Since(start), 10*time.Second)
}
