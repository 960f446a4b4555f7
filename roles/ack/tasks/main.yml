---
- name: Manage the cluster and its parts
  # Options reach the module through module_defaults, because Ansible warns about a variable as a task's arguments.
  # The module is in both clouds' groups, and the other one's defaults are not meant for it.
  module_defaults:
    group/cloudkube.clusters.gcp: {}
  block:
    - name: Bring the stack to its state
      cloudkube.clusters.cluster_stack:
      module_defaults:
        cloudkube.clusters.cluster_stack: >-
          {{ _ack_options | combine(_ack_kubeconfig_checked if _ack_returns_kubeconfig else {}, recursive=true) }}
      register: ack_stack_result

    # In a task of its own, so that hiding the credential hides neither the plan nor an error.
    - name: Get the kubeconfig
      cloudkube.clusters.cluster_stack:
      module_defaults:
        cloudkube.clusters.cluster_stack: "{{ _ack_options | dict2items | rejectattr('key', 'eq', 'expect_plan') | items2dict }}"
      when: _ack_returns_kubeconfig
      check_mode: true
      changed_when: false
      failed_when: false
      no_log: true
      register: _ack_access

    - name: Say why there is no kubeconfig
      ansible.builtin.fail:
        msg: "{{ _ack_access.msg }}"
      when: _ack_access.msg is defined

  always:
    - name: Register the result of each part
      ansible.builtin.set_fact:
        ack_cluster_result: "{{ _ack_parts.cluster | default(ack_stack_result) }}"
        ack_node_pools_result:
          results: "{{ ack_stack_result.listed.node_pools | default([]) | map('extract', _ack_parts) | list }}"
          changed: "{{ _ack_changed | select('match', 'node_pool/') | list | length > 0 }}"
          failed: "{{ _ack_failed | select('match', 'node_pool/') | list | length > 0 }}"
          skipped: "{{ not ack_stack_result.listed.node_pools | default([]) }}"
        ack_addons_result: "{{ _ack_parts.addons | default(_ack_skipped) }}"
        ack_kubeconfig_result: "{{ _ack_returned.parts.kubeconfig | default(_ack_parts.kubeconfig) | default(_ack_skipped) }}"
      no_log: true
