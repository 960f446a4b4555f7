---
# A teardown that is refused must not remove some of its parts first.
- name: Check that the cluster may be deleted
  cloudkube.clusters.gcp_container_cluster:
  module_defaults:
    cloudkube.clusters.gcp_container_cluster: "{{ _gke_cluster_options | combine({'state': 'absent'}) }}"
  check_mode: true
  diff: false
  changed_when: false

- name: Check that the node pools may be deleted
  cloudkube.clusters.gcp_container_node_pool:
  module_defaults:
    cloudkube.clusters.gcp_container_node_pool: >-
      {{ _gke_shared
         | combine(_gke_place, {'cluster': gke_spec.cluster.name}, _gke_pools[_gke_index], {'state': 'absent'}) }}
  loop: "{{ range(_gke_pools | length) | reverse | list }}"
  loop_control:
    loop_var: _gke_index
    label: "{{ _gke_pools[_gke_index].name | default(_gke_index) }}"
  when: _gke_may_delete
  check_mode: true
  diff: false
  changed_when: false
  register: _gke_pool_previews

- name: Check that no protected pool would go with the cluster
  ansible.builtin.assert:
    quiet: true
    that: _gke_pool_previews.results | selectattr('drift', 'defined') | selectattr('drift', 'truthy') | list == []
    fail_msg: A pool's policy forbids its deletion, but it would go with the cluster. Allow its deletion, or protect the cluster too.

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
