---
# The start of drift.yml and upgrade.yml, which then work on the group cloudkube_clusters.
- name: Find the clusters
  hosts: all
  gather_facts: false
  tasks:
    - name: Pick the hosts that are clusters
      ansible.builtin.group_by:
        key: cloudkube_clusters
      when: cluster_provider is defined
      changed_when: false

# Ansible only warns about an inventory that failed, so a pipeline would pass without looking at anything.
- name: Refuse an empty fleet
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Require a cluster
      ansible.builtin.assert:
        that: groups.cloudkube_clusters is defined
        fail_msg: The inventory holds no cluster. If it could not be read, a warning above says why.
        quiet: true
