---
- name: Grant and revoke roles
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
    cloudkube.clusters.ali_cs_permission:
      cluster_name: "{{ setup_cloud_prefix }}"
    cloudkube.clusters.ali_cs_permission_info:
      cluster_name: "{{ setup_cloud_prefix }}"
  block:
    - name: Create a cluster for it
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"

    - name: Grant a role on the cluster
      cloudkube.clusters.ali_cs_permission:
        uid: "{{ setup_cloud_ack_uid }}"
        role_name: restricted
      register: ali_cs_permission_wide
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply, check, apply]

    - name: That changed once
      ansible.builtin.include_role:
        name: assert_converges
      vars:
        assert_converges_runs: "{{ ali_cs_permission_wide }}"

    - name: Grant a ClusterRole on one namespace
      cloudkube.clusters.ali_cs_permission:
        uid: "{{ setup_cloud_ack_uid }}"
        role_name: edit
        is_custom: true
        namespace: default
      register: ali_cs_permission_narrow
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply, check, apply]

    - name: That changed once
      ansible.builtin.include_role:
        name: assert_converges
      vars:
        assert_converges_runs: "{{ ali_cs_permission_narrow }}"

    - name: Try a misspelt role
      cloudkube.clusters.ali_cs_permission:
        uid: "{{ setup_cloud_ack_uid }}"
        role_name: amdin
      register: ali_cs_permission_refused
      ignore_errors: true

    - name: Revoke the first
      cloudkube.clusters.ali_cs_permission:
        uid: "{{ setup_cloud_ack_uid }}"
        role_name: restricted
        state: absent
      register: ali_cs_permission_revoked
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply, check, apply]

    - name: That changed once
      ansible.builtin.include_role:
        name: assert_converges
      vars:
        assert_converges_runs: "{{ ali_cs_permission_revoked }}"

    - name: List what is left
      cloudkube.clusters.ali_cs_permission_info:
        uid: "{{ setup_cloud_ack_uid }}"
      register: ali_cs_permission_left

    - name: The misspelt role was refused, and the second grant is still there
      ansible.builtin.assert:
        that:
          - "'did you mean admin?' in ali_cs_permission_refused.msg"
          - ali_cs_permission_wide.results[1].uid == setup_cloud_ack_uid | string
          - ali_cs_permission_left.resources | selectattr('cluster_id') | map(attribute='role_name') | list == ['edit']

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
