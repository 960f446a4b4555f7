---
- name: Take a node group through its life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    cloudkube.clusters.gcp_compute_node_template:
      region: "{{ setup_cloud_region }}"
    cloudkube.clusters.gcp_compute_node_group:
      name: "{{ setup_cloud_prefix }}"
      zone: "{{ setup_cloud_zone }}"
  block:
    - name: Create two templates
      cloudkube.clusters.gcp_compute_node_template:
        name: "{{ setup_cloud_prefix }}-{{ item }}"
        node_type: "{{ setup_cloud_node_type }}"
        node_affinity_labels:
          workload: "{{ setup_cloud_prefix }}-{{ item }}"
      loop: [old, new]
      register: gcp_compute_node_group_templates

    - name: Create
      ansible.builtin.import_tasks: create.yml

    - name: Update
      ansible.builtin.import_tasks: update.yml

    - name: Share
      ansible.builtin.import_tasks: share.yml
      when: setup_cloud_environment.CLOUDKUBE_EMULATOR is defined

    - name: Use the lifecycle options
      ansible.builtin.import_tasks: lifecycle.yml

    - name: Keep a connection Secret
      ansible.builtin.import_tasks: secret.yml
      when: setup_cloud_environment.CLOUDKUBE_EMULATOR is defined

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

  always:
    - name: Leave no group behind
      cloudkube.clusters.gcp_compute_node_group:
        state: absent

    - name: Leave no template behind
      cloudkube.clusters.gcp_compute_node_template:
        name: "{{ setup_cloud_prefix }}-{{ item }}"
        state: absent
      loop: [old, new]
