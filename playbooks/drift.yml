---
# Prints how each cluster of the inventory differs from its cluster_spec. See docs/fleet.md.
- name: Check the inventory
  ansible.builtin.import_playbook: plays/fleet.yml

- name: Report drift in {{ ansible_limit | default('the fleet') }}
  hosts: all
  connection: local
  gather_facts: false
  run_once: true  # noqa: run-once[play] one process does the work of all hosts
  tasks:
    - name: Compare each cluster with its spec
      cloudkube.clusters.playbook_step:
        step: drift
        host_variables: [cluster_provider, cluster_id, cluster_name, cluster_project, cluster_location, cluster_auth, cluster_spec, fleet_file]
      register: drift_findings

    - name: Print the table
      ansible.builtin.debug:
        msg: "{{ drift_findings.lines }}"

    - name: Fail if a cluster could not be compared
      ansible.builtin.fail:
        msg: "Could not compare: {{ drift_findings.unreadable | join(', ') }}"
      when: drift_findings.unreadable | length > 0

    - name: Fail if asked to and something differs
      ansible.builtin.fail:
        msg: "Drift in: {{ drift_findings.drifted | join(', ') }}"
      when: drift_fail | default(false) | bool and drift_findings.drifted | length > 0
