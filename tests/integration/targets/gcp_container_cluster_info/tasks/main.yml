---
- name: Read clusters
  environment: "{{ setup_cloud_environment }}"
  block:
    - name: Create two clusters in one zone and one in another
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ item.name }}"
        location: "{{ item.location }}"
        initial_node_count: 1
        node_config:
          machine_type: e2-small
          disk_size_gb: 20
      loop: "{{ gcp_container_cluster_info_clusters }}"

    - name: List the first zone, in check mode too
      cloudkube.clusters.gcp_container_cluster_info:
        location: "{{ setup_cloud_zone }}"
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]
      register: gcp_container_cluster_info_listed

    - name: Both runs found that zone's clusters and changed nothing
      vars:
        ours: "{{ item.resources | map(attribute='name') | select('match', setup_cloud_prefix ~ '-') | sort }}"
      ansible.builtin.assert:
        that:
          - item is not changed
          - ours == [setup_cloud_prefix ~ '-a', setup_cloud_prefix ~ '-b']
      loop: "{{ gcp_container_cluster_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Read one cluster by name
      cloudkube.clusters.gcp_container_cluster_info:
        name: "{{ setup_cloud_prefix }}-b"
        location: "{{ setup_cloud_zone }}"
      register: gcp_container_cluster_info_named

    - name: Read a name that only another zone has
      cloudkube.clusters.gcp_container_cluster_info:
        name: "{{ setup_cloud_prefix }}-c"
        location: "{{ setup_cloud_zone }}"
      register: gcp_container_cluster_info_elsewhere

    - name: A name gives that cluster in the API's spelling, or an empty list
      ansible.builtin.assert:
        that:
          - gcp_container_cluster_info_named.resources | map(attribute='name') | list == [setup_cloud_prefix ~ '-b']
          - gcp_container_cluster_info_named.resources[0].status == 'RUNNING'
          - gcp_container_cluster_info_named.resources[0].nodePools[0].config.machineType == 'e2-small'
          - gcp_container_cluster_info_elsewhere.resources == []

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ item.name }}"
        location: "{{ item.location }}"
        state: absent
      loop: "{{ gcp_container_cluster_info_clusters }}"
