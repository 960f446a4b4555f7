---
# The inventory has no pools, and may come from a cache.
- name: Read the GKE cluster
  cloudkube.clusters.gcp_container_cluster_info:
    name: "{{ upgrade_step.cluster.name }}"
    project: "{{ upgrade_step.cluster.project }}"
    location: "{{ upgrade_step.cluster.location }}"
  register: upgrade_found

- name: Require that it still exists
  ansible.builtin.assert:
    that: upgrade_found.resources | length == 1
    fail_msg: "{{ upgrade_step.cluster.id | urlencode }} does not exist."
    quiet: true

- name: Upgrade the control plane, and on a long way the pools that would fall behind
  cloudkube.clusters.gcp_container_cluster:
    name: "{{ upgrade_step.cluster.name }}"
    project: "{{ upgrade_step.cluster.project }}"
    location: "{{ upgrade_step.cluster.location }}"
    master_version: "{{ upgrade_version }}"
    upgrade_trailing_pools: true
    management_policies: "{{ upgrade_policies }}"
  register: upgrade_cluster
  failed_when: upgrade_cluster is failed or upgrade_cluster.drift | length > 0

- name: Upgrade the pools
  vars:
    upgrade_gke: "{{ upgrade_found.resources[0] }}"
    upgrade_pools: "{{ [] if upgrade_gke.autopilot.enabled | default(false) else upgrade_gke.nodePools | default([]) }}"
  block:
    # An include for each pool, because a loop over the module would go on after a failure.
    - name: Upgrade each pool
      ansible.builtin.include_tasks: upgrade_gke_pool.yml
      loop: "{{ upgrade_pools | map(attribute='name') | list }}"
      loop_control:
        loop_var: upgrade_pool_name
        label: "{{ upgrade_pool_name | urlencode }}"
      when: not (ansible_check_mode and upgrade_cluster is changed)

    # The pool module would warn of a version that the control plane has yet to reach.
    - name: Predict the pools that would follow
      ansible.builtin.debug:
        msg: Would upgrade the pool {{ item | urlencode }} to {{ upgrade_version }}.
      changed_when: true
      loop: "{{ upgrade_pools | selectattr('version', 'version', upgrade_version, '<') | map(attribute='name') | list }}"
      loop_control:
        label: "{{ item | urlencode }}"
      when: ansible_check_mode and upgrade_cluster is changed
