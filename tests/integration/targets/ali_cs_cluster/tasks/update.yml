---
- name: Change one tag, drop the other and protect the cluster
  cloudkube.clusters.ali_cs_cluster:
    deletion_protection: true
    tags:
      team: green
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    cluster: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - cluster.deletion_protection
      - (cluster.tags | items2dict).team == 'green'
      - (cluster.tags | items2dict).temporary is not defined

- name: Upgrade it
  cloudkube.clusters.ali_cs_cluster:
    kubernetes_version: "{{ setup_cloud_ack_minors[1] }}"
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    cluster: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - cluster.current_version.startswith(setup_cloud_ack_minors[1] ~ '.')

- name: Ask for a tag along with a change that only a new cluster could have
  cloudkube.clusters.ali_cs_cluster:
    service_cidr: 172.22.0.0/20
    tags:
      team: red
  register: ali_cs_cluster_refused
  ignore_errors: true

- name: Read the cluster
  cloudkube.clusters.ali_cs_cluster_info:
  register: ali_cs_cluster_found

- name: The task failed before any write, naming both values
  ansible.builtin.assert:
    that:
      - ali_cs_cluster_refused is failed
      - ali_cs_cluster_refused is not changed
      - "'172.21.0.0/20' in ali_cs_cluster_refused.msg"
      - "'172.22.0.0/20' in ali_cs_cluster_refused.msg"
      - (ali_cs_cluster_found.resources[0].tags | items2dict).team == 'green'
