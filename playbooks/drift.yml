---
# Prints how each cluster of the inventory differs from its cluster_spec. See docs/fleet.md.
- name: Check the inventory
  ansible.builtin.import_playbook: plays/fleet.yml

# The filter and the test in this name make Ansible load its filters and tests once, and not again in each host's fork.
- name: Report drift in {{ ansible_limit | string if ansible_limit is defined else 'the fleet' }}
  hosts: all
  connection: local
  gather_facts: false
  module_defaults:
    group/cloudkube.clusters.gcp: "{{ cluster_auth | default({}) }}"
  tasks:
    # One task a host, because Ansible spends more on a task, even a skipped one, than the module does.
    - name: Compare the fleet
      when: cluster_provider is defined and cluster_spec is defined
      block:
        - name: Compare each cluster with its spec
          cloudkube.clusters.cluster_drift:
            provider: "{{ cluster_provider }}"
            cluster: "{{ cluster_id if cluster_id is defined else cluster_name }}"
            project: "{{ cluster_project | default(omit, true) }}"
            location: "{{ cluster_location | default(omit) }}"
            spec: "{{ cluster_spec }}"
          register: drift_comparison

      rescue:
        - name: Keep the reason for the report
          ansible.builtin.set_fact:
            drift_error: "{{ ansible_failed_result.msg }}"

    - name: Report on the fleet
      run_once: true  # noqa: run-once[task] one table needs the hosts in step
      block:
        - name: Collect the findings
          vars:
            drift_report: "{{ lookup('ansible.builtin.template', 'templates/drift.json.j2') }}"
          ansible.builtin.set_fact:
            # Ansible before 2.19 parses the JSON by itself.
            drift_findings: "{{ drift_report | from_json if drift_report is string else drift_report }}"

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
