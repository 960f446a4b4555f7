package onprem

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/provider"
	"cloudkube/clusters/internal/provider/gcp"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// lister reads the collection that its segments end in.
type lister struct {
	resourceRef
	query url.Values
	only  string // the one id to keep, or ""
}

func (l lister) String() string { return l.path() }

func (l lister) read(ctx context.Context) (found []reconcile.Observation, unreachable []string, err error) {
	query := lo.Assign(l.query, url.Values{"pageSize": {"1000"}})
	pages, err := l.Pages(ctx, google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: l.path(), Query: query})
	return reconcile.Observations(jsondoc.Objects(jsondoc.Concat(pages, l.id())), observation), jsondoc.Strings(jsondoc.Concat(pages, "unreachable")), err
}

func (l lister) List(ctx context.Context) ([]reconcile.Observation, error) {
	found, unreachable, err := l.read(ctx)
	if len(unreachable) > 0 {
		l.Warn("the list may be incomplete, because these locations did not answer: " + jsondoc.Format(unreachable))
	}
	if l.id() == pools && cloud.KindOf(err) == cloud.NotFound {
		l.Warn(fmt.Sprintf("the cluster %s was not found in %s", l.segments[1], l.Location))
		return nil, nil
	}
	return slices.DeleteFunc(found, func(o reconcile.Observation) bool {
		return l.only != "" && path.Base(jsondoc.Text(o.Object["name"])) != l.only
	}), err
}

// locateClusters prepares the list of an _info module, whose option name can be empty.
func (l *lister) locateClusters(d options.Decoded, scope scopeOptions, name, collection string) (err error) {
	var ref provider.Ref
	var nameErr error
	if name != "" {
		ref, nameErr = parseName("name", name, collection)
	}
	l.only, l.query = ref.Name, allowMissing()
	l.resourceRef, err = scope.locate(d, "name", ref, collection)
	return errors.Join(nameErr, err)
}

// everywhere lists the admin clusters or the user clusters of the whole project.
func everywhere(scope gcp.Scope, collection string) lister {
	return lister{resourceRef: resourceRef{scope.Everywhere(), []string{collection}}, query: allowMissing()}
}

func listClusters(ctx context.Context, scope gcp.Scope) (provider.ClusterList, error) {
	found, unreachable, err := everywhere(scope, clusters).read(ctx)
	list := provider.ClusterList{Unreachable: unreachable}
	for _, observed := range found {
		get := func(key string) string { return jsondoc.GetAs[string](observed.Object, key) }
		list.Clusters = append(list.Clusters, provider.ClusterSummary{
			Name: path.Base(get("name")), ID: get("name"), Project: scope.Project, Location: schema.LinkParts(get("name"))["locations"],
			Version: runningVersion(observed.Object), Endpoint: get("endpoint"), Status: get("state"), Phase: observed.Phase,
		})
	}
	return list, err
}
