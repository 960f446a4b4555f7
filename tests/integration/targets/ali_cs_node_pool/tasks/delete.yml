---
- name: Try to delete a pool that has nodes
  cloudkube.clusters.ali_cs_node_pool:
    state: absent
  register: ali_cs_node_pool_refused
  ignore_errors: true

- name: The task failed and named the option
  ansible.builtin.assert:
    that:
      - ali_cs_node_pool_refused is failed
      - ali_cs_node_pool_refused is not changed
      - "'force' in ali_cs_node_pool_refused.msg"

- name: Delete the pool with its nodes
  cloudkube.clusters.ali_cs_node_pool:
    state: absent
    force: true
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for it
  cloudkube.clusters.ali_cs_node_pool_info:
    cluster_name: "{{ setup_cloud_prefix }}"
    name: web
  register: ali_cs_node_pool_found

- name: It is gone
  ansible.builtin.assert:
    that:
      - ali_cs_node_pool_found.resources == []
