---
# Gives a target setup_cloud_environment for its tasks, and setup_cloud_prefix for the names of its resources.
- name: Choose names that no other run uses
  ansible.builtin.set_fact:
    setup_cloud_prefix: ansible-test-{{ 999999 | random }}

- name: Use the emulator, unless integration_config.yml names a real account
  when: setup_cloud_environment is not defined
  block:
    - name: Start the emulator
      ansible.builtin.command:
        argv:
          - "{{ setup_cloud_script }}"
          - start
          - "{{ setup_cloud_emulator_dir }}"
          - -operation-time=20ms
          - -addon-ready-time=1s
          - -kube={{ setup_cloud_kube | lower }}
      register: setup_cloud_emulator
      changed_when: true
      notify: Stop the emulator

    - name: Take over its variables
      vars:
        exported: (?m)^export (\w+)='(.*)'$
      ansible.builtin.set_fact:
        setup_cloud_environment: "{{ dict(setup_cloud_emulator.stdout | regex_findall(exported)) }}"
