---
- name: Upgrade the control plane to {{ upgrade_stop }}
  cloudkube.clusters.gcp_container_cluster:
    name: "{{ cluster_name }}"
    project: "{{ cluster_project }}"
    location: "{{ cluster_location }}"
    master_version: "{{ upgrade_stop }}"
    management_policies: "{{ upgrade_policies }}"
  register: upgrade_cluster
  failed_when: upgrade_cluster is failed or upgrade_cluster.drift | length > 0

# An include for each pool, because a loop over the module would go on after a failure.
- name: Upgrade the pools to {{ upgrade_stop }}
  ansible.builtin.include_tasks: upgrade_gke_pool.yml
  loop: "{{ upgrade_pools | map(attribute='name') | list }}"
  loop_control:
    loop_var: upgrade_pool_name
  when: not (ansible_check_mode and upgrade_cluster is changed)

# The pool module refuses a version that the control plane has yet to reach.
- name: Predict the pools that would follow to {{ upgrade_stop }}
  ansible.builtin.debug:
    msg: Would upgrade the pool {{ item }} to {{ upgrade_stop }}.
  changed_when: true
  loop: "{{ upgrade_pools | selectattr('version', 'version', upgrade_stop, '<') | map(attribute='name') | list }}"
  when: ansible_check_mode and upgrade_cluster is changed
