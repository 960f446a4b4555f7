---
- name: Install an add-on as someone else would
  cloudkube.clusters.ali_cs_cluster_addons:
    addons:
      - name: logtail-ds
        config:
          LogtailDSLimitCPU: "1"

- name: Ask for another config of it, and for a new add-on
  cloudkube.clusters.ali_cs_cluster_addons:
    installed_ignore: true
    addons:
      - name: logtail-ds
        config:
          LogtailDSLimitCPU: "2"
      - name: ack-node-problem-detector
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_addons_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The new one is installed, and the other kept its config
  vars:
    result: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - result.addons | map(attribute='name') | list == ['logtail-ds', 'ack-node-problem-detector']
      - (result.addons[0].config | from_json).LogtailDSLimitCPU == '1'

- name: Uninstall both
  cloudkube.clusters.ali_cs_cluster_addons:
    state: absent
    installed_ignore: true
    addons:
      - name: logtail-ds
      - name: ack-node-problem-detector
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_addons_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Look for them
  cloudkube.clusters.ali_cs_cluster_addons_info:
    names: [logtail-ds, ack-node-problem-detector]
    installed: true
  register: ali_cs_cluster_addons_found

- name: Only ours is gone
  ansible.builtin.assert:
    that:
      - ali_cs_cluster_addons_found.resources | map(attribute='name') | list == ['logtail-ds']
