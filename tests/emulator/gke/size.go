package gke

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
)

var errNegativeSize = errors.New("a pool's size cannot be negative")

// group names one zone of a pool.
type group struct{ pool, zone string }

// size returns how many nodes a pool has in a zone.
func (c *cluster) size(pool object, zone string) int {
	name := doc.String(pool, "name")
	if !slices.Contains(doc.List[string](pool, "locations"), zone) {
		return 0
	}
	if size, ok := c.zoneSizes[group{name, zone}]; ok {
		return size
	}
	if size, ok := c.sizes[name]; ok {
		return size
	}
	return doc.Int(pool, "initialNodeCount")
}

func (c *cluster) nodeCount(pool object) int {
	nodes := 0
	for _, zone := range doc.List[string](pool, "locations") {
		nodes += c.size(pool, zone)
	}
	return nodes
}

// resetSize puts each zone of a pool back at initialNodeCount.
func (c *cluster) resetSize(pool string) {
	delete(c.sizes, pool)
	maps.DeleteFunc(c.zoneSizes, func(g group, _ int) bool { return g.pool == pool })
}

// forgetLostGroups drops the sizes of pools and zones that are gone.
func (c *cluster) forgetLostGroups() {
	maps.DeleteFunc(c.sizes, func(name string, _ int) bool { return findPool(c.doc, name) == nil })
	maps.DeleteFunc(c.zoneSizes, func(g group, _ int) bool {
		return !slices.Contains(doc.List[string](findPool(c.doc, g.pool), "locations"), g.zone)
	})
}

// SetPoolSize changes a pool's instance groups alone.
func (s *Service) SetPoolSize(id ID, pool string, perZone int) error {
	if err := s.requirePool(id, pool); err != nil {
		return err
	}
	if perZone < 0 {
		return errNegativeSize
	}
	return s.commit(id, func(c *cluster) error {
		c.resetSize(pool)
		c.sizes[pool] = perZone
		return nil
	})
}

// SetPoolZoneSizes changes the instance groups of the zones named, and leaves the others.
func (s *Service) SetPoolZoneSizes(id ID, pool string, sizes map[string]int) error {
	if err := s.requirePool(id, pool); err != nil {
		return err
	}
	return s.commit(id, func(c *cluster) error {
		for zone, size := range sizes {
			if !slices.Contains(doc.List[string](findPool(c.doc, pool), "locations"), zone) {
				return fmt.Errorf("node pool %s is not in zone %s", pool, zone)
			}
			if size < 0 {
				return errNegativeSize
			}
			c.zoneSizes[group{pool, zone}] = size
		}
		return nil
	})
}
