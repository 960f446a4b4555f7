---
# Rolls upgrade_version across the clusters of the inventory. See docs/fleet.md.
- name: Check the inventory
  ansible.builtin.import_playbook: plays/fleet.yml

- name: Find the clusters
  hosts: all
  gather_facts: false
  tasks:
    - name: Pick the hosts that are clusters
      ansible.builtin.group_by:
        key: cloudkube_clusters
      when: cluster_provider is defined
      changed_when: false

- name: Check every cluster's variables before the first upgrade
  hosts: cloudkube_clusters
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Require a version as text
      ansible.builtin.assert:
        that:
          - upgrade_version is defined
          - upgrade_version is string
          - upgrade_version is match('[0-9]+[.][0-9]+([.][0-9][-.0-9a-z]*)?$')
        fail_msg: Set upgrade_version to a version such as '1.33'. Quote it, because YAML reads 1.30 as the number 1.3.
        quiet: true

    - name: Require a known provider, and a batch size
      ansible.builtin.assert:
        that:
          - cluster_provider in ['gke', 'bare_metal', 'ack']
          # Ansible takes a batch of 0 or less to mean all hosts at once.
          - upgrade_batch | default(1) | string is match('[1-9][0-9]*%?$')
        fail_msg: cluster_provider is gke, bare_metal or ack, and upgrade_batch a number from 1 or a percentage.
        quiet: true

- name: Upgrade a batch
  # group_by adds hosts in the order in which their forks end. all keeps the inventory's.
  hosts: all:&cloudkube_clusters
  connection: local
  gather_facts: false
  serial: "{{ upgrade_batch | default(1) }}"
  any_errors_fatal: true
  module_defaults:
    group/cloudkube.clusters.gcp: "{{ cluster_auth | default({}) }}"
    group/cloudkube.clusters.alicloud: "{{ cluster_auth | default({}) }}"
  vars:
    # Without Create, what has vanished since the listing comes back as drift, which fails its task.
    upgrade_policies: [Observe, Update]
  tasks:
    - name: Upgrade
      ansible.builtin.include_tasks: tasks/upgrade_{{ cluster_provider }}.yml
