---
- name: Take a cluster through its life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster:
      name: "{{ setup_cloud_prefix }}"
    cloudkube.clusters.ali_cs_cluster_info:
      name: "{{ setup_cloud_prefix }}"
  block:
    - name: Create
      ansible.builtin.import_tasks: create.yml

    - name: Update
      ansible.builtin.import_tasks: update.yml

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

  always:
    - name: Look for a cluster that is left over
      cloudkube.clusters.ali_cs_cluster_info:
      register: ali_cs_cluster_left

    - name: Lift its protection
      cloudkube.clusters.ali_cs_cluster:
        deletion_protection: false
      when: ali_cs_cluster_left.resources | selectattr('deletion_protection') | list != []

    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        state: absent
