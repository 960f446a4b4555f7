package aliauth

import (
	"crypto/rand"
	"net/http"
	"strconv"

	"cloudkube/clusters/tests/emulator/core"
)

// metadataRoutes plays an ECS instance that has InstanceRole.
func (s *Service) metadataRoutes() []core.Route {
	const roles = "/latest/meta-data/ram/security-credentials/"
	return []core.Route{
		{Method: http.MethodPut, Path: "/latest/api/token", Serve: s.metadataToken},
		{Method: http.MethodGet, Path: roles, Authenticate: s.checkMetadataToken, Serve: func(*core.Call) (any, error) {
			return plainText(http.StatusOK, InstanceRole), nil
		}},
		{Method: http.MethodGet, Path: roles + "{role}", Authenticate: s.checkMetadataToken, Serve: s.instanceCredentials},
	}
}

func (s *Service) metadataToken(call *core.Call) (any, error) {
	seconds, err := strconv.Atoi(call.Header.Get("X-Aliyun-Ecs-Metadata-Token-Ttl-Seconds"))
	if err != nil || seconds < 1 || seconds > 21600 {
		return nil, plainText(http.StatusBadRequest, "The token's lifetime must be from 1 to 21600 seconds.")
	}
	token := rand.Text()
	s.metadataTokens[token] = true
	return plainText(http.StatusOK, token), nil
}

// checkMetadataToken lets a call without a token pass, as an instance in normal mode does.
func (s *Service) checkMetadataToken(call *core.Call) error {
	if token := call.Header.Get("X-Aliyun-Ecs-Metadata-Token"); token != "" && !s.metadataTokens[token] {
		return plainText(http.StatusUnauthorized, "Unknown metadata token.")
	}
	return nil
}

func (s *Service) instanceCredentials(call *core.Call) (any, error) {
	if call.PathValue("role") != InstanceRole {
		return nil, plainText(http.StatusNotFound, "The instance has no such role.")
	}
	reply := s.credentials(call, InstanceRoleARN, s.lifetime)
	reply["Code"], reply["LastUpdated"] = "Success", s.realNow().UTC().Format(timeLayout)
	return reply, nil
}

func plainText(status int, text string) *core.Response {
	return &core.Response{Status: status, Body: text}
}
