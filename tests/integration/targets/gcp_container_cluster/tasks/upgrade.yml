---
- name: Upgrade by two minor versions
  cloudkube.clusters.gcp_container_cluster:
    master_version: "{{ setup_cloud_gke_minors[2] }}"
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_container_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Check mode listed each step, and the real run took them
  vars:
    runs: "{{ assert_converges_runs.results }}"
  ansible.builtin.assert:
    that:
      - runs[0].steps_planned | length == 2
      - setup_cloud_gke_minors[1] ~ '.' in runs[0].steps_planned[0]
      - setup_cloud_gke_minors[2] ~ '.' in runs[0].steps_planned[1]
      - runs[1].steps_done == runs[0].steps_planned
      - runs[3].currentMasterVersion.startswith(setup_cloud_gke_minors[2] ~ '.')
