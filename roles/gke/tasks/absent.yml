---
- name: Remove the kubeconfig context
  cloudkube.clusters.cluster_kubeconfig:
  module_defaults:
    cloudkube.clusters.cluster_kubeconfig: >-
      {{ _gke_provider | combine(_gke_place)
         | combine({'provider': 'gke', 'cluster': gke_spec.cluster.name}, gke_spec.kubeconfig, {'state': 'absent'}) }}
  when: gke_spec.kubeconfig.path | default(none) is truthy and _gke_may_delete
  register: gke_kubeconfig_result

- name: Delete the node pools
  cloudkube.clusters.gcp_container_node_pool:
  module_defaults:
    cloudkube.clusters.gcp_container_node_pool: >-
      {{ _gke_shared
         | combine(_gke_place, {'cluster': gke_spec.cluster.name}, _gke_pools[_gke_index], {'state': 'absent'}) }}
  loop: "{{ range(_gke_pools | length) | reverse | list }}"
  loop_control:
    loop_var: _gke_index
    label: "{{ _gke_pools[_gke_index].name | default(_gke_index) }}"
  register: gke_node_pools_result

- name: Delete the cluster
  cloudkube.clusters.gcp_container_cluster:
  module_defaults:
    cloudkube.clusters.gcp_container_cluster: "{{ _gke_cluster_options | combine({'state': 'absent'}) }}"
  register: gke_cluster_result
