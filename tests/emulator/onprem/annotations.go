package onprem

import (
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const (
	annotationPrefix = "baremetal.cluster.gke.io/"
	// Users switch features on and off under previewPrefix. The server sets only preflightPreview there.
	previewPrefix    = "preview." + annotationPrefix
	preflightPreview = previewPrefix + "incremental-network-preflight-checks"
	preventDeletion  = annotationPrefix + "prevent-deletion"
)

// annotate adds the server's annotations. A patch that drops them loses them.
func annotate(op *operation, oldVersion string) {
	annotations := doc.Ensure(op.target.doc, "annotations")
	link := "onprem.cluster.gke.io/user-cluster-resource-link"
	if op.target.kind == admins {
		link = "onprem.cluster.gke.io/admin-cluster-resource-link"
	}
	doc.Patch(annotations, object{
		link: "//gkeonprem.googleapis.com/" + op.target.name,
		"alpha." + annotationPrefix + "cluster-metrics-webhook": "true",
		annotationPrefix + "operation":                          strings.ToLower(op.kind),
		annotationPrefix + "operation-id":                       gapi.LastSegment(op.name),
		annotationPrefix + "start-time":                         timestamp(op.Start),
	})
	if op.kind == "UPGRADE" {
		annotations[annotationPrefix+"upgrade-from-version"] = oldVersion
		return
	}
	for key, value := range (object{annotationPrefix + "install-version": op.target.doc["bareMetalVersion"], preflightPreview: "Enable"}) {
		if annotations[key] == nil {
			annotations[key] = value
		}
	}
}

// previewFeatures returns the preview annotations that may reach machines.
func previewFeatures(cluster object) map[string]string {
	features := map[string]string{}
	for key, value := range doc.Child(cluster, "annotations") {
		if strings.HasPrefix(key, previewPrefix) && key != preflightPreview {
			features[key] = doc.Text(value)
		}
	}
	return features
}

// checkDeletable is the admin cluster's check of a deletion.
func checkDeletable(res *resource) error {
	if res.kind == clusters && doc.Child(res.doc, "annotations")[preventDeletion] == "true" {
		return gapi.Invalid("The admission webhook denied the request: remove the annotation %q to delete this cluster.", preventDeletion)
	}
	return nil
}
