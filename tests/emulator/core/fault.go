package core

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"maps"
	"math"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The kinds of fault.
const (
	Fault429            = "429"
	Fault500            = "500"
	Fault503            = "503"
	FaultHTML502        = "html502"
	FaultReset          = "reset"
	FaultHang           = "hang"
	Fault403            = "403"
	Fault403Rate        = "403-rate"
	Fault404            = "404"
	FaultBusy           = "busy"
	FaultOperationQuota = "operation-quota"
	FaultOperationError = "operation-error"
	FaultOperationStuck = "operation-stuck"
	FaultIgnore         = "ignore"
	FaultPreflight      = "preflight"
)

// faultStage says which calls a kind of fault can match.
type faultStage int

const (
	anyCall faultStage = iota
	writeCall
	acceptedWrite
	checkedCall
)

var faultStages = map[string]faultStage{
	Fault429: anyCall, Fault500: anyCall, Fault503: anyCall, FaultHTML502: anyCall,
	FaultReset: anyCall, FaultHang: anyCall, Fault403: anyCall, Fault403Rate: anyCall, Fault404: anyCall,
	FaultBusy: writeCall, FaultOperationQuota: writeCall,
	FaultOperationError: acceptedWrite, FaultOperationStuck: acceptedWrite, FaultIgnore: acceptedWrite,
	FaultPreflight: checkedCall,
}

// Fault makes matching calls go wrong.
type Fault struct {
	// Method is an HTTP method; empty matches any.
	Method string
	// Path is a substring of the URL's path; empty matches any.
	Path string
	// Action is the name of an Alibaba call; empty matches any.
	Action string
	// Skip lets this many matches pass first.
	Skip int
	// Times is how often the fault strikes: 0 is once, -1 always.
	Times int
	Kind  string
	// After lets the server act before the reply is replaced or lost.
	After bool
	// RetryAfter is sent as the Retry-After header, rounded up to seconds.
	RetryAfter time.Duration
	// Message replaces the usual error text.
	Message string
}

// Inject adds a fault. Where several match a call, the oldest strikes.
func (s *Server) Inject(f Fault) error {
	if _, ok := faultStages[f.Kind]; !ok {
		kinds := strings.Join(slices.Sorted(maps.Keys(faultStages)), ", ")
		return fmt.Errorf("unknown fault kind %q: use one of %s", f.Kind, kinds)
	}
	if f.Skip < 0 || f.Times < -1 || f.RetryAfter < 0 {
		return errors.New("a fault's skip and retry delay cannot be negative, nor its times below -1")
	}
	s.Do(func(time.Time) { s.faults = append(s.faults, &f) })
	return nil
}

// ClearFaults removes every fault.
func (s *Server) ClearFaults() {
	s.Do(func(time.Time) { s.faults = nil })
}

// OperationFault returns the fault, if any, that decides how this call's
// operation ends. An API asks once, after accepting the write.
func (c *Call) OperationFault() Fault {
	fault, _ := c.server.takeFault(c, func(kind string) bool { return faultStages[kind] == acceptedWrite })
	return fault
}

// PreflightFault returns the fault, if any, that fails this call's preflight checks.
func (c *Call) PreflightFault() Fault {
	fault, _ := c.server.takeFault(c, func(kind string) bool { return faultStages[kind] == checkedCall })
	return fault
}

// Ignored stands in for OperationFault in a write that starts no operation.
func (c *Call) Ignored() bool {
	_, ignored := c.server.takeFault(c, func(kind string) bool { return kind == FaultIgnore })
	return ignored
}

func (s *Server) takeFault(c *Call, applies func(kind string) bool) (Fault, bool) {
	for i, f := range s.faults {
		matches := applies(f.Kind) && strings.Contains(c.URL.Path, f.Path) &&
			(f.Method == "" || strings.EqualFold(f.Method, c.Method)) && (f.Action == "" || f.Action == c.Action)
		if !matches {
			continue
		}
		switch {
		case f.Skip > 0:
			f.Skip--
			continue
		case f.Times > 1:
			f.Times--
		case f.Times >= 0:
			s.faults = slices.Delete(s.faults, i, i+1)
		}
		return *f, true
	}
	return Fault{}, false
}

func (f Fault) response(route Route) *Response {
	var response *Response
	switch f.Kind {
	case FaultHang, FaultReset:
		return &Response{}
	case FaultHTML502:
		text := html.EscapeString(cmp.Or(f.Message, "Bad gateway"))
		response = &Response{
			Status: http.StatusBadGateway,
			Body:   "<!DOCTYPE html>\n<html><title>Error 502 (Server Error)</title><p>" + text + "</p></html>\n",
		}
	case Fault404:
		response = route.Refuse(f)
		response.Status = http.StatusNotFound // Also where the API has no words for it.
	default:
		response = route.Refuse(f)
	}
	if f.RetryAfter > 0 {
		response.Header = http.Header{"Retry-After": {strconv.Itoa(int(math.Ceil(f.RetryAfter.Seconds())))}}
	}
	return response
}

func resetConnection(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // Sends RST; a plain close is a lost reply too.
	}
	_ = conn.Close()
}
