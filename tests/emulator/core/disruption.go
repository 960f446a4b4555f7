package core

// Effect is what happens to a running node.
type Effect string

// The effects that disturb a node's workloads.
const (
	Recreated Effect = "recreated"
	Removed   Effect = "removed"
	Emptied   Effect = "emptied"
	// Restarted is a restart of the kubelet or the runtime, without a drain.
	Restarted Effect = "restarted"
)

// Disruption is one write's effect on the running nodes of one pool or group.
type Disruption struct {
	// Resource is the full name, or for ACK the id, of what holds the nodes.
	Resource string `json:"resource"`
	Effect   Effect `json:"effect"`
	Nodes    int    `json:"nodes"`
	// Cause is the API field or the call that did it.
	Cause string `json:"cause"`
}

// Ledger lists the disruptions of one API, oldest first.
type Ledger []Disruption

// Record adds a disruption, unless it touches no node.
func (l *Ledger) Record(resource string, effect Effect, nodes int, cause string) {
	if nodes > 0 {
		*l = append(*l, Disruption{Resource: resource, Effect: effect, Nodes: nodes, Cause: cause})
	}
}
