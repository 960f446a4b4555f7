---
ali_cs_node_pool_runs: [check, apply, check, apply]
