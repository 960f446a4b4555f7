---
- name: Take a cluster through its life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      name: "{{ gcp_container_cluster_name }}"
      location: "{{ setup_cloud_zone }}"
  block:
    - name: Create
      ansible.builtin.import_tasks: create.yml

    - name: Update
      ansible.builtin.import_tasks: update.yml

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_container_cluster:
        state: absent
