---
# Options reach the modules through module_defaults, because Ansible warns about a variable as a task's arguments.
# Loops run over indexes, because Ansible prints each item, and an entry may hold a credential.
- name: Bring the set to its state
  ansible.builtin.include_tasks: "{{ _gke_state }}.yml"
