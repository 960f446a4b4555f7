---
- name: Give a time that YAML reads as the number 720
  cloudkube.clusters.gcp_container_cluster:
    maintenance_policy:
      window:
        daily_maintenance_window:
          start_time: 12:00
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_container_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    cluster: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - cluster.maintenancePolicy.window.dailyMaintenanceWindow.startTime == '12:00'

- name: Give a version that YAML reads as the number 1.3
  cloudkube.clusters.gcp_container_cluster:
    master_version: 1.30
  register: gcp_container_cluster_refused
  ignore_errors: true

- name: The task failed with the advice to quote it
  ansible.builtin.assert:
    that:
      - gcp_container_cluster_refused is failed
      - gcp_container_cluster_refused is not changed
      - "'master_version' in gcp_container_cluster_refused.msg"
      - "'quote' in gcp_container_cluster_refused.msg"
