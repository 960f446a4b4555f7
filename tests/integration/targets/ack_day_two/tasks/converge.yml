---
- name: "Check, apply, check, apply: {{ change.what }}"
  cloudkube.clusters.cluster_stack:
    provider: ack
    cluster: "{{ {'name': setup_cloud_prefix} | combine(change.cluster | default({})) }}"
    node_pools: "{{ change.pools | default(omit) }}"
  check_mode: "{{ item == 'check' }}"
  loop: [check, apply, check, apply]
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges
