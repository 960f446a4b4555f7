---
- name: Make two projects known
  ansible.builtin.uri:
    url: "{{ setup_cloud_environment.CLOUDKUBE_EMULATOR }}/_emulator/project"
    method: POST
    body_format: json
    status_code: [200, 204]
    body:
      project: "{{ item }}-prod"
      labels:
        team: "{{ item }}"
  loop: [payments, billing]

- name: Share the group with a named project and a selected one
  cloudkube.clusters.gcp_compute_node_group:
    share_settings:
      project_map:
        - project_id: billing-prod
        - project_id_selector:
            match_labels:
              team: payments
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_compute_node_group_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - live.shareSettings.shareType == 'SPECIFIC_PROJECTS'
      - live.shareSettings.projectMap | length == 2

- name: Name both projects
  cloudkube.clusters.gcp_compute_node_group:
    share_settings:
      project_map: [payments-prod, billing-prod]
  register: gcp_compute_node_group_named

- name: The selector had found the right one
  ansible.builtin.assert:
    that:
      - gcp_compute_node_group_named is not changed
