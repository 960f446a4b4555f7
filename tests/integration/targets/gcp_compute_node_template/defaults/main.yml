---
gcp_compute_node_template_runs: [check, apply, check, apply]
