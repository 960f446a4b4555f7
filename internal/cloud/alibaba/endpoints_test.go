package alibaba

import (
	"errors"
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/tests/emulator/acksdktest"
)

func TestACKHostsMatchTheSDK(t *testing.T) {
	const script = `
const Client = require('@alicloud/cs20151215').default;
process.stdout.write(JSON.stringify(new Client({ regionId: 'cn-hangzhou' })._endpointMap));`
	var hosts map[string]string
	acksdktest.Script(t, script, nil, &hosts)
	for region, host := range hosts {
		require.Equal(t, host, ackHost(region, hostSettings{}))
	}
	for _, region := range centralRegions {
		require.Contains(t, hosts, region)
	}
}

// hostRecorder is a transport that sends nothing.
type hostRecorder struct{ host string }

func (h *hostRecorder) RoundTrip(request *http.Request) (*http.Response, error) {
	h.host = request.URL.Host
	return nil, errors.New("not sent")
}

func TestProfilesAndVariablesChooseHosts(t *testing.T) {
	type vars = map[string]string
	const public = "cs.cn-beijing.aliyuncs.com"
	for name, c := range map[string]struct {
		profile, option string
		vars            vars
		sts, ack        string
	}{
		"nothing":              {sts: "sts.aliyuncs.com", ack: public},
		"sts_region":           {profile: `, "sts_region": "cn-shanghai"`, vars: vars{"ALIBABA_CLOUD_STS_REGION": "us-west-1"}, sts: "sts.cn-shanghai.aliyuncs.com", ack: public},
		"enable_vpc":           {profile: `, "sts_region": "cn-shanghai", "enable_vpc": true`, sts: "sts-vpc.cn-shanghai.aliyuncs.com", ack: public},
		"endpoint_type":        {profile: `, "endpoint_type": "vpc"`, sts: "sts-vpc.cn-beijing.aliyuncs.com", ack: "cs-anony-vpc.cn-beijing.aliyuncs.com"},
		"sts_endpoint":         {profile: `, "sts_endpoint": "a.invalid"`, vars: vars{"ALIBABA_CLOUD_STS_ENDPOINT": "b.invalid"}, sts: "a.invalid", ack: public},
		"the VPC variable":     {vars: vars{"ALIBABA_CLOUD_STS_REGION": "us-west-1", "ALIBABA_CLOUD_VPC_ENDPOINT_ENABLED": "true"}, sts: "sts-vpc.us-west-1.aliyuncs.com", ack: public},
		"the STS variable":     {vars: vars{"ALIBABA_CLOUD_STS_ENDPOINT": "b.invalid"}, sts: "b.invalid", ack: public},
		"the option":           {profile: `, "sts_endpoint": "a.invalid"`, option: "c.invalid", sts: "c.invalid", ack: public},
		"a region that is not": {profile: `, "sts_region": "a.invalid/"`, sts: "sts.aliyuncs.com", ack: public},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			maps.Copy(f.vars, c.vars)
			o := f.profile(`"mode": "RamRoleArn", "access_key_id": "a", "access_key_secret": "b", "ram_role_arn": "r", "region_id": "cn-beijing"` + c.profile)
			o.STSEndpoint = c.option
			client, err := New(o, f.env())
			require.NoError(t, err)
			require.Equal(t, c.ack, client.endpoint.url.Host)

			transport := &hostRecorder{}
			found, err := (&resolver{Options: o, env: f.env(), transport: transport}).resolve()
			require.NoError(t, err)
			_, err = found.Fetch(t.Context())
			require.Error(t, err)
			require.Equal(t, c.sts, transport.host)
		})
	}
}
