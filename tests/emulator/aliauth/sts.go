package aliauth

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

var (
	roleARN     = regexp.MustCompile(`^acs:ram::\d+:role/[\w.-]+$`)
	sessionName = regexp.MustCompile(`^[\w.@-]{2,64}$`)
)

func (s *Service) stsRoutes() []core.Route {
	var routes []core.Route
	add := func(action string, authenticate func(*core.Call) error) {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			routes = append(routes, core.Route{
				Method: method, Path: "/", Action: action, Authenticate: authenticate, Serve: s.assumeRole,
				When: func(r *http.Request) bool { return r.URL.Query().Get("Action") == action },
			})
		}
	}
	add("AssumeRole", s.verifyRPC)
	add("AssumeRoleWithOIDC", identifyProvider)
	return routes
}

// identifyProvider takes any token: the emulator has no issuer to check it with.
func identifyProvider(call *core.Call) error {
	params := rpcParams(call)
	if params.Get("OIDCProviderArn") == "" || params.Get("OIDCToken") == "" {
		return badRequest("MissingParameter", "OIDCProviderArn and OIDCToken are required.")
	}
	call.Principal = params.Get("OIDCProviderArn")
	return nil
}

func (s *Service) assumeRole(call *core.Call) (any, error) {
	params := rpcParams(call)
	role, session, policy := params.Get("RoleArn"), params.Get("RoleSessionName"), params.Get("Policy")
	seconds, err := strconv.Atoi(cmp.Or(params.Get("DurationSeconds"), "3600"))
	switch {
	case params.Get("Version") != "2015-04-01":
		return nil, aliapi.NoSuchAction(call.Action)
	case !roleARN.MatchString(role):
		return nil, badRequest("InvalidParameter.RoleArn", "RoleArn is not like acs:ram::<account>:role/<name>.")
	case !sessionName.MatchString(session):
		return nil, badRequest("InvalidParameter.RoleSessionName", "RoleSessionName must be 2 to 64 letters, digits or .@-_ signs.")
	case err != nil || seconds < 900 || seconds > 43200:
		return nil, badRequest("InvalidParameter.DurationSeconds", "DurationSeconds must be from 900 to 43200.")
	case policy != "" && !json.Valid([]byte(policy)):
		return nil, badRequest("InvalidParameter.PolicyGrammar", "Policy is not JSON.")
	case !s.trusted[trust{call.Principal, role}]:
		return nil, aliapi.Gateway(http.StatusForbidden, "NoPermission", "%s may not assume %s.", call.Principal, role)
	}
	return doc.Object{
		"RequestId":       aliapi.RequestID(),
		"AssumedRoleUser": doc.Object{"Arn": role + "/" + session, "AssumedRoleId": s.UID(role) + ":" + session},
		"Credentials":     s.credentials(call, role, time.Duration(seconds)*time.Second),
	}, nil
}

// credentials expire on the emulator's clock, but state their end in real time, which clients refresh by.
func (s *Service) credentials(call *core.Call, principal string, lifetime time.Duration) doc.Object {
	key := s.keyUntil(principal, call.Now.Add(lifetime))
	return doc.Object{
		"AccessKeyId": key.ID, "AccessKeySecret": key.Secret, "SecurityToken": key.Token,
		"Expiration": s.realNow().Add(lifetime).UTC().Format(timeLayout),
	}
}
