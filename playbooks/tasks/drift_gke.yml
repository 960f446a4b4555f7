---
# The spec goes in as defaults, so that it can override neither the identity nor the policy.
- name: Compare the GKE cluster
  module_defaults:
    cloudkube.clusters.gcp_container_cluster: "{{ cluster_spec.cluster | default({}) }}"
  cloudkube.clusters.gcp_container_cluster:
    name: "{{ cluster_name }}"
    project: "{{ cluster_project }}"
    location: "{{ cluster_location }}"
    management_policies: [Observe]
  register: drift_cluster
  changed_when: false

- name: Compare its node pools
  module_defaults:
    cloudkube.clusters.gcp_container_node_pool: "{{ item }}"
  cloudkube.clusters.gcp_container_node_pool:
    cluster: "{{ cluster_id }}"
    management_policies: [Observe]
  register: drift_pools
  changed_when: false
  loop: "{{ cluster_spec.node_pools | default([]) }}"
  loop_control:
    label: "{{ item.name | default('') }}"
