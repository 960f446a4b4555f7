---
cluster_stack_runs: [check, apply, check, apply]
cluster_stack_dedicated:
  name: dedicated
  node_count: 1
  config: {machine_type: n2-standard-4, node_group: "{{ setup_cloud_prefix }}"}
cluster_stack_successors:
  - "{{ cluster_stack_dedicated }}"
  - {name: web-v2, node_count: 1}
