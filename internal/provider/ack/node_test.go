package ack

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/jsondoc"
)

func TestANewNodeThatGetsARemovedOnesNameIsNotPicked(t *testing.T) {
	node := func(id, name string) jsondoc.Object { return jsondoc.Object{"instance_id": id, "node_name": name} }
	n := &nodeSet{options: &nodeSpec{NodeNames: []string{"one", "two", "gone"}}}
	require.Equal(t, []string{"i-1", "i-2"}, instanceIDs(n.pick([]jsondoc.Object{node("i-2", "two"), node("i-1", "one"), node("i-3", "three")})))
	require.Equal(t, []string{"i-2"}, instanceIDs(n.pick([]jsondoc.Object{node("i-2", "two"), node("i-4", "one"), node("i-5", "gone")})))
}
