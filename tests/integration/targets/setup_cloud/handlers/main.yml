---
- name: Stop the emulator
  ansible.builtin.command:
    argv: ["{{ setup_cloud_script }}", stop, "{{ setup_cloud_emulator_dir }}"]
  changed_when: true
