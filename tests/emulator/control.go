package emulator

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/compute"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gke"
)

const controlPrefix = "/_emulator/"

type faultBody struct {
	Method, Path, Action, Kind, Message string
	Skip, Times                         int
	After                               bool
	RetryAfter                          float64 `json:"retry_after"`
}

type clusterRef struct{ Project, Location, Cluster string }

func (r clusterRef) id() gke.ID { return clusterID(cmp.Or(r.Project, Project), r.Location, r.Cluster) }

type editBody struct {
	clusterRef
	Patch doc.Object
}

type sizeBody struct {
	clusterRef
	Pool    string
	PerZone int `json:"per_zone"`
}

type operationBody struct {
	clusterRef
	Type    string
	Seconds float64
}

type projectBody struct {
	Project string
	Labels  map[string]string
}

type vmBody struct {
	Project, Zone, Group, VM string
	Node                     int
}

type unenrolledBody struct {
	LocalName string `json:"local_name"`
	Cluster   doc.Object
}

// controlAPI offers the Server's methods to playbooks.
func (s *Server) controlAPI() http.Handler {
	mux := http.NewServeMux()
	handle := func(method, name string, serve func(*http.Request) (any, error)) {
		mux.HandleFunc(method+" "+controlPrefix+name, func(w http.ResponseWriter, r *http.Request) {
			response := core.Response{Status: http.StatusOK}
			var err error
			if response.Body, err = serve(r); err != nil {
				response = core.Response{Status: http.StatusBadRequest, Body: doc.Object{"error": err.Error()}}
			}
			response.Send(w)
		})
	}
	handle(http.MethodGet, "requests", s.listRequests)
	handle(http.MethodDelete, "requests", action(s.ClearRequests))
	handle(http.MethodGet, "disruptions", s.listDisruptions)
	handle(http.MethodDelete, "disruptions", action(s.ClearDisruptions))
	handle(http.MethodDelete, "faults", action(s.ClearFaults))
	handle(http.MethodPost, "reset", action(s.Reset))
	handle(http.MethodPost, "finish-operations", action(s.FinishOperations))
	handle(http.MethodPost, "service-account-key", s.createKey)
	handle(http.MethodPost, "ack-cluster", s.createACKCluster)
	handle(http.MethodGet, "ack-instances", func(*http.Request) (any, error) { return doc.Object{"instances": s.ACKInstances()}, nil })
	handle(http.MethodPost, "ack-quirks", command(s.setACKQuirks))
	handle(http.MethodPost, "edit-ack", command(s.patchACK))
	handle(http.MethodPost, "ack-task-state", command(s.setACKTaskState))
	handle(http.MethodPost, "faults", command(func(f faultBody) error {
		return s.core.Inject(Fault{
			Method: f.Method, Path: f.Path, Action: f.Action, Skip: f.Skip, Times: f.Times, Kind: f.Kind,
			After: f.After, RetryAfter: seconds(f.RetryAfter), Message: f.Message,
		})
	}))
	handle(http.MethodPost, "allow-impersonation", command(func(b struct{ Caller, Target string }) error {
		if b.Caller == "" || b.Target == "" {
			return errors.New("caller and target are required")
		}
		s.AllowImpersonation(b.Caller, b.Target)
		return nil
	}))
	handle(http.MethodPost, "edit-cluster", command(func(b editBody) error {
		return locked(s, func(time.Time) error {
			return s.gke.Edit(b.id(), func(cluster doc.Object) { doc.Patch(cluster, b.Patch) })
		})
	}))
	handle(http.MethodPost, "pool-size", command(func(b sizeBody) error {
		return locked(s, func(time.Time) error { return s.gke.SetPoolSize(b.id(), b.Pool, b.PerZone) })
	}))
	handle(http.MethodPost, "start-operation", command(func(b operationBody) error {
		return locked(s, func(now time.Time) error { return s.gke.StartOperation(b.id(), b.Type, now, seconds(b.Seconds)) })
	}))
	s.gkeControls(handle)
	handle(http.MethodPost, "project", command(func(b projectBody) error {
		s.AddProject(cmp.Or(b.Project, Project), b.Labels)
		return nil
	}))
	handle(http.MethodPost, "place-vm", command(func(b vmBody) error {
		return locked(s, func(time.Time) error {
			return s.compute.PlaceVM(compute.GroupID(cmp.Or(b.Project, Project), b.Zone, b.Group), b.Node, b.VM)
		})
	}))
	handle(http.MethodPost, "unenrolled-cluster", command(func(b unenrolledBody) error {
		return locked(s, func(time.Time) error { return s.onprem.AddUnenrolled(b.LocalName, b.Cluster) })
	}))
	s.controlSoleTenancy(handle)
	s.controlBareMetal(handle)
	s.controlKube(handle)
	handle(http.MethodPost, "admin-version", command(func(b struct{ Version string }) error {
		return locked(s, func(time.Time) error { return s.onprem.SetAdminVersion(b.Version) })
	}))
	return mux
}

func (s *Server) listRequests(*http.Request) (any, error) {
	requests, writes := s.Requests(), 0
	for _, request := range requests {
		if request.Write {
			writes++
		}
	}
	return doc.Object{"requests": requests, "writes": writes}, nil
}

func (s *Server) createKey(r *http.Request) (any, error) {
	var body struct{ Email string }
	if err := decodeStrictly(r, &body); err != nil {
		return nil, err
	}
	if body.Email == "" {
		return nil, errors.New("email is required")
	}
	return json.RawMessage(s.ServiceAccountKey("http://"+r.Host, body.Email)), nil
}

func (s *Server) createACKCluster(r *http.Request) (any, error) {
	var body struct{ Name string }
	if err := decodeStrictly(r, &body); err != nil {
		return nil, err
	}
	id, err := s.addACKCluster(body.Name)
	return doc.Object{"cluster_id": id}, err
}

func action(do func()) func(*http.Request) (any, error) {
	return func(*http.Request) (any, error) {
		do()
		return doc.Object{}, nil
	}
}

func command[Body any](do func(Body) error) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		var body Body
		if err := decodeStrictly(r, &body); err != nil {
			return nil, err
		}
		return doc.Object{}, do(body)
	}
}

func decodeStrictly(r *http.Request, into any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
