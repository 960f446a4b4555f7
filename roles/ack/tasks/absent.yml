---
# A teardown that is refused must not remove some of its parts first.
- name: Check that the cluster may be deleted
  cloudkube.clusters.ali_cs_cluster:
  module_defaults:
    cloudkube.clusters.ali_cs_cluster: "{{ _ack_cluster_options | combine({'state': 'absent'}) }}"
  check_mode: true
  diff: false
  changed_when: false

- name: Check that the node pools may be deleted
  cloudkube.clusters.ali_cs_node_pool:
  module_defaults:
    cloudkube.clusters.ali_cs_node_pool: >-
      {{ _ack_shared | combine(_ack_parent, {'force': true}, _ack_pools[_ack_index], {'state': 'absent'}) }}
  loop: "{{ range(_ack_pools | length) | reverse | list }}"
  loop_control:
    loop_var: _ack_index
    label: "{{ _ack_pools[_ack_index].name | default(_ack_index) }}"
  when: _ack_may_delete
  check_mode: true
  diff: false
  changed_when: false
  register: _ack_pool_previews

- name: Check that no protected pool would go with the cluster
  ansible.builtin.assert:
    quiet: true
    that: _ack_pool_previews.results | selectattr('drift', 'defined') | selectattr('drift', 'truthy') | list == []
    fail_msg: A pool's policy forbids its deletion, but it would go with the cluster. Allow its deletion, or protect the cluster too.

- name: Remove the kubeconfig context
  cloudkube.clusters.cluster_kubeconfig:
  module_defaults:
    cloudkube.clusters.cluster_kubeconfig: >-
      {{ _ack_provider
         | combine({'provider': 'ack', 'cluster': _ack_parent.values() | first}, ack_spec.kubeconfig, {'state': 'absent'}) }}
  when: ack_spec.kubeconfig.path | default(none) is truthy and _ack_may_delete
  register: ack_kubeconfig_result

- name: Find the add-ons that only go with the cluster
  cloudkube.clusters.ali_cs_cluster_addons_info:
  module_defaults:
    cloudkube.clusters.ali_cs_cluster_addons_info: "{{ _ack_provider | combine(_ack_parent, {'installed': true}) }}"
  when: _ack_addon_list | length > 0 and _ack_addon_options.management_policies | default(['*']) != []
  register: _ack_catalogue

- name: Uninstall the other add-ons
  cloudkube.clusters.ali_cs_cluster_addons:
  module_defaults:
    cloudkube.clusters.ali_cs_cluster_addons: >-
      {{ _ack_addon_options | combine({'addons': _ack_removable_addons, 'state': 'absent'}) }}
  when: _ack_removable_addons | length > 0
  register: ack_addons_result

- name: Delete the node pools with their nodes
  cloudkube.clusters.ali_cs_node_pool:
  module_defaults:
    cloudkube.clusters.ali_cs_node_pool: >-
      {{ _ack_shared | combine(_ack_parent, {'force': true}, _ack_pools[_ack_index], {'state': 'absent'}) }}
  loop: "{{ range(_ack_pools | length) | reverse | list }}"
  loop_control:
    loop_var: _ack_index
    label: "{{ _ack_pools[_ack_index].name | default(_ack_index) }}"
  register: ack_node_pools_result

- name: Delete the cluster
  cloudkube.clusters.ali_cs_cluster:
  module_defaults:
    cloudkube.clusters.ali_cs_cluster: "{{ _ack_cluster_options | combine({'state': 'absent'}) }}"
  register: ack_cluster_result
