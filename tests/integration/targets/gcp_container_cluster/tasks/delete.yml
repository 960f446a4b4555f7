---
- name: Delete the cluster
  cloudkube.clusters.gcp_container_cluster:
    state: absent
    kubectl_path: "{{ gcp_container_cluster_kubeconfig }}"
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_container_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for it
  cloudkube.clusters.gcp_container_cluster_info:
  register: gcp_container_cluster_found

- name: It is gone, and so is its context
  vars:
    config: "{{ lookup('ansible.builtin.file', gcp_container_cluster_kubeconfig) | from_yaml }}"
  ansible.builtin.assert:
    that:
      - gcp_container_cluster_found.resources == []
      - config.contexts | map(attribute='name') | list == ['other']
