---
stack_bare_metal_runs: [check, apply, check, apply]
stack_bare_metal_admin: "{{ setup_cloud_prefix }}-admin"
stack_bare_metal_cluster: >-
  {{ setup_cloud_bare_metal_cluster | combine({'name': setup_cloud_prefix, 'bare_metal_version': '1.31', 'admin_cluster_membership': none}) }}
