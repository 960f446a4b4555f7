---
- name: Take a bare metal node pool through its life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_region }}"
    cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
      name: web
      bare_metal_cluster: "{{ setup_cloud_prefix }}"
  block:
    - name: Create a cluster for it
      cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
        init_provider: "{{ setup_cloud_bare_metal_cluster }}"
        name: "{{ setup_cloud_prefix }}"
      register: gcp_gkeonprem_bare_metal_node_pool_cluster

    - name: Create
      ansible.builtin.import_tasks: create.yml

    - name: Update
      ansible.builtin.import_tasks: update.yml

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
        force: true
