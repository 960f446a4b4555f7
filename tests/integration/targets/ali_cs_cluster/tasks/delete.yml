---
- name: Try to delete the protected cluster
  cloudkube.clusters.ali_cs_cluster:
    state: absent
  register: ali_cs_cluster_refused
  ignore_errors: true

- name: The task failed and named the option
  ansible.builtin.assert:
    that:
      - ali_cs_cluster_refused is failed
      - ali_cs_cluster_refused is not changed
      - "'deletion_protection' in ali_cs_cluster_refused.msg"

- name: Lift the protection, which takes a false
  cloudkube.clusters.ali_cs_cluster:
    deletion_protection: false
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Delete the cluster
  cloudkube.clusters.ali_cs_cluster:
    state: absent
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for it
  cloudkube.clusters.ali_cs_cluster_info:
  register: ali_cs_cluster_found

- name: It is gone
  ansible.builtin.assert:
    that:
      - ali_cs_cluster_found.resources == []
