---
# Ansible only warns about an inventory that failed, so a pipeline would pass without looking at anything.
- name: Refuse an empty fleet
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Require a cluster
      ansible.builtin.assert:
        that: groups.all | map('extract', hostvars) | selectattr('cluster_provider', 'defined') | map(attribute='cluster_provider') | first is defined
        fail_msg: The inventory holds no cluster. If it could not be read, a warning above says why.
        quiet: true
