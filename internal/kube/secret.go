package kube

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Secrets stay in users' clusters for good, so this format must stay readable.
const (
	managerLabel  = "app.kubernetes.io/managed-by"
	manager       = "cloudkube.clusters"
	notePrefix    = "cloudkube.clusters/"
	format        = "1"
	kubeconfigKey = "kubeconfig"
	// A credential with less than this left is replaced.
	secretRenewalMargin = 24 * time.Hour
)

// SecretRef is the option write_connection_secret_to_ref.
type SecretRef struct {
	Name       string `option:"name" required:"true" format:"trimmed" validate:"max=253,dotted_name"`
	Namespace  string `option:"namespace" format:"trimmed" validate:"omitempty,max=63,dotted_name"`
	Kubeconfig any    `option:"kubeconfig" env:"K8S_AUTH_KUBECONFIG,KUBECONFIG"`
	Context    string `option:"context" env:"K8S_AUTH_CONTEXT"`
}

// ConnectionDetails is what one Secret holds.
type ConnectionDetails struct {
	// Names identify the resource, without spaces. A Secret is its own if any of them matches.
	Names []string
	Data  map[string]string
	// Issue, if set, makes the keys that hold a temporary credential of Identity.
	Issue    func(ctx context.Context) (data map[string]string, expiry time.Time, err error)
	Identity string
}

// ConnectionSource is a resource that has connection details. For one that is absent, only Names counts.
type ConnectionSource interface {
	ConnectionDetails(have reconcile.Observation) ConnectionDetails
}

// Secret is the companion that keeps the Secret.
type Secret struct {
	client    *Client
	namespace string
	name      string
	source    ConnectionSource
	warn      func(string)
}

// NewSecret reads the kubeconfig; it sends nothing.
func NewSecret(ref SecretRef, source ConnectionSource, env cloud.Env, warn func(string)) (*Secret, error) {
	const option = "write_connection_secret_to_ref.kubeconfig"
	client, namespace, err := FromUser(ref.Kubeconfig, ref.Context, env, option)
	if err != nil {
		return nil, schema.OptionErrorf(option, "%v", err)
	}
	return &Secret{client: client, namespace: cmp.Or(ref.Namespace, namespace), name: ref.Name, source: source, warn: warn}, nil
}

func (s *Secret) String() string {
	return fmt.Sprintf("the connection Secret %s/%s", s.namespace, s.name)
}

func (s *Secret) path(below ...string) string {
	return "/api/v1/" + cloud.Path(append([]string{"namespaces", s.namespace}, below...)...)
}

// read returns the stored Secret, and an objection if it is not the resource's own.
func (s *Secret) read(ctx context.Context, names []string) (stored jsondoc.Object, objection string, err error) {
	if stored, err = s.client.Get(ctx, s.path("secrets", s.name)); stored == nil {
		return nil, "", err
	}
	owners := strings.Fields(note(stored, "resource"))
	switch {
	case jsondoc.GetAs[jsondoc.Object](stored, "metadata.labels")[managerLabel] != manager:
		objection = "was not made by this collection"
	case !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(owners, name) }):
		objection = "belongs to " + strings.Join(owners, ", ")
	}
	return stored, objection, nil
}

func note(secret jsondoc.Object, name string) string {
	return jsondoc.Text(jsondoc.GetAs[jsondoc.Object](secret, "metadata.annotations")[notePrefix+name])
}

// Check refuses the task before its first write if the Secret could not be kept afterwards.
func (s *Secret) Check(absent bool) func(context.Context) error {
	return func(ctx context.Context) error {
		stored, objection, err := s.read(ctx, s.source.ConnectionDetails(reconcile.Observation{Phase: reconcile.Absent}).Names)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", s, err)
		case absent:
		case objection != "":
			return fmt.Errorf("%s %s, and is never overwritten; choose another name", s, objection)
		case stored == nil:
			// A caller who may write Secrets need not be allowed to read namespaces.
			if namespace, err := s.client.Get(ctx, s.path()); namespace == nil && err == nil {
				return fmt.Errorf("%s: its namespace %w", s, reconcile.ErrDependencyMissing)
			}
		}
		return nil
	}
}

// Plan implements reconcile.Companion.
func (s *Secret) Plan(ctx context.Context, have reconcile.Observation) ([]reconcile.Step, error) {
	details := s.source.ConnectionDetails(have)
	stored, objection, err := s.read(ctx, details.Names)
	switch absent := have.Phase == reconcile.Absent; {
	case err != nil:
		return nil, err
	case objection != "" && absent:
		s.warn(fmt.Sprintf("%s %s, and is left as it is", s, objection))
		return nil, nil
	case objection != "":
		return nil, fmt.Errorf("it %s, and is never overwritten", objection)
	case absent && stored == nil:
		return nil, nil
	case absent:
		return s.step("delete", "present", "absent", func(ctx context.Context) error {
			_, err := s.client.Send(ctx, http.MethodDelete, s.path("secrets", s.name), jsondoc.Object{
				"preconditions": jsondoc.Object{"uid": jsondoc.Get(stored, "metadata.uid")},
			})
			return err
		}), nil
	case have.Phase == reconcile.Creating && !have.Predicted:
		s.warn(fmt.Sprintf("%s was not written, because the resource is still being created", s))
		return nil, nil
	case stored != nil && current(stored, details) && !have.Predicted:
		return nil, nil
	}
	before := map[bool]string{true: "absent", false: "outdated"}[stored == nil]
	return s.step("write", before, "present", func(ctx context.Context) error { return s.write(ctx, stored, details) }), nil
}

func (s *Secret) step(verb, before, after string, do func(context.Context) error) []reconcile.Step {
	return []reconcile.Step{{
		Name:    verb + " the connection Secret",
		Changes: []schema.Change{{Path: "write_connection_secret_to_ref", Before: before, After: after}},
		Start:   reconcile.Synchronous(do),
	}}
}

func encode(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }

func current(stored jsondoc.Object, details ConnectionDetails) bool {
	data := jsondoc.GetAs[jsondoc.Object](stored, "data")
	for key, value := range details.Data {
		if jsondoc.Text(data[key]) != encode(value) {
			return false
		}
	}
	if note(stored, "resource") != strings.Join(details.Names, " ") {
		return false
	}
	if details.Issue == nil {
		return true
	}
	expiry, err := time.Parse(time.RFC3339, note(stored, "expiry"))
	return err == nil && time.Until(expiry) > secretRenewalMargin && note(stored, "identity") == details.Identity && data[kubeconfigKey] != nil
}

// write keeps whatever others added to the Secret, and fails as stale if it changed after it was read.
func (s *Secret) write(ctx context.Context, stored jsondoc.Object, details ConnectionDetails) error {
	data, notes := maps.Clone(details.Data), map[string]string{"format": format, "resource": strings.Join(details.Names, " ")}
	if details.Issue != nil {
		issued, expiry, err := details.Issue(ctx)
		if err != nil {
			return cloud.BeforeSend("issue a kubeconfig", err)
		}
		maps.Copy(data, issued)
		notes["identity"], notes["expiry"] = details.Identity, expiry.UTC().Format(time.RFC3339)
	}
	encoded, annotations := jsondoc.Object{}, jsondoc.Object{}
	for key, value := range data {
		encoded[key] = encode(value)
	}
	for name, value := range notes {
		annotations[notePrefix+name] = value
	}
	secret := jsondoc.GetAs[jsondoc.Object](jsondoc.Overlay(jsondoc.Object{
		"apiVersion": "v1", "kind": "Secret", "data": encoded,
		"metadata": jsondoc.Object{"name": s.name, "labels": jsondoc.Object{managerLabel: manager}, "annotations": annotations},
	}, stored), "")
	method, path := http.MethodPut, s.path("secrets", s.name)
	if stored == nil {
		method, path = http.MethodPost, s.path("secrets")
	}
	_, err := s.client.Send(ctx, method, path, secret)
	return err
}
