---
- name: Read a cluster's way to a newer version
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_zone }}"
  block:
    - name: List the versions for a new cluster
      cloudkube.clusters.cluster_upgrade_info:
        provider: gke
      register: cluster_upgrade_info_new

    - name: Create a cluster on an old version
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        initial_node_count: 1
        master_version: "{{ setup_cloud_gke_minors[0] }}"
      register: cluster_upgrade_info_cluster

    - name: Ask for the way
      cloudkube.clusters.cluster_upgrade_info:
        cluster: "{{ cluster_upgrade_info_cluster }}"
        target_version: "{{ setup_cloud_gke_minors[2] }}"
      register: cluster_upgrade_info_way

    - name: It has a step for each minor version, and nothing is in its way
      ansible.builtin.assert:
        that:
          - cluster_upgrade_info_way is not changed
          - cluster_upgrade_info_way.version == cluster_upgrade_info_cluster.currentMasterVersion
          - cluster_upgrade_info_way.version in cluster_upgrade_info_new.available
          - cluster_upgrade_info_way.path | map('regex_search', '^[0-9]+[.][0-9]+') | list == setup_cloud_gke_minors[1:]
          - cluster_upgrade_info_way.node_pools | map(attribute='name') | list == ['default-pool']
          - cluster_upgrade_info_way.blockers == []

  always:
    - name: Leave nothing behind
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
