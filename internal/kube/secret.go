package kube

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// Users keep their Secrets across releases, so this format must stay readable.
const (
	managerLabel     = "app.kubernetes.io/managed-by"
	manager          = "cloudkube.clusters"
	annotationPrefix = "cloudkube.clusters/"
	format           = "1"
	kubeconfigKey    = "kubeconfig"
	// A credential with less than this left is replaced.
	secretRenewalMargin = 24 * time.Hour
)

// SecretRef is the option write_connection_secret_to_ref.
type SecretRef struct {
	Name         string `option:"name" required:"true" format:"trimmed" validate:"max=253,dotted_name"`
	Namespace    string `option:"namespace" format:"trimmed" validate:"omitempty,max=63,dotted_name"`
	Kubeconfig   any    `option:"kubeconfig" env:"K8S_AUTH_KUBECONFIG,KUBECONFIG"`
	Context      string `option:"context" env:"K8S_AUTH_CONTEXT"`
	ForceRenewal bool   `option:"force_renewal" default:"false"`
}

// ConnectionDetails is what one Secret holds.
type ConnectionDetails struct {
	// Names identify the resource, without spaces. A Secret that lists any of them belongs to it.
	Names []string
	Data  map[string]string
	// Issue, if set, makes the keys that hold a temporary credential of Identity.
	Issue    func(ctx context.Context) (data map[string]string, expiry time.Time, err error)
	Identity string
}

// ConnectionSource is a resource that has connection details. For one that is absent, only Names counts.
type ConnectionSource interface {
	ConnectionDetails(observed reconcile.Observation) ConnectionDetails
}

// Secret is the Dependent that keeps a resource's connection details in a management cluster.
type Secret struct {
	Source       ConnectionSource
	client       *Client
	ref          ObjectRef
	warn         func(string)
	forceRenewal bool
}

const secretOption = "write_connection_secret_to_ref"

// NewSecret reads the kubeconfig, and sends nothing. The caller sets Source.
func NewSecret(ref SecretRef, env cloud.Env) (*Secret, error) {
	const option = secretOption + ".kubeconfig"
	client, namespace, err := FromUser(ref.Kubeconfig, ref.Context, env, option)
	if err != nil {
		return nil, schema.OptionErrorf(option, "%v", err)
	}
	if namespace = cmp.Or(ref.Namespace, namespace); namespace == "" && env.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		// kubectl would take the pod's, but that would strand the Secrets that earlier runs wrote.
		env.Warn(secretOption + ".namespace is not given, so the namespace default is used, and not the pod's own")
	}
	object := ObjectRef{"v1", "secrets", cmp.Or(namespace, "default"), ref.Name}
	return &Secret{client: client, ref: object, warn: env.Warn, forceRenewal: ref.ForceRenewal}, nil
}

func (s *Secret) String() string {
	return fmt.Sprintf("the connection Secret %s/%s", s.ref.Namespace, s.ref.Name)
}

// conflict says why a stored Secret is not that of the resource with those names, or returns "".
func conflict(stored jsondoc.Object, names []string) string {
	switch owners := strings.Fields(annotation(stored, "resource")); {
	case stored == nil:
	case jsondoc.GetAs[jsondoc.Object](stored, "metadata.labels")[managerLabel] != manager:
		return "was not made by this collection"
	case !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(owners, name) }):
		return "belongs to " + strings.Join(owners, ", ")
	}
	return ""
}

func annotation(secret jsondoc.Object, name string) string {
	return jsondoc.Text(jsondoc.GetAs[jsondoc.Object](secret, "metadata.annotations")[annotationPrefix+name])
}

// Plan implements reconcile.Dependent.
func (s *Secret) Plan(ctx context.Context, owner reconcile.Observation) ([]reconcile.Step, error) {
	details := s.Source.ConnectionDetails(owner)
	stored, err := s.client.Get(ctx, s.ref)
	switch absent, foreign := owner.Phase == reconcile.Absent, conflict(stored, details.Names); {
	case err != nil:
		return nil, err
	case foreign != "" && absent:
		s.warn(fmt.Sprintf("%s %s, and is left as it is", s, foreign))
		return nil, nil
	case foreign != "":
		return nil, fmt.Errorf("it %s, and is never overwritten; choose another name", foreign)
	case absent && stored == nil:
		return nil, nil
	case absent:
		return reconcile.DeleteStep(secretOption, "delete the connection Secret", func(ctx context.Context) error {
			return s.client.Delete(ctx, s.ref, jsondoc.GetAs[string](stored, "metadata.uid"))
		}), nil
	case stored == nil:
		err = s.checkNamespace(ctx)
	case secretUpToDate(stored, details) && !owner.Predicted && (!s.forceRenewal || details.Issue == nil):
		return nil, nil
	}
	if owner.Phase == reconcile.Creating && !owner.Predicted {
		s.warn(fmt.Sprintf("%s was not written, because the resource is still being created", s))
		return nil, err
	}
	return reconcile.WriteStep(secretOption, "the connection Secret", stored != nil, func(ctx context.Context) error { return s.write(ctx, stored, details) }), err
}

// checkNamespace ignores a failed read, because a caller who may write Secrets need not be allowed to read namespaces.
func (s *Secret) checkNamespace(ctx context.Context) error {
	if namespace, err := s.client.Get(ctx, ObjectRef{"v1", "namespaces", "", s.ref.Namespace}); namespace == nil && err == nil {
		return fmt.Errorf("its namespace %w", reconcile.ErrDependencyMissing)
	}
	return nil
}

func encode(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }

func secretUpToDate(stored jsondoc.Object, details ConnectionDetails) bool {
	data := jsondoc.GetAs[jsondoc.Object](stored, "data")
	differs := func(key string) bool { return jsondoc.Text(data[key]) != encode(details.Data[key]) }
	if slices.ContainsFunc(lo.Keys(details.Data), differs) || annotation(stored, "resource") != strings.Join(details.Names, " ") {
		return false
	}
	if details.Issue == nil {
		return true
	}
	expiry, err := time.Parse(time.RFC3339, annotation(stored, "expiry"))
	return err == nil && time.Until(expiry) > secretRenewalMargin && annotation(stored, "identity") == details.Identity && data[kubeconfigKey] != nil
}

// write keeps whatever others added to the Secret, and fails as stale if it changed after it was read.
func (s *Secret) write(ctx context.Context, stored jsondoc.Object, details ConnectionDetails) error {
	data, values := maps.Clone(details.Data), map[string]string{"format": format, "resource": strings.Join(details.Names, " ")}
	if details.Issue != nil {
		issued, expiry, err := details.Issue(ctx)
		if err != nil {
			return cloud.BeforeSend("issue a kubeconfig", err)
		}
		maps.Copy(data, issued)
		values["identity"], values["expiry"] = details.Identity, expiry.UTC().Format(time.RFC3339)
	}
	encoded := lo.MapValues(data, func(value, _ string) any { return encode(value) })
	annotations := lo.MapEntries(values, func(name, value string) (string, any) { return annotationPrefix + name, value })
	secret := jsondoc.AsObject(jsondoc.Overlay(jsondoc.Object{
		"apiVersion": "v1", "kind": "Secret", "data": encoded,
		"metadata": jsondoc.Object{"name": s.ref.Name, "labels": jsondoc.Object{managerLabel: manager}, "annotations": annotations},
	}, stored))
	return s.client.Save(ctx, s.ref, secret)
}
