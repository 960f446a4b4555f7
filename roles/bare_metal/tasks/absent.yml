---
# A cluster that forbids its own deletion must not lose its pools first.
- name: Check that the cluster may be deleted
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
  module_defaults:
    cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster: "{{ _bare_metal_cluster_options | combine({'state': 'absent', 'force': true}) }}"
  when: _bare_metal_may_delete
  check_mode: true
  diff: false
  changed_when: false

- name: Remove the kubeconfig context
  cloudkube.clusters.cluster_kubeconfig:
  module_defaults:
    cloudkube.clusters.cluster_kubeconfig: >-
      {{ _bare_metal_provider
         | combine({'provider': 'bare_metal', 'cluster': bare_metal_spec.cluster.name}, bare_metal_spec.kubeconfig, {'state': 'absent'}) }}
  when: bare_metal_spec.kubeconfig.path | default(none) is truthy and _bare_metal_may_delete and not _bare_metal_validating
  register: bare_metal_kubeconfig_result

- name: Delete the node pools
  cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
  module_defaults:
    cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool: >-
      {{ _bare_metal_shared | combine(_bare_metal_inherited, {'bare_metal_cluster': bare_metal_spec.cluster.name})
         | combine(_bare_metal_pools[_bare_metal_index], {'state': 'absent'}) }}
  loop: "{{ range(_bare_metal_pools | length) | reverse | list }}"
  loop_control:
    loop_var: _bare_metal_index
    label: "{{ _bare_metal_pools[_bare_metal_index].name | default(_bare_metal_index) }}"
  register: bare_metal_node_pools_result

# A preview leaves the pools in place. If the real run would leave none, force stands in for their deletion.
- name: List the pools that a preview left
  cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool_info:
  module_defaults:
    cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool_info: >-
      {{ _bare_metal_provider | combine({'bare_metal_cluster': bare_metal_spec.cluster.name}) }}
  when: _bare_metal_previewed | length > 0
  register: _bare_metal_left

- name: Delete the cluster
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
  module_defaults:
    cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster: >-
      {{ _bare_metal_cluster_options | combine({'state': 'absent'}, {'force': true} if _bare_metal_emptied else {}) }}
  register: bare_metal_cluster_result
