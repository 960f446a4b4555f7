---
# The spec goes in as defaults, so that it can override neither the identity nor the policy.
- name: Compare the bare metal cluster
  module_defaults:
    cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster: "{{ cluster_spec.cluster | default({}) }}"
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    name: "{{ cluster_id }}"
    management_policies: [Observe]
  register: drift_cluster
  changed_when: false

- name: Compare its node pools
  module_defaults:
    cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool: "{{ item }}"
  cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
    bare_metal_cluster: "{{ cluster_id }}"
    management_policies: [Observe]
  register: drift_pools
  changed_when: false
  loop: "{{ cluster_spec.node_pools | default([]) }}"
  loop_control:
    label: "{{ item.name | default('') }}"
