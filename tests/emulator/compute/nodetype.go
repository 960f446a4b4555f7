package compute

import (
	"cmp"
	"regexp"
	"strconv"

	"cloudkube/clusters/tests/emulator/gapi"
)

// A node type's name holds its vCPUs and its memory in GB.
var nodeTypePattern = regexp.MustCompile(`^[a-z][a-z0-9]*-node-(\d+)-(\d+)(-[a-z0-9]+)*$`)

// listedTypes are the ones that lists show. Templates may name any.
var listedTypes = []string{"c2-node-60-240", "m1-node-96-1433", "n1-node-96-624", "n2-node-80-640"}

const flexibleType = "n1-node-96-624"

func capacity(nodeType string) object {
	parts := nodeTypePattern.FindStringSubmatch(nodeType)
	cpus, _ := strconv.Atoi(parts[1]) // The pattern allows only digits.
	memory, _ := strconv.Atoi(parts[2])
	return object{"guestCpus": cpus, "memoryMb": memory * 1024, "localSsdGb": 0}
}

func nodeTypes(of ID) []object {
	of.location = cmp.Or(of.location, "us-central1-a")
	var items []object
	for _, of.name = range listedTypes {
		item := capacity(of.name)
		item["kind"], item["name"], item["selfLink"], item["zone"] = "compute#nodeType", of.name, of.link(), gapi.ComputeRoot+of.scope()
		items = append(items, item)
	}
	return items
}

func getNodeType(r *request) (any, error) {
	for _, item := range nodeTypes(r.id) {
		if item["name"] == r.id.name {
			return item, nil
		}
	}
	return nil, notFound(r.id.path())
}
