---
- name: Read clusters
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
  block:
    - name: Create two clusters
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ item }}"
      register: ali_cs_cluster_info_made
      loop: "{{ ali_cs_cluster_info_names }}"

    - name: List the region, in check mode too
      cloudkube.clusters.ali_cs_cluster_info:
      register: ali_cs_cluster_info_listed
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]

    - name: Both runs found both clusters and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | map(attribute='name') | select('match', setup_cloud_prefix) | sort == ali_cs_cluster_info_names
      loop: "{{ ali_cs_cluster_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Read one by name
      cloudkube.clusters.ali_cs_cluster_info:
        name: "{{ setup_cloud_prefix }}"
      register: ali_cs_cluster_info_named

    - name: Read the other by its registered result
      cloudkube.clusters.ali_cs_cluster_info:
        cluster_id: "{{ ali_cs_cluster_info_made.results[1] }}"
      register: ali_cs_cluster_info_by_id

    - name: Read a name that no cluster has
      cloudkube.clusters.ali_cs_cluster_info:
        name: "{{ setup_cloud_prefix }}-c"
      register: ali_cs_cluster_info_missing

    - name: Each gives that cluster alone, or an empty list
      ansible.builtin.assert:
        that:
          - ali_cs_cluster_info_named.resources | map(attribute='cluster_id') | list == [ali_cs_cluster_info_made.results[0].cluster_id]
          - ali_cs_cluster_info_named.resources[0].region_id == setup_cloud_ack_region
          - ali_cs_cluster_info_by_id.resources | map(attribute='name') | list == [setup_cloud_prefix ~ '-b']
          - ali_cs_cluster_info_by_id.resources[0].state == 'running'
          - ali_cs_cluster_info_missing.resources == []

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ item }}"
        state: absent
      loop: "{{ ali_cs_cluster_info_names }}"
