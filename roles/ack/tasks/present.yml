---
- name: Manage the cluster
  cloudkube.clusters.ali_cs_cluster:
  module_defaults:
    cloudkube.clusters.ali_cs_cluster: "{{ _ack_cluster_options }}"
  register: ack_cluster_result

- name: Manage the node pools
  cloudkube.clusters.ali_cs_node_pool:
  module_defaults:
    cloudkube.clusters.ali_cs_node_pool: "{{ _ack_shared | combine(_ack_parent, _ack_pools[_ack_index]) }}"
  loop: "{{ range(_ack_pools | length) | list }}"
  loop_control:
    loop_var: _ack_index
    label: "{{ _ack_pools[_ack_index].name | default(_ack_index) }}"
  when: not _ack_withheld
  register: ack_node_pools_result

- name: Manage the add-ons
  cloudkube.clusters.ali_cs_cluster_addons:
  module_defaults:
    cloudkube.clusters.ali_cs_cluster_addons: "{{ _ack_addon_options | combine({'addons': _ack_addon_list}) }}"
  when: _ack_addon_list | length > 0 and not _ack_withheld
  register: ack_addons_result

- name: Get the kubeconfig
  cloudkube.clusters.cluster_kubeconfig:
  module_defaults:
    cloudkube.clusters.cluster_kubeconfig: >-
      {{ _ack_provider | combine({'provider': 'ack', 'cluster': ack_cluster_result}, ack_spec.kubeconfig) }}
  when: ack_spec.kubeconfig | default(none) is mapping and not _ack_withheld
  # Without a path, the result holds the credential.
  no_log: "{{ ack_spec.kubeconfig | default(none) is mapping and not ack_spec.kubeconfig.path | default('', true) }}"
  register: ack_kubeconfig_result
