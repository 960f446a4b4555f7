---
ali_cs_cluster_addons_runs: [check, apply, check, apply]
