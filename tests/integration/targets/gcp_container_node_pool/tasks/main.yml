---
- name: Take a node pool through its life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_zone }}"
    cloudkube.clusters.gcp_container_node_pool:
      name: web
      cluster: "{{ setup_cloud_prefix }}"
  block:
    - name: Create a cluster for it
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        initial_node_count: 1
        node_config:
          machine_type: e2-small
          disk_size_gb: 20

    - name: Create
      ansible.builtin.import_tasks: create.yml

    - name: Update
      ansible.builtin.import_tasks: update.yml

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
