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

	"google.golang.org/api/googleapi"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

const userAgent = "cloudkube.clusters"

// Client calls Google's APIs for one task.
type Client struct {
	// Project is the task's, or else the one that the credentials name. It can be empty.
	Project string
	roots   map[API]string
	http    *http.Client
	tokens  *tokens
}

// New checks the options and reads the credentials; it sends nothing.
// The client is not nil even after an error, so that a module can go on checking its own options.
func New(o Options, env cloud.Env) (*Client, error) { return cloud.Shared(o, env, connect) }

func connect(o Options, env cloud.Env) (*Client, error) {
	roots, badEndpoints := o.APIEndpoints.roots()
	transport := cloud.NewTransport()
	source, badCredentials := findCredentials(o, env, cloud.NewClient(transport, env.RequestTimeout))
	c := &Client{Project: cmp.Or(o.Project, source.project), roots: roots}

	authorize := func(s credentials, quotaProject string) {
		c.tokens = &tokens{credentials: s, conceal: env.Conceal}
		c.http = cloud.NewClient(&authorizer{
			next: transport, tokens: c.tokens, quotaProject: quotaProject,
			userAgent: strings.TrimSpace(userAgent + " " + o.EnvType),
		}, env.RequestTimeout)
	}
	authorize(source, cmp.Or(o.QuotaProject, source.quotaProject))
	if o.ImpersonateServiceAccount != "" {
		caller := *c
		// The caller's own quota project is not one that the target may use.
		authorize(impersonation(&caller, o), o.QuotaProject)
	}
	return c, errors.Join(badEndpoints, badCredentials)
}

// In returns a client for another project, which shares the token and the connections.
func (c *Client) In(project string) *Client {
	other := *c
	other.Project = project
	return &other
}

// NeedProject returns the problem to report when nothing names a project.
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
	Path   string // escaped, and below the API's version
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
	request, err := http.NewRequestWithContext(ctx, r.Method, c.roots[r.API]+r.API.version()+r.Path+"?"+query.Encode(), body)
	if err != nil {
		return nil, &cloud.Error{Kind: cloud.Invalid, Message: err.Error()}
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	reply, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if err := googleapi.CheckResponse(reply); err != nil {
		return nil, err
	}
	// Reading to the end lets the connection be used again.
	data, err := io.ReadAll(reply.Body)
	if err != nil {
		return nil, err
	}
	document, isObject := jsondoc.ParseOrNil(data).(map[string]any)
	if !isObject {
		return nil, errors.New("the reply is not a JSON object")
	}
	return document, nil
}

// ProjectsDiffer tells whether two names are surely of different projects. An id and a number may be one.
func ProjectsDiffer(a, b string) bool {
	return a != b && IsProjectNumber(a) == IsProjectNumber(b)
}

// IsProjectNumber tells a project's number from its id.
func IsProjectNumber(project string) bool {
	return project != "" && strings.Trim(project, "0123456789") == ""
}

// RegionOf returns us-central1 for us-central1-a and for itself.
func RegionOf(location string) string {
	parts := strings.SplitN(location, "-", 3)
	return strings.Join(parts[:min(len(parts), 2)], "-")
}
