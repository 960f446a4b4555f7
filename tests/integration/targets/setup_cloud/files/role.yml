---
- name: Run a role, and print the resources that it changed
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Also report after a failure
      block:
        - name: Run the role
          ansible.builtin.include_role:
            name: cloudkube.clusters.{{ tested_role }}

      always:
        - name: Print the resources
          vars:
            result: "{{ lookup('ansible.builtin.vars', tested_role ~ '_stack_result') }}"
          ansible.builtin.debug:
            msg: "Changed resources: {{ result.changes | default([]) | map(attribute='resource') | unique | join(' ') }}."
