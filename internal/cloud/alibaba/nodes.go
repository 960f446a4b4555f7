package alibaba

import "net/http"

// The actions that add and remove single nodes. Attaching an instance replaces its system disk, so that is never safe to send twice.
var (
	AttachInstances = Action{"AttachInstancesToNodePool", http.MethodPost, "/clusters/%s/nodepools/%s/attach"}
	RemovePoolNodes = Action{"RemoveNodePoolNodes", http.MethodDelete, "/clusters/%s/nodepools/%s/nodes"}
	// DeleteNodes takes Kubernetes names, and is the only call for a node that is in no pool.
	DeleteNodes = Action{"DeleteClusterNodes", http.MethodPost, "/clusters/%s/nodes"}
)
