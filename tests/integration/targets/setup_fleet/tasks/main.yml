---
# Four clusters, all named shop and with a pool web, and the inventory file that lists them.
- name: Refuse a real account, whose other clusters the inventory would hold too
  ansible.builtin.assert:
    that: setup_cloud_environment.CLOUDKUBE_EMULATOR is defined
    fail_msg: This target runs on the emulator only. Pass --exclude emulator/ to ansible-test.

- name: Make the fleet
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
    cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster: "{{ setup_cloud_bare_metal_cluster }}"
  block:
    - name: Create a GKE cluster in each project
      cloudkube.clusters.gcp_container_cluster:
        name: shop
        project: "{{ item }}"
        location: us-central1-a
        master_version: "1.30"
        initial_node_count: 1
        resource_labels:
          owner: "{{ item }}"
      loop: "{{ setup_fleet_sources.projects }}"
      register: setup_fleet_gke

    - name: Give each a second pool
      cloudkube.clusters.gcp_container_node_pool:
        name: web
        cluster: "{{ item }}"
        initial_node_count: 1
        config:
          machine_type: e2-standard-4
      loop: "{{ setup_fleet_gke.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Create a bare metal cluster
      cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
        name: demo-project/europe-west1/shop
        description: Factory

    - name: Give it a pool
      cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
        name: demo-project/europe-west1/shop/web
        display_name: Web
        node_pool_config:
          node_configs: [192.0.2.21]

    - name: Create an ACK cluster
      cloudkube.clusters.ali_cs_cluster:
        name: shop
        kubernetes_version: "1.32"
        tags:
          owner: china
      register: setup_fleet_ack

    - name: Give it a pool too
      cloudkube.clusters.ali_cs_node_pool:
        name: web
        cluster_name: shop
        scaling_group:
          instance_types: ["{{ setup_cloud_ack_instance_type }}"]
          vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
          desired_size: 1

- name: Empty the inventory's folder
  ansible.builtin.file:
    path: "{{ setup_fleet_dir }}"
    state: "{{ item }}"
    mode: "0700"
  loop: [absent, directory]

- name: Write the inventory file
  ansible.builtin.copy:
    content: "{{ setup_fleet_sources | to_json }}"
    dest: "{{ setup_fleet_dir }}/clusters.yml"
    mode: "0600"

- name: Forget the requests so far
  ansible.builtin.uri:
    url: "{{ setup_fleet_control }}/requests"
    method: DELETE
