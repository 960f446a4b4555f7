---
- name: Delete the cluster under the pool
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    name: "{{ setup_cloud_prefix }}"
    state: absent
  ignore_errors: true
  register: gcp_gkeonprem_bare_metal_node_pool_in_use

- name: The failure names the pool
  ansible.builtin.assert:
    that:
      - gcp_gkeonprem_bare_metal_node_pool_in_use is failed
      - "'web' in gcp_gkeonprem_bare_metal_node_pool_in_use.msg"

- name: Delete the pool
  cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool:
    state: absent
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_gkeonprem_bare_metal_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for it
  cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool_info:
    bare_metal_cluster: "{{ setup_cloud_prefix }}"
  register: gcp_gkeonprem_bare_metal_node_pool_found

- name: It is gone
  ansible.builtin.assert:
    that:
      - gcp_gkeonprem_bare_metal_node_pool_found.resources == []
