---
- name: Keep the cluster busy, so that the two tasks are sure to meet
  ansible.builtin.uri:
    url: "{{ setup_cloud_environment.CLOUDKUBE_EMULATOR }}/_emulator/start-operation"
    method: POST
    body_format: json
    body:
      location: "{{ setup_cloud_zone }}"
      cluster: "{{ setup_cloud_prefix }}"
      type: REPAIR_CLUSTER
      seconds: 3
  when: setup_cloud_environment.CLOUDKUBE_EMULATOR is defined

- name: Start two pools
  cloudkube.clusters.gcp_container_node_pool:
    name: "{{ item }}"
    node_count: 1
    config:
      machine_type: e2-small
      disk_size_gb: 20
  register: gcp_container_node_pool_jobs
  async: 1800
  poll: 0
  loop: [left, right]

- name: Wait for both
  ansible.builtin.async_status:
    jid: "{{ item.ansible_job_id }}"
  loop: "{{ gcp_container_node_pool_jobs.results }}"
  loop_control:
    label: "{{ item.item }}"
  register: gcp_container_node_pool_ended
  until: gcp_container_node_pool_ended is finished
  retries: 1800
  delay: 1

- name: List the pools
  cloudkube.clusters.gcp_container_node_pool_info:
    cluster: "{{ setup_cloud_prefix }}"
  register: gcp_container_node_pool_found

- name: Each task made its pool
  ansible.builtin.assert:
    that:
      - gcp_container_node_pool_ended.results | select('changed') | map(attribute='name') | list == ['left', 'right']
      - gcp_container_node_pool_found.resources | selectattr('status', 'eq', 'RUNNING') | map(attribute='name') | sort == ['default-pool', 'left', 'right']
