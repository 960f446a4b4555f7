---
# Carries out plan_file, unless the plan of any stack has changed since. See docs/plans.md.
- name: Apply the reviewed plan
  # A fleet_file needs no inventory. But --limit leaves localhost out, and Ansible would pass a play without hosts.
  hosts: >-
    {{ 'localhost:all' if ansible_limit is not defined or groups.all
    else undef(hint='--limit picks hosts of an inventory, and there are none. It cannot narrow a fleet_file.') }}
  connection: local
  gather_facts: false
  run_once: true  # noqa: run-once[play] one process does the work of all hosts
  tasks:
    - name: Plan every stack again, and apply
      cloudkube.clusters.playbook_step:
        step: apply
        host_variables: [cluster_provider, cluster_id, cluster_name, cluster_project, cluster_location, cluster_auth, cluster_spec]
        fleet_file: "{{ fleet_file | default(omit) }}"
        plan_file: "{{ plan_file | default(omit) }}"
        fleet_parallelism: "{{ fleet_parallelism | default(omit) }}"
        fleet_max_failures: "{{ fleet_max_failures | default(omit) }}"
      diff: true
      register: fleet_outcome

    - name: Report
      ansible.builtin.import_tasks: tasks/fleet_report.yml
