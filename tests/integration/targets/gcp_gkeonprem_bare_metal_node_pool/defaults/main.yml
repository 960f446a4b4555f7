---
gcp_gkeonprem_bare_metal_node_pool_runs: [check, apply, check, apply]
