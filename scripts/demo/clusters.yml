---
plugin: cloudkube.clusters.clusters
compose:
  upgrade_ring: cluster_labels.ring
