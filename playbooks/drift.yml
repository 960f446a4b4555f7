---
# Prints how each cluster of the inventory differs from its cluster_spec. See docs/fleet.md.
- name: Find the clusters
  ansible.builtin.import_playbook: plays/fleet.yml

- name: Report drift
  hosts: cloudkube_clusters
  connection: local
  gather_facts: false
  # Observe alone would still write a spec's kubectl_path and connection Secret.
  check_mode: true
  module_defaults:
    group/cloudkube.clusters.gcp: "{{ cluster_auth | default({}) }}"
    group/cloudkube.clusters.alicloud: "{{ cluster_auth | default({}) }}"
  tasks:
    - name: Compare each cluster with its spec
      when: cluster_spec is defined
      block:
        - name: Check the form of the spec
          ansible.builtin.assert:
            that:
              - cluster_provider in ['gke', 'bare_metal', 'ack']
              - cluster_spec is mapping
              - cluster_spec | difference(['cluster', 'node_pools', 'addons']) | length == 0
              - cluster_provider == 'ack' or not cluster_spec.addons | default([])
            fail_msg: cluster_spec takes cluster, node_pools and, for ack, addons. cluster_provider is gke, bare_metal or ack.
            quiet: true

        - name: Compare
          ansible.builtin.include_tasks: tasks/drift_{{ cluster_provider }}.yml

      rescue:
        - name: Keep the reason for the report
          ansible.builtin.set_fact:
            drift_errors: "{{ ansible_failed_result.results | default([ansible_failed_result]) | select('failed') | map(attribute='msg') | list }}"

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
