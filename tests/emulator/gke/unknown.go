package gke

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/schema"
)

// AddUnknownField sets a field that the discovery document lacks, on a pool or with no
// pool on the cluster. From then on requests may carry it in any block of that type.
func (s *Service) AddUnknownField(id ID, pool, path string, value any) error {
	block, name := "Cluster", path
	if pool != "" {
		block = "NodePool"
	}
	if i := strings.LastIndex(path, "."); i >= 0 {
		parent, field, _ := types().Resolve(block, path[:i])
		if field.Ref == "" {
			return fmt.Errorf("%s has no block %s", block, path[:i])
		}
		block, name, path = field.Ref, path[i+1:], parent+path[i:]
	}
	if _, _, known := types().Resolve(block, name); known || name == "" {
		return fmt.Errorf("%q is not a new field of %s", name, block)
	}

	set := func(document object) { doc.Set(document, path, value) }
	var err error
	if pool == "" {
		err = s.Edit(id, set)
	} else {
		err = s.EditPool(id, pool, set)
	}
	if err != nil {
		return err
	}

	// The maps are copied because every Service shares the original.
	wider := *cmp.Or(s.requestTypes, types())
	wider.Types = maps.Clone(wider.Types)
	wider.Types[block] = maps.Clone(wider.Types[block])
	wider.Types[block][name] = schema.Field{Type: "any"}
	s.requestTypes = &wider
	return nil
}
