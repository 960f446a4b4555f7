// Package core is the part of the emulator that knows no cloud: routing, the
// clock, the request log and fault injection.
package core

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

const maxBody = 8 << 20

// Call is one request, as a route sees it.
type Call struct {
	*http.Request
	Raw       []byte
	Now       time.Time
	Principal string
	// Action names the call in APIs that name their calls.
	Action string

	server *Server
}

// Response is a reply. A string body is sent as it is, any other as JSON.
// As an error, it is how a route refuses a call.
type Response struct { //nolint:errname // It is a reply first, and a failure only by its status.
	Status int
	Header http.Header
	Body   any
}

func (r *Response) Error() string { return doc.Text(r.Body) }

// Route is one method and path of an API.
type Route struct {
	Method string
	// Path is matched whole; {name} stands for one segment, read with Call.PathValue.
	Path string
	// Action is the name that the log and faults know the call by.
	Action string
	// When tells apart routes that share a method and path. Nil matches always.
	When func(*http.Request) bool
	// Write marks a call that asks to change a cloud resource.
	Write bool
	// DryRun picks out the calls of a Write route that only ask for validation. It may be nil.
	DryRun func(*Call) bool
	// Authenticate sets Call.Principal or refuses the call. Nil leaves the route open.
	Authenticate func(*Call) error
	// Serve returns a body to send with status 200, or a *Response as either result.
	Serve func(*Call) (any, error)
	// Refuse words an injected fault the way this API would.
	Refuse func(Fault) *Response

	pattern *regexp.Regexp
}

// API is a service on the emulator's port. The server never calls it concurrently.
type API interface {
	Routes() []Route
	// Advance brings the state up to the given time.
	Advance(now time.Time)
	Reset()
}

// Server routes requests to APIs, one at a time.
type Server struct {
	// Observe, if set before the first call, runs at the end of each Do and so before each reply.
	Observe func()

	mu       sync.Mutex
	now      func() time.Time
	apis     []API
	routes   []Route
	fallback func(*http.Request) Route
	log      []Request
	faults   []*Fault
}

var placeholder = regexp.MustCompile(`\\\{(\w+)\\\}`)

// New returns a server for the APIs. Fallback answers what no route matches.
func New(now func() time.Time, fallback func(*http.Request) Route, apis ...API) *Server {
	s := &Server{now: now, apis: apis, fallback: fallback}
	for _, api := range apis {
		for _, route := range api.Routes() {
			pattern := placeholder.ReplaceAllString(regexp.QuoteMeta(route.Path), `(?P<$1>[^/]+)`)
			route.pattern = regexp.MustCompile("^" + pattern + "$")
			s.routes = append(s.routes, route)
		}
	}
	return s
}

// Do runs f with the state up to date and no request in progress.
func (s *Server) Do(f func(now time.Time)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.now()
	for _, api := range s.apis {
		api.Advance(now)
	}
	f(now)
	if s.Observe != nil {
		s.Observe()
	}
}

// Peek is Do without bringing the state up to date, so it has no side effects.
func (s *Server) Peek(f func(now time.Time)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f(s.now())
}

// Reset empties every API, the request log and the faults.
func (s *Server) Reset() {
	s.Do(func(time.Time) {
		for _, api := range s.apis {
			api.Reset()
		}
		s.log, s.faults = nil, nil
	})
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	route := s.match(r)
	var (
		response *Response
		fault    Fault
	)
	s.Do(func(now time.Time) {
		call := &Call{Request: r, Raw: raw, Now: now, Action: route.Action, server: s}
		if route.DryRun != nil && route.DryRun(call) {
			route.Write = false
		}
		response, fault = s.answer(route, call)
		s.record(route, call, response)
	})
	switch fault.Kind {
	case FaultHang:
		<-r.Context().Done()
	case FaultReset:
		resetConnection(w)
	default:
		response.Send(w)
	}
}

func (s *Server) match(r *http.Request) Route {
	for _, route := range s.routes {
		if route.Method != r.Method || route.When != nil && !route.When(r) {
			continue
		}
		// The escaped form keeps an encoded slash inside its segment.
		groups := route.pattern.FindStringSubmatch(r.URL.EscapedPath())
		if groups == nil {
			continue
		}
		for i, name := range route.pattern.SubexpNames()[1:] {
			value, _ := url.PathUnescape(groups[i+1]) // EscapedPath is well formed.
			r.SetPathValue(name, value)
		}
		return route
	}
	route := s.fallback(r)
	route.Write = r.Method != http.MethodGet && r.Method != http.MethodHead
	return route
}

func (s *Server) answer(route Route, call *Call) (*Response, Fault) {
	if route.Authenticate != nil {
		if err := route.Authenticate(call); err != nil {
			return respond(nil, err), Fault{}
		}
	}
	fault, ok := s.takeFault(call, func(kind string) bool {
		return faultStages[kind] == anyCall || faultStages[kind] == writeCall && route.Write
	})
	if !ok {
		return respond(route.Serve(call)), fault
	}
	if fault.After {
		_, _ = route.Serve(call) // The client is not to learn the outcome.
	}
	return fault.response(route), fault
}

func respond(body any, err error) *Response {
	if response, ok := errors.AsType[*Response](err); ok {
		return response
	}
	if err != nil {
		return &Response{Status: http.StatusInternalServerError, Body: err.Error()}
	}
	if response, ok := body.(*Response); ok {
		return response
	}
	// Encoded now, because the body may share state that the next request changes.
	return &Response{Status: http.StatusOK, Body: json.RawMessage(doc.Text(body))}
}

// Send writes the response.
func (r *Response) Send(w http.ResponseWriter) {
	text, isText := r.Body.(string)
	switch {
	case !isText:
		text = doc.Text(r.Body) + "\n"
		w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	case strings.HasPrefix(text, "<"):
		w.Header().Set("Content-Type", "text/html; charset=UTF-8")
	default:
		w.Header().Set("Content-Type", "text/plain; charset=UTF-8")
	}
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(r.Status)
	_, _ = io.WriteString(w, text) // The client may have left.
}
