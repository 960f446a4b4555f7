---
- name: Take a node template through its life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    cloudkube.clusters.gcp_compute_node_template:
      name: "{{ setup_cloud_prefix }}"
      region: "{{ setup_cloud_region }}"
  block:
    - name: Create
      ansible.builtin.import_tasks: create.yml

    - name: Update
      ansible.builtin.import_tasks: update.yml

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

  always:
    - name: Leave no template behind
      cloudkube.clusters.gcp_compute_node_template:
        state: absent
