---
- name: Read grants
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
    cloudkube.clusters.ali_cs_permission:
      cluster_name: "{{ setup_cloud_prefix }}"
  block:
    - name: Create a cluster for it
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"

    - name: Grant a role on one namespace
      cloudkube.clusters.ali_cs_permission:
        uid: "{{ setup_cloud_ack_uid }}"
        role_name: dev
        namespace: default
      register: ali_cs_permission_info_made

    - name: List the grants on the cluster, in check mode too
      cloudkube.clusters.ali_cs_permission_info:
        uid: "{{ setup_cloud_ack_uid }}"
        cluster_name: "{{ setup_cloud_prefix }}"
      register: ali_cs_permission_info_listed
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]

    - name: Both runs found the grant as a task spells it, and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | selectattr('cluster_id') | map(attribute='role_name') | list == ['dev']
          - item.resources[-1].namespace == 'default'
          - item.resources[-1].role_type == 'namespace'
      loop: "{{ ali_cs_permission_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: List those on every cluster
      cloudkube.clusters.ali_cs_permission_info:
        uid: "{{ setup_cloud_ack_uid }}"
      register: ali_cs_permission_info_all

    - name: It is among them
      ansible.builtin.assert:
        that:
          - ali_cs_permission_info_made.cluster_id in ali_cs_permission_info_all.resources | map(attribute='cluster_id')

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
