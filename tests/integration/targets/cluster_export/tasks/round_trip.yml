---
- name: Export each cluster to a file, twice
  cloudkube.clusters.cluster_export:
    kind: "{{ item.kind }}"
    name: shop
    location: "{{ item.location }}"
    dest: "{{ setup_fleet_dir }}/{{ item.kind }}.{{ cluster_export_form.name }}.yml"
    as_stack: "{{ cluster_export_form.name == 'stack' }}"
  loop: "{{ cluster_export_cases * 2 }}"
  register: cluster_export_written

- name: Only the first export changed its file, which has the pool and no credential
  vars:
    text: "{{ lookup('ansible.builtin.file', setup_fleet_dir ~ '/' ~ item.kind ~ '.' ~ cluster_export_form.name ~ '.yml') }}"
  ansible.builtin.assert:
    that:
      - cluster_export_written.results | map(attribute='changed') | list == [true] * 3 + [false] * 3
      - ('cloudkube.clusters.' ~ cluster_export_form.module | default(item.pool)) in text
      - "'name: web' in text"
      - cluster_export_form.name != 'stack' or text | from_yaml | length == 1
      - setup_cloud_environment.GCP_ACCESS_TOKEN not in text
  loop: "{{ cluster_export_cases }}"

- name: Forget the requests so far
  ansible.builtin.uri:
    url: "{{ setup_fleet_control }}/requests"
    method: DELETE

- name: Run the files
  ansible.builtin.command: "{{ cluster_export_replay }}"
  register: cluster_export_same
  changed_when: false

- name: Read the request log
  ansible.builtin.uri:
    url: "{{ setup_fleet_control }}/requests"
  register: cluster_export_log

- name: The files ran and changed nothing
  ansible.builtin.assert:
    that:
      - cluster_export_same.stdout | regex_findall('(?m)^ok. .localhost.$') | length >= cluster_export_form.least_tasks
      - cluster_export_same.stdout is search('changed=0')
      - cluster_export_log.json.writes == 0

- name: Empty the cloud
  ansible.builtin.uri:
    url: "{{ setup_fleet_control }}/reset"
    method: POST

- name: Run the files on it, twice
  ansible.builtin.command: "{{ cluster_export_replay }}"
  loop: [first, second]
  register: cluster_export_rebuilt
  changed_when: true

- name: Read a rebuilt pool
  cloudkube.clusters.gcp_container_node_pool_info:
    name: web
    cluster: shop
    location: us-central1-a
  register: cluster_export_pool

- name: The first run rebuilt the clusters
  ansible.builtin.assert:
    that:
      - cluster_export_rebuilt.results[0].stdout | regex_findall('(?m)^changed. .localhost.$') | length >= cluster_export_form.least_tasks
      - cluster_export_rebuilt.results[1].stdout is search('changed=0')
      - cluster_export_pool.resources[0].config.machineType == 'e2-standard-4'
