---
- name: Start from a kubeconfig with another context
  ansible.builtin.copy:
    dest: "{{ gcp_container_cluster_kubeconfig }}"
    mode: "0644"
    content: |
      apiVersion: v1
      kind: Config
      current-context: other
      contexts:
        - {name: other, context: {cluster: other, user: other}}

- name: Merge the cluster into it
  cloudkube.clusters.gcp_container_cluster:
    kubectl_path: "{{ gcp_container_cluster_kubeconfig }}"
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_container_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look at the file
  ansible.builtin.stat:
    path: "{{ gcp_container_cluster_kubeconfig }}"
  register: gcp_container_cluster_file

- name: It is private, leads to the cluster and keeps the other context
  vars:
    cluster: "{{ assert_converges_runs.results | last }}"
    config: "{{ lookup('ansible.builtin.file', gcp_container_cluster_kubeconfig) | from_yaml }}"
  ansible.builtin.assert:
    that:
      - gcp_container_cluster_file.stat.mode == '0600'
      - config.contexts | map(attribute='name') | sort == [gcp_container_cluster_name, 'other']
      - config['current-context'] == 'other'
      - config.clusters[0].cluster.server == 'https://' ~ cluster.endpoint
      - config.clusters[0].cluster['certificate-authority-data'] == cluster.masterAuth.clusterCaCertificate
      - config.users[0].user.token | length > 0
