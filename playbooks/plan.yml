---
# Shows what would change in a fleet, and writes that to plan_file and plan_summary. It changes no cluster. See docs/plans.md.
- name: Plan the fleet
  # A fleet_file needs no inventory. But --limit leaves localhost out, and Ansible would pass a play without hosts.
  hosts: >-
    {{ 'localhost:all' if ansible_limit is not defined or groups.all
    else undef(hint='--limit picks hosts of an inventory, and there are none. It cannot narrow a fleet_file.') }}
  connection: local
  gather_facts: false
  run_once: true  # noqa: run-once[play] one process does the work of all hosts
  tasks:
    - name: Plan every stack
      cloudkube.clusters.playbook_step:
        step: plan
        host_variables: [cluster_provider, cluster_id, cluster_name, cluster_project, cluster_location, cluster_auth, cluster_spec]
        fleet_file: "{{ fleet_file | default(omit) }}"
        plan_file: "{{ plan_file | default(omit) }}"
        plan_summary: "{{ plan_summary | default(omit) }}"
      diff: true
      register: fleet_outcome

    - name: Report
      ansible.builtin.import_tasks: tasks/fleet_report.yml
