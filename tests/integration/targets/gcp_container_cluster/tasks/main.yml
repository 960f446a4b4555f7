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

    - name: Upgrade
      ansible.builtin.import_tasks: upgrade.yml

    - name: Take what YAML makes of bare values
      ansible.builtin.import_tasks: yaml.yml

    - name: Write a kubeconfig
      ansible.builtin.import_tasks: kubeconfig.yml

    - name: Use a key file, which the emulator issues
      ansible.builtin.import_tasks: key_file.yml
      when: setup_cloud_environment.CLOUDKUBE_EMULATOR is defined

    - name: Delete
      ansible.builtin.import_tasks: delete.yml

    - name: Autopilot
      ansible.builtin.import_tasks: autopilot.yml

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_container_cluster:
        location: "{{ item }}"
        state: absent
      loop: ["{{ setup_cloud_zone }}", "{{ setup_cloud_region }}"]
