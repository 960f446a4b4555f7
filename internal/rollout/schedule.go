package rollout

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
)

// Schedule is the order of a rollout.
type Schedule struct {
	Clusters []*Cluster
	// Batches holds how many clusters are upgraded together, one batch after another. None spans two rings.
	Batches []int
	Soaks   []Soak
}

// Soak is the pause before a ring, after which the earlier rings are checked again.
type Soak struct {
	// Before is the ring's first cluster.
	Before  *Cluster
	Length  time.Duration
	Earlier []*Cluster
}

// BatchSize reads a number, or a percentage of the clusters as Ansible's serial does.
func BatchSize(given string, clusters int) (int, error) {
	digits, isShare := strings.CutSuffix(strings.TrimSpace(given), "%")
	size, err := strconv.Atoi(digits)
	switch {
	case err != nil || size < 1:
		return 0, errors.New("needs a number from 1, or a percentage")
	case isShare:
		return max(1, min(size, 100)*clusters/100), nil
	}
	return size, nil
}

// Plan orders the clusters by ring, and otherwise keeps their order.
func Plan(clusters []*Cluster, batchSize int) Schedule {
	s := Schedule{Clusters: slices.SortedStableFunc(slices.Values(clusters), func(a, b *Cluster) int { return cmp.Compare(a.Ring, b.Ring) })}
	rings, done := lo.PartitionBy(s.Clusters, func(c *Cluster) int { return c.Ring }), 0
	var owed time.Duration
	for _, ring := range rings {
		// An earlier ring soaks even if it is up to date: the run that upgraded it may have ended a moment ago.
		if done > 0 && slices.ContainsFunc(ring, (*Cluster).Pending) {
			s.Soaks, owed = append(s.Soaks, Soak{Before: ring[0], Length: owed, Earlier: s.Clusters[:done]}), 0
		}
		for _, c := range ring {
			owed = max(owed, c.Soak)
		}
		for batch := range slices.Chunk(ring, batchSize) {
			s.Batches = append(s.Batches, len(batch))
		}
		done += len(ring)
	}
	return s
}
