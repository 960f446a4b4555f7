---
- name: Take a stack through its life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_zone }}"
    cloudkube.clusters.cluster_stack:
      provider: gke
      cluster:
        name: "{{ setup_cloud_prefix }}"
        remove_default_node_pool: true
      node_templates:
        - {name: "{{ setup_cloud_prefix }}", node_type: "{{ setup_cloud_node_type }}"}
      node_groups:
        - {name: "{{ setup_cloud_prefix }}", node_template: "{{ setup_cloud_prefix }}", size: 1}
  block:
    - name: Create
      ansible.builtin.import_tasks: create.yml

    - name: Apply a reviewed plan
      ansible.builtin.import_tasks: review.yml

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

  always:
    - name: Leave nothing behind
      cloudkube.clusters.cluster_stack:
        state: absent
