package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Session calls a cluster's API server as the task's own caller, with a credential that it renews.
type Session struct {
	// Issue returns a context with a new credential.
	Issue func(ctx context.Context) (Context, error)
	Env   cloud.Env
	// Option is what the user should check when the server cannot be reached.
	Option string

	client   *Client
	expiry   time.Time
	answered bool
	failures int
}

// request sends what build describes, and decodes the reply into out, which can be nil.
func (s *Session) request(ctx context.Context, out any, build func(rest.Interface) *rest.Request) error {
	if s.client == nil || !s.expiry.IsZero() && time.Until(s.expiry) < time.Minute {
		issued, err := s.Issue(ctx)
		if err != nil {
			return cloud.BeforeSend("get a credential for Kubernetes", err)
		}
		issued.Name, s.expiry = "session", issued.Expiry
		if s.client, err = FromIssued([]byte(issued.Text()), s.Env, s.Option); err != nil {
			return err
		}
	}
	data, err := build(s.client.rest).DoRaw(ctx)
	if err := s.checkRoute(cloud.FromNetwork(err, s.Option)); err != nil || out == nil {
		return err
	}
	if json.Unmarshal(data, out) != nil {
		return &cloud.Error{Kind: cloud.Transient, Message: "the API server's reply cannot be read"}
	}
	return nil
}

// checkRoute ends the retries early for a server that has never answered, although the cloud's own API has.
func (s *Session) checkRoute(err error) error {
	const tries = 3
	failure, failed := errors.AsType[*cloud.Error](err)
	if s.answered = s.answered || !failed || failure.Status != 0; s.answered {
		return err
	}
	if s.failures++; s.failures < tries && failure.Kind != cloud.Invalid {
		return err
	}
	return errors.New("there is no route to the cluster's Kubernetes API: " + err.Error())
}

// get reads one object, and tells whether it exists.
func (s *Session) get(ctx context.Context, ref ObjectRef, out any) (bool, error) {
	err := s.request(ctx, out, func(api rest.Interface) *rest.Request { return ref.locate(api.Get()) })
	if cloud.KindOf(err) == cloud.NotFound {
		return false, nil
	}
	return err == nil, err
}

func (s *Session) post(ctx context.Context, ref ObjectRef, subresource string, body jsondoc.Object, out any) error {
	return s.request(ctx, out, func(api rest.Interface) *rest.Request {
		return ref.locate(api.Post()).Suffix(subresource).SetHeader("Content-Type", "application/json").Body([]byte(jsondoc.Format(body)))
	})
}

func (s *Session) patch(ctx context.Context, ref ObjectRef, patch jsondoc.Object) error {
	return s.request(ctx, nil, func(api rest.Interface) *rest.Request {
		return ref.locate(api.Patch(types.MergePatchType)).Body([]byte(jsondoc.Format(patch)))
	})
}

// list reads a collection page by page. Only the members that T declares are kept, so a large cluster takes little memory.
func list[T any](ctx context.Context, s *Session, ref ObjectRef, query url.Values) ([]T, error) {
	var all []T
	next := ""
	for range cloud.MaxPages {
		var page struct {
			Metadata struct{ Continue string }
			Items    []T
		}
		if err := s.request(ctx, &page, func(api rest.Interface) *rest.Request {
			request := ref.locate(api.Get()).Param("limit", "500").Param("continue", next)
			for name := range query {
				request.Param(name, query.Get(name))
			}
			return request
		}); err != nil {
			return nil, fmt.Errorf("list %s: %w", ref.Resource, err)
		}
		if all, next = append(all, page.Items...), page.Metadata.Continue; next == "" {
			return all, nil
		}
	}
	return nil, cloud.ErrEndlessList
}

// locate points a request at the object, or without a Name at its collection. client-go refuses names that would alter the path.
func (ref ObjectRef) locate(request *rest.Request) *rest.Request {
	root := "/apis"
	if ref.GroupVersion == "v1" {
		root = "/api"
	}
	request.AbsPath(root, ref.GroupVersion).NamespaceIfScoped(ref.Namespace, ref.Namespace != "").Resource(ref.Resource)
	if ref.Name != "" {
		request.Name(ref.Name)
	}
	return request
}
