---
- name: Create a cluster
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    init_provider: "{{ setup_cloud_bare_metal_cluster }}"
    description: Runs throughout

- name: Unenroll it
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    state: absent
    deletion_policy: unenroll
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_gkeonprem_bare_metal_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for it
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster_info:
    name: "{{ setup_cloud_prefix }}"
  register: gcp_gkeonprem_bare_metal_cluster_found

- name: It is gone
  ansible.builtin.assert:
    that:
      - gcp_gkeonprem_bare_metal_cluster_found.resources == []

- name: Enroll it again
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    enroll: true
    admin_cluster_membership: "{{ setup_cloud_admin_membership }}"
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_gkeonprem_bare_metal_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: It is the cluster that kept running
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - live.state == 'RUNNING'
      - live.description == 'Runs throughout'
