package alibaba

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	openapi "github.com/alibabacloud-go/darabonba-openapi/v2/client"
	"github.com/alibabacloud-go/darabonba-openapi/v2/utils"
	"github.com/alibabacloud-go/tea/dara"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

// Client calls ACK for one task.
type Client struct {
	// Region is the task's, or else its profile's.
	Region  string
	service service
	keys    *keyCache
	conceal func(string)
}

// New checks the options and reads any profile; it sends nothing. The client is not nil even after an error.
func New(o Options, env cloud.Env) (*Client, error) { return cloud.Shared(o, env, connect) }

func connect(o Options, env cloud.Env) (*Client, error) {
	client := cloud.NewClient(cloud.NewTransport(), env.RequestTimeout)
	stsHost := "sts.aliyuncs.com"
	if region := env.Getenv("ALIBABA_CLOUD_STS_REGION"); isRegion(region) {
		stsHost = "sts." + region + ".aliyuncs.com"
	}
	sts, badSTS := newService(client, "alicloud_sts_endpoint", o.STSEndpoint, stsHost)
	found, badCredentials := finder{Options: o, env: env, sts: sts}.find()
	c := &Client{Region: cmp.Or(o.Region, found.region), keys: &keyCache{source: found, conceal: env.Conceal}, conceal: env.Conceal}
	if c.Region == "" {
		return c, errors.Join(schema.OptionErrorf("alicloud_region", "is required; give it or set ALIBABA_CLOUD_REGION"), badSTS, badCredentials)
	}
	if !isRegion(c.Region) {
		return c, errors.Join(schema.OptionErrorf("alicloud_region", "must be a region's id, such as cn-hangzhou, not %.80q", c.Region), badSTS, badCredentials)
	}
	var badEndpoint error
	c.service, badEndpoint = newService(client, "alicloud_endpoint", o.Endpoint, defaultHost(c.Region))
	return c, errors.Join(badEndpoint, badSTS, badCredentials)
}

// Identity differs between credentials, and holds no secret.
func (c *Client) Identity() string { return c.keys.identity }

// isRegion guards the host name that a region becomes a part of.
func isRegion(region string) bool {
	return region != "" && strings.Trim(region, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

func defaultHost(region string) string {
	if strings.HasSuffix(region, "-pop") || slices.Contains([]string{"cn-wuhan", "cn-fujian", "cn-zhangbei", "cn-edge-1"}, region) {
		return "cs.aliyuncs.com"
	}
	return "cs." + region + ".aliyuncs.com"
}

// service is one API's endpoint.
type service struct {
	endpoint *url.URL
	option   string
	http     *http.Client
}

func newService(client *http.Client, option, override, host string) (service, error) {
	raw := cmp.Or(strings.TrimSpace(override), host)
	if !strings.Contains(raw, "://") {
		raw = "https://" + raw
	}
	endpoint, err := cloud.ParseEndpoint(raw)
	if err == nil && strings.Trim(endpoint.Path, "/") != "" {
		err = errors.New("needs a URL without a path")
	}
	if err != nil {
		return service{}, schema.OptionErrorf(option, "%v", err)
	}
	return service{endpoint: endpoint, option: option, http: client}, nil
}

// request is one call, in the REST style of ACK or the RPC style of STS.
type request struct {
	action, method, path string
	rpcVersion           string
	query                map[string]string
	body                 any
}

// send has the SDK sign and send a request, anonymously for the zero key. The reply is read here,
// because the SDK drops the status of a page that is not JSON.
func (s service) send(ctx context.Context, k key, r request) (any, error) {
	wire := &recorder{client: s.http}
	config := &utils.Config{
		Endpoint: &s.endpoint.Host, Protocol: &s.endpoint.Scheme, EndpointSuffix: new("aliyuncs.com"),
		UserAgent: new("cloudkube.clusters"), HttpClient: wire,
		AccessKeyId: &k.id, AccessKeySecret: &k.secret, SecurityToken: &k.token,
	}
	params := &utils.Params{
		Action: &r.action, Version: new("2015-12-15"), Protocol: &s.endpoint.Scheme, Method: &r.method, Pathname: &r.path,
		AuthType: new("AK"), Style: new("ROA"), ReqBodyType: new("json"), BodyType: new("none"),
	}
	if r.rpcVersion != "" {
		config.SignatureAlgorithm = new("v2")
		params.Version, params.Style, params.ReqBodyType = &r.rpcVersion, new("RPC"), new("formData")
	}
	if k.id == "" {
		params.AuthType = new("Anonymous")
	}
	call := &utils.OpenApiRequest{Query: map[string]*string{}, Body: r.body}
	for name, value := range r.query {
		call.Query[name] = &value
	}
	sdk, err := openapi.NewClient(config)
	if err == nil {
		_, err = sdk.CallApiWithCtx(ctx, params, call, &dara.RuntimeOptions{})
	}
	switch {
	case wire.failure != nil:
		return nil, cloud.FromNetwork(wire.failure, s.option)
	case wire.status == 0:
		// The SDK's own words can quote a proxy's password.
		return nil, &cloud.Error{Kind: cloud.Invalid, Message: "the request could not be prepared", Advice: "Check the proxy variables and " + s.option}
	case wire.status/100 != 2:
		return nil, classify(wire.status, wire.header, wire.body, s.option)
	case len(bytes.TrimSpace(wire.body)) == 0 && r.method != http.MethodGet:
		return nil, err
	}
	reply := jsondoc.ParseOrNil(wire.body)
	if reply == nil {
		return nil, &cloud.Error{Kind: cloud.Transient, Message: "the reply to " + r.action + " is not JSON"}
	}
	return reply, nil
}

// recorder is the SDK's HTTP client. It keeps the reply, and hands the SDK an empty one.
type recorder struct {
	client  *http.Client
	status  int
	header  http.Header
	body    []byte
	failure error
}

func (r *recorder) Call(request *http.Request, _ *http.Transport) (*http.Response, error) {
	// The SDK copies a proxy's password into the request, where the server would see it.
	for name := range request.Header {
		if strings.EqualFold(name, "Proxy-Authorization") {
			delete(request.Header, name)
		}
	}
	reply, err := r.client.Do(request)
	if err == nil {
		defer reply.Body.Close()
		r.status, r.header = reply.StatusCode, reply.Header
		r.body, err = io.ReadAll(reply.Body)
	}
	if r.failure = err; err != nil {
		return nil, errors.New("no reply")
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}"))}, nil
}

// call sends one ACK request, and once more with a new key if a temporary one has run out.
func (c *Client) call(ctx context.Context, r request) (any, error) {
	for renewed := false; ; renewed = true {
		k, err := c.keys.get(ctx, renewed)
		if err != nil {
			return nil, err
		}
		reply, err := c.service.send(ctx, k, r)
		if renewed || k.expiry.IsZero() || CodeOf(err) != "InvalidSecurityToken.Expired" {
			return reply, err
		}
	}
}
