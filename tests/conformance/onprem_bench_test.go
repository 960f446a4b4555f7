package conformance

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/tests/emulator"
)

// unchangedPool returns a function that times one run of a task that finds nothing to do. A fixed reply keeps the emulator's time out of it.
func unchangedPool(b *testing.B, machines int) func() time.Duration {
	b.Helper()
	wanted, live := make([]any, machines), make([]any, machines)
	for i := range machines {
		machine := object{"nodeIp": fmt.Sprintf("10.1.%d.%d", i/250, 1+i%250), "labels": object{"rack": fmt.Sprint(i / 40)}}
		wanted[i], live[machines-1-i] = machine, machine
	}
	reply := []byte(jsondoc.Format(object{"state": "RUNNING", "nodePoolConfig": object{"nodeConfigs": live}}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(reply) }))
	b.Cleanup(server.Close)
	env := emulator.New(emulator.Options{}).Env(server.URL)
	env["HOME"] = b.TempDir()
	task := []byte(jsondoc.Format(with(workers(), object{"node_pool_config": object{"node_configs": wanted}})))
	return func() time.Duration {
		start := time.Now()
		parsed, err := ansible.ParseArgs(task)
		require.NoError(b, err)
		result := onprem.NodePool.Execute(b.Context(), parsed, ansible.Environment{
			Getenv: func(name string) string { return env[name] }, Clock: &fakeClock{now: start}, RequestTimeout: time.Minute, Progress: func(string) {},
		})
		require.Equal(b, []any{nil, false}, []any{result["failed"], result["changed"]}, result["msg"])
		return time.Since(start)
	}
}

// BenchmarkUnchangedBareMetalPool reports how much longer 3,000 machines take than 300. Linear time gives 10, and the limit is 15.
func BenchmarkUnchangedBareMetalPool(b *testing.B) {
	runSmall, runLarge := unchangedPool(b, 300), unchangedPool(b, 3000)
	var small, large time.Duration
	for b.Loop() {
		small, large = small+runSmall(), large+runLarge()
	}
	b.ReportMetric(small.Seconds()*1000/float64(b.N), "ms/300")
	b.ReportMetric(large.Seconds()*1000/float64(b.N), "ms/3000")
	b.ReportMetric(float64(large)/float64(small), "ratio")
}
