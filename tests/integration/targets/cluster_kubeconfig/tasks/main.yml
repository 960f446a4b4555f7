---
- name: Refuse a real account, because the clusters are not cleaned up
  ansible.builtin.assert:
    that: setup_cloud_environment.CLOUDKUBE_EMULATOR is defined
    fail_msg: This target runs on the emulator only. Pass --exclude emulator/ to ansible-test.

# The emulator's ready-made token would not do: a token that is handed in has no known expiry.
- name: Get a service account key
  ansible.builtin.uri:
    url: "{{ setup_cloud_environment.CLOUDKUBE_EMULATOR }}/_emulator/service-account-key"
    method: POST
    body_format: json
    body: {email: tests@demo-project.iam.gserviceaccount.com}
    dest: "{{ output_dir }}/{{ setup_cloud_prefix }}.json"
    mode: "0600"

- name: Use new clusters
  environment: "{{ setup_cloud_environment | combine(cluster_kubeconfig_key) }}"
  vars:
    cluster_kubeconfig_key:
      GCP_AUTH_KIND: serviceaccount
      GCP_SERVICE_ACCOUNT_FILE: "{{ output_dir }}/{{ setup_cloud_prefix }}.json"
  module_defaults:
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
  block:
    - name: Create a GKE cluster
      cloudkube.clusters.gcp_container_cluster:
        name: shop
        location: "{{ setup_cloud_zone }}"
        initial_node_count: 1
      register: cluster_kubeconfig_gke

    - name: Create an ACK cluster
      cloudkube.clusters.ali_cs_cluster:
        name: shop
        alicloud_region: "{{ setup_cloud_ack_region }}"
        endpoint_public_access: true
      register: cluster_kubeconfig_ack

    - name: Use each through its registered result
      ansible.builtin.include_tasks: use.yml
      vars:
        cluster_kubeconfig_cluster: "{{ lookup('ansible.builtin.vars', 'cluster_kubeconfig_' ~ cluster_kubeconfig_name) }}"
        cluster_kubeconfig_path: "{{ output_dir }}/{{ setup_cloud_prefix }}.kubeconfig"
      loop: [gke, ack]
      loop_control:
        loop_var: cluster_kubeconfig_name

    - name: Remove one context, twice
      cloudkube.clusters.cluster_kubeconfig:
        cluster: "{{ cluster_kubeconfig_gke }}"
        path: "{{ output_dir }}/{{ setup_cloud_prefix }}.kubeconfig"
        context: gke
        state: absent
      loop: [first, second]
      register: cluster_kubeconfig_removed

    - name: List the contexts
      ansible.builtin.command: kubectl --kubeconfig {{ output_dir }}/{{ setup_cloud_prefix }}.kubeconfig config get-contexts -o name
      register: cluster_kubeconfig_left
      changed_when: false

    - name: The other context stays
      ansible.builtin.assert:
        that:
          - cluster_kubeconfig_removed.results | map(attribute='changed') | list == [true, false]
          - cluster_kubeconfig_left.stdout_lines == ['ack']
