package onprem

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/google"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
)

// stalled tells that a cluster or a pool is reconciling and reports an error, as it does for good over a dead machine.
func stalled(live jsondoc.Object) bool {
	observed, _ := observation(live, nil)
	return observed.Phase == reconcile.Busy && jsondoc.GetAs[string](live, "status.errorMessage") != ""
}

// isSibling tells whether r is a pool, and live another pool of its cluster.
func (r resourceRef) isSibling(live jsondoc.Object) bool {
	name := jsondoc.Text(live["name"])
	return r.isPool() && path.Base(path.Dir(name)) == pools && path.Base(name) != r.id()
}

// mayHaveOperation is false only if the server shows that no operation on the resource is running.
func (r resourceRef) mayHaveOperation(ctx context.Context) bool {
	operations, err := r.List(ctx, google.Request{API: google.GKEOnPrem, Method: http.MethodGet, Path: r.path() + "/operations"}, "operations")
	return err != nil || slices.ContainsFunc(operations, func(operation jsondoc.Object) bool { return operation["done"] != true })
}

// checkIdle returns a Busy error while the cluster or one of its pools is changing, unless that one is passable.
// It goes by their states, because the server's answer to a write at such a time is not documented.
func (r resourceRef) checkIdle(ctx context.Context, passable func(live jsondoc.Object) bool) error {
	parent, err := r.cluster().read(ctx)
	var nodePools []jsondoc.Object
	if parent.Object != nil {
		nodePools, err = r.pools(ctx)
	}
	// Any other failure, such as a caller's lack of the right to list pools, is left for the write itself to find.
	if kind := cloud.KindOf(err); kind == cloud.Throttled || kind == cloud.Transient {
		return cloud.BeforeSend("see whether the cluster is at rest", err)
	}
	if parent.Object == nil {
		return nil
	}
	for _, object := range append(nodePools, parent.Object) {
		observed, _ := observation(object, nil)
		if !observed.Phase.Changing() || passable(object) {
			continue
		}
		busy := &cloud.Error{Kind: cloud.Busy, Message: fmt.Sprintf("%s is %s", object["name"], observed.Phase)}
		if stalled(object) {
			busy.Message += " (" + observed.Reason + ")"
			busy.Advice = "If a machine is dead, mend it or take it off node_configs"
		}
		return busy
	}
	return nil
}
