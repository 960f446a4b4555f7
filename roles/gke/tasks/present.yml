---
- name: Manage the cluster
  cloudkube.clusters.gcp_container_cluster:
  module_defaults:
    cloudkube.clusters.gcp_container_cluster: "{{ _gke_cluster_options }}"
  register: gke_cluster_result

- name: Manage the node pools
  cloudkube.clusters.gcp_container_node_pool:
  module_defaults:
    cloudkube.clusters.gcp_container_node_pool: >-
      {{ _gke_shared | combine(_gke_place, {'cluster': gke_spec.cluster.name}, _gke_pools[_gke_index]) }}
  loop: "{{ range(_gke_pools | length) | list }}"
  loop_control:
    loop_var: _gke_index
    label: "{{ _gke_pools[_gke_index].name | default(_gke_index) }}"
  when: not _gke_withheld
  register: gke_node_pools_result

- name: Get the kubeconfig
  cloudkube.clusters.cluster_kubeconfig:
  module_defaults:
    cloudkube.clusters.cluster_kubeconfig: >-
      {{ _gke_provider | combine(_gke_place)
         | combine({'provider': 'gke', 'cluster': gke_cluster_result}, gke_spec.kubeconfig) }}
  when: gke_spec.kubeconfig | default(none) is mapping and not _gke_withheld
  # Without a path, the result holds the credential.
  no_log: "{{ gke_spec.kubeconfig | default(none) is mapping and not gke_spec.kubeconfig.path | default('', true) }}"
  register: gke_kubeconfig_result
