package core

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

// Request is one entry of the request log.
type Request struct {
	Method string      `json:"method"`
	Path   string      `json:"path"`
	Query  string      `json:"query"`
	Header http.Header `json:"-"`
	// Action is the name of an Alibaba call, such as InstallClusterAddons.
	Action string `json:"action,omitempty"`
	// RawBody is the body as sent.
	RawBody []byte `json:"-"`
	// Body is the JSON object or the form as sent, or nil.
	Body map[string]any `json:"body"`
	// Status is 0 when a fault withheld the reply.
	Status    int    `json:"status"`
	Principal string `json:"principal"`
	// Write marks a call that asked to change a cloud resource, successfully or not.
	Write bool `json:"write"`
}

// MarshalJSON also shows a body that is a JSON array.
func (r Request) MarshalJSON() ([]byte, error) {
	type plain Request
	var body any = r.Body
	if list := []any(nil); json.Unmarshal(r.RawBody, &list) == nil {
		body = list
	}
	return json.Marshal(struct {
		plain
		Body any `json:"body"`
	}{plain(r), body})
}

// Requests returns a copy of the log, oldest first.
func (s *Server) Requests() []Request {
	requests := []Request{}
	s.Do(func(time.Time) {
		for _, request := range s.log {
			request.Header, request.Body = request.Header.Clone(), doc.Clone(request.Body)
			request.RawBody = bytes.Clone(request.RawBody)
			requests = append(requests, request)
		}
	})
	return requests
}

// ClearRequests empties the log.
func (s *Server) ClearRequests() {
	s.Do(func(time.Time) { s.log = nil })
}

// Form returns the fields of a form-encoded body.
func (c *Call) Form() url.Values {
	if !strings.HasPrefix(c.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		return nil
	}
	form, _ := url.ParseQuery(string(c.Raw)) // A malformed field counts as missing.
	return form
}

func (s *Server) record(route Route, call *Call, response *Response) {
	var body doc.Object
	if json.Unmarshal(call.Raw, &body) != nil && len(call.Form()) > 0 {
		body = doc.Object{}
		for key, values := range call.Form() {
			body[key] = values[0]
		}
	}
	s.log = append(s.log, Request{
		Method: call.Method, Path: call.URL.EscapedPath(), Query: call.URL.RawQuery, Header: call.Header.Clone(),
		Action: call.Action, RawBody: call.Raw, Body: body, Status: response.Status, Principal: call.Principal, Write: route.Write,
	})
}
