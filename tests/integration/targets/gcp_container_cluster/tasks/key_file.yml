---
- name: Get a key
  ansible.builtin.uri:
    url: "{{ setup_cloud_environment.CLOUDKUBE_EMULATOR }}/_emulator/service-account-key"
    method: POST
    body_format: json
    body:
      email: ci@demo-project.iam.gserviceaccount.com
  register: gcp_container_cluster_key

- name: Save it
  ansible.builtin.copy:
    dest: "{{ output_dir }}/key.json"
    content: "{{ gcp_container_cluster_key.json | to_json }}"
    mode: "0600"

- name: Forget the requests so far
  ansible.builtin.uri:
    url: "{{ setup_cloud_environment.CLOUDKUBE_EMULATOR }}/_emulator/requests"
    method: DELETE

- name: Change a label with the key
  cloudkube.clusters.gcp_container_cluster:
    service_account_file: "{{ output_dir }}/key.json"
    resource_labels:
      team: yellow

- name: Act as an account that the key may not impersonate
  cloudkube.clusters.gcp_container_cluster:
    service_account_file: "{{ output_dir }}/key.json"
    impersonate_service_account: admin@demo-project.iam.gserviceaccount.com
    resource_labels:
      team: red
  register: gcp_container_cluster_refused
  ignore_errors: true

- name: Read the requests
  ansible.builtin.uri:
    url: "{{ setup_cloud_environment.CLOUDKUBE_EMULATOR }}/_emulator/requests"
  register: gcp_container_cluster_log

- name: The key outranked the environment's token, and the refused task did not fall back on either
  ansible.builtin.assert:
    that:
      - gcp_container_cluster_log.json.requests | selectattr('write') | map(attribute='principal') | list == [gcp_container_cluster_key.json.client_email]
      - gcp_container_cluster_refused is failed
      - "'admin@demo-project.iam.gserviceaccount.com' in gcp_container_cluster_refused.msg"
