---
gcp_gkeonprem_bare_metal_cluster_runs: [check, apply, check, apply]
