---
- name: Create an Autopilot cluster, without pool options
  cloudkube.clusters.gcp_container_cluster:
    location: "{{ setup_cloud_region }}"
    autopilot:
      enabled: true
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
      - cluster.autopilot.enabled
      - cluster.location == setup_cloud_region
      - cluster.status == 'RUNNING'
