---
gcp_container_node_pool_runs: [check, apply, check, apply]
