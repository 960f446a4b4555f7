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
      register: gcp_container_node_pool_cluster

    - name: Create
      ansible.builtin.import_tasks: create.yml

    - name: Resize
      ansible.builtin.import_tasks: resize.yml

    - name: Update
      ansible.builtin.import_tasks: update.yml

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

    - name: Create two at once
      ansible.builtin.import_tasks: parallel.yml
      vars:
        # async and async_status disagree about ~ when HOME is not the account's own.
        ansible_async_dir: "{{ output_dir }}/async"

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
