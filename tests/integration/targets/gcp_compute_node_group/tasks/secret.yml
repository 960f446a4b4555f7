---
- name: Keep a Secret in a management cluster
  module_defaults:
    cloudkube.clusters.gcp_container_cluster:
      name: "{{ setup_cloud_prefix }}"
      location: "{{ setup_cloud_zone }}"
  block:
    - name: Create the management cluster
      cloudkube.clusters.gcp_container_cluster:
        initial_node_count: 1
      register: gcp_compute_node_group_cluster

    - name: Save its kubeconfig for kubectl
      ansible.builtin.copy:
        dest: "{{ output_dir }}/management.yml"
        content: "{{ gcp_compute_node_group_kubeconfig | to_json }}"
        mode: "0600"

    - name: Ask for the Secret
      cloudkube.clusters.gcp_compute_node_group:
        write_connection_secret_to_ref:
          name: hosts
          namespace: default
          kubeconfig: "{{ gcp_compute_node_group_kubeconfig }}"
      check_mode: "{{ item == 'check' }}"
      loop: "{{ gcp_compute_node_group_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: Read the Secret
      ansible.builtin.command:
        argv: [kubectl, --kubeconfig, "{{ output_dir }}/management.yml", get, secret, hosts, --ignore-not-found, --output=json]
      changed_when: false
      register: gcp_compute_node_group_secret

    - name: It names the group
      ansible.builtin.assert:
        that:
          - (gcp_compute_node_group_secret.stdout | from_json).data.name | b64decode == setup_cloud_prefix
          - (gcp_compute_node_group_secret.stdout | from_json).metadata.labels['app.kubernetes.io/managed-by'] == 'cloudkube.clusters'

    - name: Delete the group with its Secret
      cloudkube.clusters.gcp_compute_node_group:
        state: absent
        write_connection_secret_to_ref:
          name: hosts
          namespace: default
          kubeconfig: "{{ gcp_compute_node_group_kubeconfig }}"

    - name: Read the Secret again
      ansible.builtin.command:
        argv: [kubectl, --kubeconfig, "{{ output_dir }}/management.yml", get, secret, hosts, --ignore-not-found, --output=json]
      changed_when: false
      register: gcp_compute_node_group_secret

    - name: It went with the group
      ansible.builtin.assert:
        that:
          - gcp_compute_node_group_secret.stdout == ''

    - name: Bring the group back
      cloudkube.clusters.gcp_compute_node_group:
        node_template: "{{ setup_cloud_prefix }}-new"
        size: 1

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_container_cluster:
        state: absent
