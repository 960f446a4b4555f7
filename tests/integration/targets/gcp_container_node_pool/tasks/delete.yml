---
- name: Delete the pool
  cloudkube.clusters.gcp_container_node_pool:
    state: absent
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_container_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: List the pools
  cloudkube.clusters.gcp_container_node_pool_info:
    cluster: "{{ setup_cloud_prefix }}"
  register: gcp_container_node_pool_found

- name: Only that pool is gone
  ansible.builtin.assert:
    that:
      - gcp_container_node_pool_found.resources | map(attribute='name') | list == ['default-pool']
