---
- name: Take add-ons through their life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
  block:
    - name: Create a cluster for it
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        endpoint_public_access: true
        snat_entry: true
      register: ali_cs_cluster_addons_cluster

    - name: Give their pods somewhere to run
      cloudkube.clusters.ali_cs_node_pool:
        cluster_name: "{{ setup_cloud_prefix }}"
        name: system
        scaling_group:
          instance_types: ["{{ setup_cloud_ack_instance_type }}"]
          vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
          system_disk_category: cloud_essd
          desired_size: 2

    - name: Name the cluster once
      module_defaults:
        cloudkube.clusters.ali_cs_cluster_addons:
          cluster_name: "{{ setup_cloud_prefix }}"
        cloudkube.clusters.ali_cs_cluster_addons_info:
          cluster_name: "{{ setup_cloud_prefix }}"
      block:
        - name: Create
          ansible.builtin.import_tasks: create.yml

        - name: Update
          ansible.builtin.import_tasks: update.yml

        - name: Upgrade, from a version that only the emulator is sure to offer
          ansible.builtin.import_tasks: upgrade.yml
          when: setup_cloud_environment.CLOUDKUBE_EMULATOR is defined

        - name: Delete
          ansible.builtin.import_tasks: delete.yml

        - name: Spare what was there
          ansible.builtin.import_tasks: installed_ignore.yml

    - name: Use the spelling of ROS
      ansible.builtin.import_tasks: ros.yml

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
