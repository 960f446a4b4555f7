// Package emulator is a strict, stateful stand-in for the cloud APIs that the
// collection calls. It follows the APIs' behaviour and shares no code with the
// modules. docs/emulator.md is its manual.
//
// Methods that name a cluster or pool that does not exist, or an unknown kind
// of fault, panic: that is a mistake in the test.
package emulator

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/ack"
	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/aliauth"
	"cloudkube/clusters/tests/emulator/compute"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/gapi"
	"cloudkube/clusters/tests/emulator/gke"
	"cloudkube/clusters/tests/emulator/googleauth"
	"cloudkube/clusters/tests/emulator/kubetest"
	"cloudkube/clusters/tests/emulator/onprem"
	"cloudkube/clusters/tests/emulator/projects"
)

const (
	// AccessToken is always valid.
	AccessToken = googleauth.AccessToken
	// Principal is who AccessToken belongs to.
	Principal = googleauth.Principal
	// MachineAccount is the metadata server's default service account.
	MachineAccount = googleauth.MachineAccount
	// Project is the project that Env names. Any other id works too.
	Project = googleauth.Project
)

// The kinds of Fault.
const (
	Fault429            = core.Fault429
	Fault500            = core.Fault500
	Fault503            = core.Fault503
	FaultHTML502        = core.FaultHTML502
	FaultReset          = core.FaultReset
	FaultHang           = core.FaultHang
	Fault403            = core.Fault403
	Fault403Rate        = core.Fault403Rate
	Fault404            = core.Fault404
	FaultBusy           = core.FaultBusy
	FaultOperationQuota = core.FaultOperationQuota
	FaultOperationError = core.FaultOperationError
	FaultOperationStuck = core.FaultOperationStuck
	FaultIgnore         = core.FaultIgnore
	FaultPreflight      = core.FaultPreflight
)

type (
	// Request is one entry of the request log.
	Request = core.Request
	// Fault makes matching calls go wrong.
	Fault = core.Fault
)

// Options configures a Server. The zero value works.
type Options struct {
	// Now is the clock; nil is real time. State advances when a request or a method call reads it.
	// If Kube has controllers, a timer also reads it while an operation runs.
	Now func() time.Time
	// OperationTime is how long each operation runs; with 0 it is done by the next request.
	OperationTime time.Duration
	// TokenLifetime is how long issued tokens last; 0 is an hour.
	TokenLifetime time.Duration
	// Kube is the API server behind every cluster. With nil, kubeconfigs lead nowhere.
	// If it has controllers, each VM of a GKE or ACK pool is a Node in it.
	Kube *kubetest.Cluster
	// AddonReadyTime is the real time that an add-on's Deployment takes to become ready.
	AddonReadyTime time.Duration
	// NodeReadyTime is the real time that a new Node stays NotReady.
	NodeReadyTime time.Duration
	// ShareByProjectID makes a node group's shared projects read back as ids, not numbers.
	ShareByProjectID bool
	// UnconfirmedPatch is what becomes of a patch to a node group's description,
	// maintenance policy or maintenance interval. By default it is applied.
	UnconfirmedPatch compute.PatchFate
}

// Server is the emulator. It is safe for concurrent use.
type Server struct {
	core     *core.Server
	auth     *googleauth.Service
	gke      *gke.Service
	projects *projects.Service
	compute  *compute.Service
	onprem   *onprem.Service
	ram      *aliauth.Service
	ack      *ack.Service
	control  http.Handler

	// nodes is nil without controllers.
	nodes *kubetest.NodeSet
	// The core's lock guards these two.
	poll         *time.Timer
	notKubeAdmin map[string]bool
}

// New returns an empty cloud.
func New(options Options) *Server {
	if options.Now == nil {
		options.Now = time.Now
	}
	lifetime := cmp.Or(options.TokenLifetime, time.Hour)
	s := &Server{auth: googleauth.New(lifetime), ram: aliauth.New(lifetime), notKubeAdmin: map[string]bool{}}
	s.gke = gke.New(options.OperationTime, s.auth.Authenticate)
	s.projects = projects.New(Project, s.auth.Authenticate)
	s.compute = compute.New(compute.Config{
		OperationTime: options.OperationTime, Authenticate: s.auth.Authenticate, Projects: s.projects, Tenants: s.gke.Tenants,
		ShareByProjectID: options.ShareByProjectID, UnconfirmedPatch: options.UnconfirmedPatch,
	})
	s.onprem = onprem.New(options.OperationTime, s.auth.Authenticate, s.projects)
	s.ack = ack.New(s.ram, options.OperationTime, options.Kube, options.AddonReadyTime)
	// On-Prem picks its operations out of GKE's paths. Compute advances after GKE, whose pools it seats.
	s.core = core.New(options.Now, unknownRoute, s.ram, s.ack, s.auth,
		gapi.Partial{API: s.onprem}, gapi.Partial{API: s.gke}, gapi.Partial{API: s.projects}, gapi.Partial{API: s.compute})
	s.control = s.controlAPI()
	if options.Kube != nil {
		s.attach(options.Kube, options.NodeReadyTime)
	}
	return s
}

func unknownRoute(r *http.Request) core.Route {
	if action := cmp.Or(r.Header.Get("X-Acs-Action"), r.URL.Query().Get("Action")); action != "" {
		return aliapi.UnknownRoute(action)
	}
	return gapi.UnknownRoute()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, controlPrefix) {
		s.control.ServeHTTP(w, r)
		return
	}
	s.core.ServeHTTP(w, r)
}

// Env returns the variables that point the modules and gcloud at the emulator
// listening on baseURL, and keep them from looking anywhere else.
func (s *Server) Env(baseURL string) map[string]string {
	baseURL = trimSlash(baseURL)
	_, host, _ := strings.Cut(baseURL, "://")
	return map[string]string{
		"CLOUDKUBE_EMULATOR": baseURL,

		"CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER":            baseURL + "/",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE":              baseURL + "/compute/v1/",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDRESOURCEMANAGER": baseURL + "/",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_GKEONPREM":            baseURL + "/",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_CONNECTGATEWAY":       baseURL + "/",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_IAMCREDENTIALS":       baseURL + "/",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE":         baseURL + "/",

		"GCP_PROJECT":                Project,
		"GCP_ACCESS_TOKEN":           AccessToken,
		"CLOUDSDK_CORE_PROJECT":      Project,
		"CLOUDSDK_AUTH_ACCESS_TOKEN": AccessToken,

		"ALICLOUD_CS_ENDPOINT":            baseURL,
		"ALIBABA_CLOUD_ACCESS_KEY_ID":     AlibabaKeyID,
		"ALIBABA_CLOUD_ACCESS_KEY_SECRET": AlibabaKeySecret,
		"ALIBABA_CLOUD_REGION":            AlibabaRegion,

		// Go reads the first; Python and gcloud also read the other two.
		"GCE_METADATA_HOST": host,
		"GCE_METADATA_ROOT": host,
		"GCE_METADATA_IP":   host,

		"NO_GCE_CHECK":                                    "true",
		"ALIBABA_CLOUD_ECS_METADATA_DISABLED":             "true",
		"CLOUDSDK_CORE_CHECK_GCE_METADATA":                "false",
		"CLOUDSDK_CORE_DISABLE_USAGE_REPORTING":           "true",
		"CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK": "true",
	}
}

// Requests returns the calls received, oldest first, without those to the control API.
func (s *Server) Requests() []Request { return s.core.Requests() }

// ClearRequests empties the request log.
func (s *Server) ClearRequests() { s.core.ClearRequests() }

// Inject adds a fault. Where several match a call, the oldest strikes.
func (s *Server) Inject(fault Fault) { must(s.core.Inject(fault)) }

// ClearFaults removes every fault. Operations that one has already struck keep their fate.
func (s *Server) ClearFaults() { s.core.ClearFaults() }

// Reset removes resources, operations, requests, disruptions, faults and denials, and the
// Deployments and Nodes that it put in Options.Kube. It undoes StallNodes and SetKubeAdmin. Credentials stay valid.
func (s *Server) Reset() {
	s.core.Reset()
	s.resetKube()
	s.ClearDisruptions()
}

// locked runs f with the state up to date and no request in progress.
func locked[T any](s *Server, f func(now time.Time) T) (result T) {
	s.core.Do(func(now time.Time) { result = f(now) })
	return result
}

func must(err error) {
	if err != nil {
		panic("emulator: " + err.Error())
	}
}

func trimSlash(baseURL string) string { return strings.TrimSuffix(baseURL, "/") }
