---
- name: Plan to replace a pool
  cloudkube.clusters.cluster_stack:
    node_pools: "{{ cluster_stack_successors }}"
    purge_node_pools: true
  check_mode: true
  register: cluster_stack_plan

- name: Add a pool that the plan has not seen
  cloudkube.clusters.gcp_container_node_pool:
    name: urgent
    cluster: "{{ setup_cloud_prefix }}"
    node_count: 1

- name: Apply the stale plan
  cloudkube.clusters.cluster_stack:
    node_pools: "{{ cluster_stack_successors }}"
    purge_node_pools: true
    expect_plan: "{{ cluster_stack_plan.plan_id }}"
  register: cluster_stack_stale
  ignore_errors: true

- name: Read the pools
  cloudkube.clusters.gcp_container_node_pool_info:
    cluster: "{{ setup_cloud_prefix }}"
  register: cluster_stack_found

- name: It was refused with the plan as it is now, and nothing was written
  ansible.builtin.assert:
    that:
      - cluster_stack_stale is failed
      - cluster_stack_stale is not changed
      - "'- delete node pool urgent' in cluster_stack_stale.msg"
      - cluster_stack_found.resources | map(attribute='name') | sort == ['dedicated', 'urgent', 'web-v1']

- name: Take that pool away again
  cloudkube.clusters.gcp_container_node_pool:
    name: urgent
    cluster: "{{ setup_cloud_prefix }}"
    state: absent

- name: Apply the plan
  cloudkube.clusters.cluster_stack:
    node_pools: "{{ cluster_stack_successors }}"
    purge_node_pools: true
    expect_plan: "{{ cluster_stack_plan.plan_id }}"
  check_mode: "{{ item == 'check' }}"
  loop: "{{ cluster_stack_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: It did what was reviewed, and made the new pool first
  vars:
    applied: "{{ assert_converges_runs.results[1] }}"
  ansible.builtin.assert:
    that:
      - applied.changes == cluster_stack_plan.changes
      - applied.changes | map(attribute='resource') | unique | list == ['node_pool/web-v2', 'node_pool/web-v1']
      - applied.parts.cluster.nodePools | map(attribute='name') | sort == ['dedicated', 'web-v2']
