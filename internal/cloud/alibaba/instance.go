package alibaba

import (
	"context"
	"net/http"
	"strings"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const metadataURL = "http://100.100.100.200"

func (f finder) instanceRole(name string) (source, error) {
	const disabled = "ALIBABA_CLOUD_ECS_METADATA_DISABLED"
	if f.switchedOn(disabled) {
		return source{}, schema.OptionErrorf("ecs_role_name", "cannot be used while %s is true", disabled)
	}
	return source{identity: "instance " + name, fetch: func(ctx context.Context) (key, error) {
		return instanceKey(ctx, metadataURL, name, f.switchedOn("ALIBABA_CLOUD_IMDSV1_DISABLED"))
	}}, nil
}

// instanceKey asks an ECS instance's metadata service for its role's key. Without a name, it asks for that too.
func instanceKey(ctx context.Context, base, name string, needToken bool) (key, error) {
	const rolesPath = "/latest/meta-data/ram/security-credentials/"
	token, err := cloud.AskMetadata(ctx, http.MethodPut, base+"/latest/api/token", "X-aliyun-ecs-metadata-token-ttl-seconds", "300")
	if err != nil && (needToken || cloud.KindOf(err) == cloud.Unreachable) {
		return key{}, err
	}
	ask := func(path string) ([]byte, error) {
		return cloud.AskMetadata(ctx, http.MethodGet, base+path, "X-aliyun-ecs-metadata-token", strings.TrimSpace(string(token)))
	}
	if name == "" {
		listed, err := ask(rolesPath)
		if err != nil {
			return key{}, err
		}
		name = strings.TrimSpace(string(listed))
	}
	data, err := ask(rolesPath + cloud.Path(name))
	if err != nil {
		return key{}, err
	}
	return temporaryKey(jsondoc.ParseOrNil(data))
}
