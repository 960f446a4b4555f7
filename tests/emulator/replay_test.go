package emulator_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/doc"
)

type exchange struct {
	Method, Path      string
	Request, Response doc.Object
	Status            int
}

func endsWith(names ...string) *regexp.Regexp {
	return regexp.MustCompile(`(^|\.)(` + strings.Join(names, "|") + `)$`)
}

var (
	// chosen are values that the service picks. Both sides must have one, and they may differ.
	chosen = endsWith("id", "etag", "labelFingerprint", "resourceVersion", "(create|start|end)Time", "clusterCaCertificate",
		"endpoint", "(private|public)Endpoint", "privateEndpointSubnetwork", "instanceGroupUrls", "locations",
		"(cluster|services|pod)Ipv4Cidr(Block)?", "clusterSecondaryRangeName", "podRange",
		"initialClusterVersion", "current(Master|Node)Version", "version", "intValue")
	// moving are defaults that differ between the recordings' dates, and figures that drift.
	moving = endsWith("dnsCacheConfig(.enabled)?", "nodeReadinessConfig", "anonymousAuthenticationConfig(.mode)?",
		"controlPlaneEgress.mode", "enableK8s(Certs|Tokens)ViaDns", "networkTier", "nodeCreationMode", "hpaProfile",
		`nodeImageConfig\.\w+`, `kubeletCertInfo\.\w+`, `bootDisk\.\w+`, "maxParallelImagePulls", `\w+RangeUtilization`,
		`\d\.networkConfig.subnetwork`, `autoprovisioningNodePoolDefaults\..*`, "currentNodeCount")
)

// TestRecordings sends the requests of runs recorded against Google, and
// compares every field of every reply, in both directions.
func TestRecordings(t *testing.T) {
	folder := os.Getenv("CLOUDKUBE_RECORDINGS")
	if folder == "" {
		require.NotEqual(t, "true", os.Getenv("CI"), "CLOUDKUBE_RECORDINGS is not set")
		t.Skip("CLOUDKUBE_RECORDINGS is not set")
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files, "no recordings in %s", folder)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			var exchanges []exchange
			require.NoError(t, json.Unmarshal(data, &exchanges))
			require.NotEmpty(t, exchanges)
			r := replay{cloud: newCloud(t, 0), ours: map[string]string{}, sent: map[string]any{}}
			for i, e := range exchanges {
				r.step(fmt.Sprintf("#%d %s %s", i, e.Method, e.Path), e)
			}
		})
	}
}

type replay struct {
	*cloud
	// ours maps what the service chose, and a later request repeats, to the emulator's choice.
	ours map[string]string
	// sent holds the non-empty values of the requests so far, by their last two names.
	sent map[string]any
}

func (r *replay) step(label string, e exchange) {
	for _, addons := range []string{"cluster.addonsConfig", "update.desiredAddonsConfig"} {
		doc.Delete(e.Request, addons+".istioConfig") // These two exist in v1beta1 only.
		doc.Delete(e.Request, addons+".kalmConfig")
	}
	body := ""
	if e.Request != nil {
		body = r.translate(doc.Text(e.Request))
	}
	for path, value := range flatten(e.Request) {
		if value != "" && value != "{}" {
			r.sent[tail(path)] = value
		}
	}
	got := r.raw(e.Method, r.translate(e.Path), body)
	require.Equal(r.t, e.Status, got.status, "%s: %s", label, got.text)
	r.learn(e, got.body)

	switch {
	case strings.HasPrefix(e.Path, "/compute/"):
		assert.Equal(r.t, doc.Int(e.Response, "targetSize"), doc.Int(got.body, "targetSize"), label)
		return
	case doc.Has(e.Response, "operationType") && e.Method != http.MethodGet:
		// A pool's operation starts as either, by chance.
		assert.Contains(r.t, []any{"PENDING", "RUNNING"}, got.body["status"], label)
		got.body["status"] = e.Response["status"]
	}
	want := flatten(parse(r.t, r.translate(doc.Text(e.Response))))
	r.compare(label, want, flatten(got.body))
}

func (r *replay) compare(label string, want, got map[string]any) {
	all := maps.Clone(want)
	maps.Copy(all, got)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		sent, wasSent := r.sent[tail(path)]
		sentText, _ := sent.(string)
		switch {
		case wasSent && strings.HasPrefix(sentText, "/"): // A mask: the service picks the range.
			assert.Equal(r.t, filepath.Base(fmt.Sprint(want[path])), filepath.Base(fmt.Sprint(got[path])), "%s: %s", label, path)
		case wasSent && strings.HasSuffix(path, "initialClusterVersion"):
			assert.Contains(r.t, got[path], sentText+".", "%s: %s", label, path)
		case !wasSent && moving.MatchString(path):
		case !wasSent && chosen.MatchString(path):
			assert.Equal(r.t, want[path] != nil, got[path] != nil, "%s: presence of %s", label, path)
		default:
			assert.Equal(r.t, want[path], got[path], "%s: %s", label, path)
		}
	}
}

func (r *replay) learn(e exchange, got doc.Object) {
	pair := func(theirs, ours string) {
		if theirs != "" && ours != "" {
			r.ours[theirs] = ours
		}
	}
	if doc.Has(e.Response, "operationType") {
		pair(doc.String(e.Response, "name"), doc.String(got, "name"))
		number := func(o doc.Object) string { return strings.Split(doc.String(o, "selfLink"), "/")[5] }
		pair(number(e.Response), number(got))
	}
	for _, path := range []string{
		"labelFingerprint", "maintenancePolicy.resourceVersion",
		"controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpointSubnetwork",
	} {
		pair(doc.String(e.Response, path), doc.String(got, path))
	}
	groups := doc.List[string](got, "instanceGroupUrls")
	for i, url := range doc.List[string](e.Response, "instanceGroupUrls") {
		if i < len(groups) {
			_, theirs, _ := strings.Cut(url, "/zones/")
			_, ours, _ := strings.Cut(groups[i], "/zones/")
			pair(theirs, ours)
		}
	}
}

func (r *replay) translate(text string) string {
	var pairs []string
	// Longest first, so that a name is not taken for the start of another.
	for _, theirs := range slices.SortedFunc(maps.Keys(r.ours), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, theirs, r.ours[theirs])
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func tail(path string) string {
	names := strings.Split(strings.TrimPrefix(path, "cluster."), ".")
	return strings.Join(names[max(0, len(names)-2):], ".")
}

// flatten lists the leaves by path. Lists of strings count as sets.
func flatten(document doc.Object) map[string]any {
	leaves := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case doc.Object:
			if len(value) == 0 {
				leaves[path] = "{}"
			}
			for key, child := range value {
				walk(path+"."+key, child)
			}
		case []any:
			if texts := doc.List[string](doc.Object{"list": value}, "list"); len(texts) > 0 {
				leaves[path] = slices.Sorted(slices.Values(texts))
				return
			}
			for i, child := range value {
				walk(fmt.Sprintf("%s.%d", path, i), child)
			}
		default:
			leaves[path] = value
		}
	}
	for key, value := range document {
		walk(key, value)
	}
	return leaves
}
