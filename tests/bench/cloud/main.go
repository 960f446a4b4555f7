// Cloud serves the emulator to the benchmarks, with a seeded fleet, a delay on each request and a count of the traffic.
// It prints one line of JSON that describes it, and ends when its standard input does.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/tests/emulator"
)

const zone = "us-central1-a"

func main() {
	projects := flag.Int("projects", 1, "how many projects to seed")
	clusters := flag.Int("clusters", 0, "how many clusters to spread over them")
	pools := flag.Int("pools", 0, "how many pools each cluster has in place of its default one")
	latency := flag.Duration("latency", 0, "the delay before each reply")
	operationTime := flag.Duration("operation-time", 0, "how long each operation runs")
	flag.Parse()

	cloud := emulator.New(emulator.Options{OperationTime: *operationTime})
	fleet, err := seed(cloud, *projects, *clusters, *pools)
	if err != nil {
		log.Fatal(err)
	}
	m := &meter{cloud: cloud, latency: *latency, counts: map[string]int{}}
	// Tokens get a port of their own, because Google serves them from another host.
	api, tokens := m.serve("api"), m.serve("token")
	control := httptest.NewServer(http.HandlerFunc(m.report))
	proxy := httptest.NewServer(http.HandlerFunc(m.refuse))

	err = json.NewEncoder(os.Stdout).Encode(map[string]any{
		"env":     cloud.Env(api.URL),
		"key":     string(cloud.ServiceAccountKey(tokens.URL, "bench@"+emulator.Project+".iam.gserviceaccount.com")),
		"fleet":   fleet,
		"traffic": control.URL,
		"proxy":   proxy.URL,
	})
	if err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// seed copies one cluster that was made through the API, so that each has the size and defaults of a real one.
func seed(cloud *emulator.Server, projects, clusters, pools int) ([]map[string]string, error) {
	const model = "model-cluster"
	nodes := `"initialNodeCount": 1`
	if pools > 0 {
		nodes = `"nodePools": [` + strings.Join(lo.Times(pools, func(i int) string { return fmt.Sprintf(`{"name": "pool-%d", %s}`, i, nodes) }), ", ") + "]"
	}
	body := `{"cluster": {"name": "` + model + `", ` + nodes + `, "resourceLabels": {"env": "prod"}}}`
	path := "/v1/projects/" + emulator.Project + "/locations/" + zone + "/clusters"
	request := httptest.NewRequestWithContext(context.Background(), http.MethodPost, path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+emulator.AccessToken)
	request.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	cloud.ServeHTTP(reply, request)
	if reply.Code != http.StatusOK {
		return nil, fmt.Errorf("create the model cluster: %s", reply.Body)
	}
	cloud.FinishOperations()
	text, err := json.Marshal(cloud.Cluster(emulator.Project, zone, model))
	if err != nil {
		return nil, err
	}
	cloud.Reset()

	fleet := make([]map[string]string, clusters)
	for i := range fleet {
		project, name := fmt.Sprintf("project-%d", i%projects), fmt.Sprintf("cluster-%d", i)
		renamed := strings.NewReplacer(emulator.Project, project, model, name).Replace(string(text))
		var cluster map[string]any
		if err := json.Unmarshal([]byte(renamed), &cluster); err != nil {
			return nil, err
		}
		cluster["id"] = fmt.Sprintf("%064x", i)
		cloud.PutCluster(project, zone, cluster)
		fleet[i] = map[string]string{"project": project, "location": zone, "name": name}
	}
	return fleet, nil
}

type meter struct {
	cloud   *emulator.Server
	latency time.Duration

	mu     sync.Mutex
	counts map[string]int
}

func (m *meter) count(what string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.counts[what]++
}

func (m *meter) serve(host string) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.count(host + "_requests")
		if strings.HasPrefix(r.URL.Path, "/v1/projects/") {
			m.count("gke_requests")
		}
		time.Sleep(m.latency)
		if !strings.Contains(r.URL.Path, "/operations/") {
			m.cloud.ServeHTTP(w, r)
			return
		}
		// google.cloud follows a finished operation's targetLink, which names Google's host.
		m.count("polls")
		reply := httptest.NewRecorder()
		m.cloud.ServeHTTP(reply, r)
		maps.Copy(w.Header(), reply.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(reply.Code)
		_, _ = w.Write(bytes.ReplaceAll(reply.Body.Bytes(), []byte("https://container.googleapis.com"), []byte("http://"+r.Host)))
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			m.count(host + "_connections")
		}
	}
	server.Start()
	return server
}

// refuse is the proxy of every client, where a request for any other host would end.
func (m *meter) refuse(w http.ResponseWriter, r *http.Request) {
	m.count("strays")
	log.Printf("refused a request for %s", r.Host)
	http.Error(w, "the benchmarks reach loopback only", http.StatusForbidden)
}

// report returns the counts since it was last called.
func (m *meter) report(w http.ResponseWriter, _ *http.Request) {
	for _, request := range m.cloud.Requests() {
		if request.Write {
			m.count("writes")
		}
	}
	m.cloud.ClearRequests()
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = json.NewEncoder(w).Encode(m.counts)
	clear(m.counts)
}
