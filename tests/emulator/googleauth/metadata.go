package googleauth

import (
	"net/http"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// metadataRoutes plays a VM to which every service account is attached.
func (s *Service) metadataRoutes() []core.Route {
	const root = "/computeMetadata/v1/"
	const account = root + "instance/service-accounts/{account}/"
	fixed := func(text string) func(*core.Call) any { return func(*core.Call) any { return text } }
	return []core.Route{
		metadataRoute("/", fixed("computeMetadata/\n")),
		metadataRoute(root+"project/project-id", fixed(Project)),
		metadataRoute(root+"universe/universe-domain", fixed(DefaultUniverse)),
		metadataRoute(account+"email", func(call *core.Call) any { return machineAccount(call) }),
		metadataRoute(account+"token", func(call *core.Call) any { return s.tokenReply(call, machineAccount(call)) }),
		metadataRoute(account, func(call *core.Call) any {
			return doc.Object{"email": machineAccount(call), "scopes": []string{"https://www.googleapis.com/auth/cloud-platform"}}
		}),
	}
}

func metadataRoute(path string, answer func(*core.Call) any) core.Route {
	return core.Route{Method: http.MethodGet, Path: path, Serve: func(call *core.Call) (any, error) {
		header := http.Header{"Metadata-Flavor": {"Google"}}
		if call.Header.Get("Metadata-Flavor") != "Google" {
			return nil, &core.Response{Status: http.StatusForbidden, Header: header, Body: "Missing Metadata-Flavor:Google header.\n"}
		}
		return &core.Response{Status: http.StatusOK, Header: header, Body: answer(call)}, nil
	}}
}

func machineAccount(call *core.Call) string {
	if account := call.PathValue("account"); account != "default" {
		return account
	}
	return MachineAccount
}
