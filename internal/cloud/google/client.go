// Package google reaches Google's APIs: credentials, endpoints, JSON calls and error kinds.
package google

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

var errNotJSON = errors.New("the reply is not a JSON object")

// Client calls Google's APIs for one task. It is safe for concurrent use.
type Client struct {
	// Project is the task's, or else the one that the credentials name. It can be empty.
	Project  string
	universe string
	baseURLs map[API]string
	tokens   *tokenSource
	http     *http.Client
	gke      func() (*container.Service, error) // built on first use
}

// New checks the options and reads the credentials; it sends nothing.
// The client is not nil even after an error, so that a module can go on checking its own options.
func New(o Options, env cloud.Env) (*Client, error) {
	return cloud.Shared(o, env, func(o Options, env cloud.Env) (*Client, error) { return newClient(o, env, cloud.NewTransport()) })
}

func newClient(o Options, env cloud.Env, base http.RoundTripper) (*Client, error) {
	creds, credsErr := loader{o, env, base}.load()
	c := &Client{Project: cmp.Or(o.Project, creds.project), universe: cmp.Or(creds.universe, defaultUniverse)}
	var endpointsErr error
	c.baseURLs, endpointsErr = o.APIEndpoints.baseURLs(c.universe)

	authorize := func(creds credentials) {
		c.tokens = &tokenSource{credentials: creds, conceal: env.Conceal}
		userAgent := strings.TrimSpace("cloudkube.clusters " + o.EnvType)
		c.http = cloud.NewClient(&authTransport{base, c.tokens, userAgent, cmp.Or(o.QuotaProject, creds.quotaProject)}, env.RequestTimeout)
	}
	authorize(creds)
	if o.ImpersonateServiceAccount != "" {
		authorize(impersonated(c.http, c.baseURLs[IAMCredentials], o.ImpersonateServiceAccount, o.scopes()))
	}
	c.gke = sync.OnceValues(c.newGKEService)
	return c, errors.Join(endpointsErr, credsErr)
}

// In returns a client for another project, which shares the token and the connections.
func (c *Client) In(project string) *Client {
	other := *c
	other.Project = project
	return &other
}

// NeedProject returns an option error if neither the task nor the credentials name a project.
func (c *Client) NeedProject() error {
	if c.Project == "" {
		return schema.OptionErrorf("project", "is required; give it or set GCP_PROJECT")
	}
	return nil
}

// Request is one JSON call. Bodies are documents, because typed structs cannot tell false from absent.
type Request struct {
	API    API
	Method string
	Path   string // escaped, and relative to the API's version
	Query  url.Values
	Body   map[string]any
}

// Get reads one document.
func (c *Client) Get(ctx context.Context, api API, path string) (map[string]any, error) {
	return c.Do(ctx, Request{API: api, Method: http.MethodGet, Path: path})
}

// Do sends a request once. Its errors are classified.
func (c *Client) Do(ctx context.Context, r Request) (map[string]any, error) {
	document, err := c.send(ctx, r)
	return document, r.API.Classify(err)
}

func (c *Client) send(ctx context.Context, r Request) (map[string]any, error) {
	var body io.Reader
	if r.Body != nil {
		encoded, err := json.Marshal(r.Body)
		if err != nil {
			return nil, &cloud.Error{Kind: cloud.Invalid, Message: fmt.Sprintf("encode the request: %v", err)}
		}
		body = bytes.NewReader(encoded)
	}
	query := url.Values{"prettyPrint": {"false"}}
	maps.Copy(query, r.Query)
	request, err := http.NewRequestWithContext(ctx, r.Method, c.baseURLs[r.API]+r.API.version()+r.Path+"?"+query.Encode(), body)
	if err != nil {
		return nil, &cloud.Error{Kind: cloud.Invalid, Message: err.Error()}
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	reply, err := checkStatus(c.http.Do(request))
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	document := jsondoc.AsObject(jsondoc.ParseOrNil(data))
	if err != nil || document == nil {
		return nil, cmp.Or(err, errNotJSON)
	}
	return document, nil
}

// checkStatus turns a reply whose status is not 2xx into a *googleapi.Error.
func checkStatus(reply *http.Response, err error) (*http.Response, error) {
	if err != nil {
		return nil, err
	}
	if err := googleapi.CheckResponse(reply); err != nil {
		_ = reply.Body.Close()
		return nil, err
	}
	return reply, nil
}

// Pages sends a request for each page of a list, and passes every reply to visit.
func (c *Client) Pages(ctx context.Context, r Request, visit func(page map[string]any)) error {
	query := url.Values{}
	maps.Copy(query, r.Query)
	r.Query = query
	seen := map[string]bool{}
	for range cloud.MaxPages {
		page, err := c.Do(ctx, r)
		if err != nil {
			return err
		}
		visit(page)
		token := jsondoc.Text(page["nextPageToken"])
		if token == "" {
			return nil
		}
		if seen[token] {
			break
		}
		seen[token] = true
		query.Set("pageToken", token)
	}
	return cloud.ErrEndlessList
}

// List returns the objects under key from all pages.
func (c *Client) List(ctx context.Context, r Request, key string) ([]map[string]any, error) {
	var all []map[string]any
	err := c.Pages(ctx, r, func(page map[string]any) { all = append(all, jsondoc.Objects(page[key])...) })
	return all, err
}
