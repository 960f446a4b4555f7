---
- name: Run exported files
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run one
      ansible.builtin.include_tasks: "{{ item }}"
      with_fileglob: "{{ exports }}/*.{{ form }}.yml"
