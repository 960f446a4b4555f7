package gke

import (
	"testing"

	"cloudkube/clusters/internal/field"
)

// BenchmarkLoad measures what every task pays before its first request.
func BenchmarkLoad(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		field.MustLoad(shapes, "Cluster", typesOverlay, clusterOverlay)
	}
}
