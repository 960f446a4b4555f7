---
gcp_gkeonprem_bare_metal_admin_cluster_runs: [check, apply, check, apply]
