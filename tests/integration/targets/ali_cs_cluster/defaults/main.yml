---
ali_cs_cluster_runs: [check, apply, check, apply]
