---
# The spec goes in as defaults, so that it can override neither the identity nor the policy.
- name: Compare the ACK cluster
  module_defaults:
    cloudkube.clusters.ali_cs_cluster: "{{ cluster_spec.cluster | default({}) }}"
  cloudkube.clusters.ali_cs_cluster:
    cluster_id: "{{ cluster_id }}"
    alicloud_region: "{{ cluster_location }}"
    management_policies: [Observe]
  register: drift_cluster
  changed_when: false

- name: Compare its node pools
  module_defaults:
    cloudkube.clusters.ali_cs_node_pool: "{{ item }}"
  cloudkube.clusters.ali_cs_node_pool:
    cluster_id: "{{ cluster_id }}"
    alicloud_region: "{{ cluster_location }}"
    management_policies: [Observe]
  register: drift_pools
  changed_when: false
  loop: "{{ cluster_spec.node_pools | default([]) }}"
  loop_control:
    label: "{{ item.name | default('') }}"

- name: Compare its add-ons
  cloudkube.clusters.ali_cs_cluster_addons:
    cluster_id: "{{ cluster_id }}"
    alicloud_region: "{{ cluster_location }}"
    addons: "{{ cluster_spec.addons }}"
    management_policies: [Observe]
  register: drift_addons
  changed_when: false
  when: cluster_spec.addons | default([]) | length > 0
