---
- name: Upgrade a bundled add-on
  cloudkube.clusters.ali_cs_cluster_addons:
    addons:
      - name: coredns
        version: latest
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_addons_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    result: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - result.addons[0].version == 'v1.11.3.5-5321daf49-aliyun'
