---
- name: Manage the cluster
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
  module_defaults:
    cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster: "{{ _bare_metal_cluster_options }}"
  register: bare_metal_cluster_result

# The server cannot validate a pool of a cluster that it has only validated.
- name: Manage the node pools
  cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
  module_defaults:
    cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool: >-
      {{ _bare_metal_shared | combine(_bare_metal_inherited, {'bare_metal_cluster': bare_metal_spec.cluster.name})
         | combine(_bare_metal_pools[_bare_metal_index]) }}
  loop: "{{ range(_bare_metal_pools | length) | list }}"
  loop_control:
    loop_var: _bare_metal_index
    label: "{{ _bare_metal_pools[_bare_metal_index].name | default(_bare_metal_index) }}"
  when: not _bare_metal_withheld and not (_bare_metal_validating and 'state' in bare_metal_cluster_result.changes | map(attribute='path'))
  register: bare_metal_node_pools_result

- name: Get the kubeconfig
  cloudkube.clusters.cluster_kubeconfig:
  module_defaults:
    cloudkube.clusters.cluster_kubeconfig: >-
      {{ _bare_metal_provider | combine({'provider': 'bare_metal', 'cluster': bare_metal_cluster_result}, bare_metal_spec.kubeconfig) }}
  when: bare_metal_spec.kubeconfig | default(none) is mapping and not _bare_metal_withheld and not _bare_metal_validating
  # Without a path, the result holds the credential.
  no_log: "{{ bare_metal_spec.kubeconfig | default(none) is mapping and not bare_metal_spec.kubeconfig.path | default('', true) }}"
  register: bare_metal_kubeconfig_result
