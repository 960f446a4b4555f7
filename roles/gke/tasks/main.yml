---
- name: Manage the cluster and its parts
  # Options reach the module through module_defaults, because Ansible warns about a variable as a task's arguments.
  # The module is in both clouds' groups, and the other one's defaults are not meant for it.
  module_defaults:
    group/cloudkube.clusters.alicloud: {}
  block:
    - name: Bring the stack to its state
      cloudkube.clusters.cluster_stack:
      module_defaults:
        cloudkube.clusters.cluster_stack: >-
          {{ _gke_options | combine(_gke_kubeconfig_checked if _gke_returns_kubeconfig else {}, recursive=true) }}
      register: gke_stack_result

    # In a task of its own, so that hiding the credential hides neither the plan nor an error.
    - name: Get the kubeconfig
      cloudkube.clusters.cluster_stack:
      module_defaults:
        cloudkube.clusters.cluster_stack: "{{ _gke_options | dict2items | rejectattr('key', 'eq', 'expect_plan') | items2dict }}"
      when: _gke_returns_kubeconfig
      check_mode: true
      changed_when: false
      failed_when: false
      no_log: true
      register: _gke_access

    - name: Say why there is no kubeconfig
      ansible.builtin.fail:
        msg: "{{ _gke_access.msg }}"
      when: _gke_access.msg is defined

  always:
    - name: Register the result of each part
      ansible.builtin.set_fact:
        gke_cluster_result: "{{ _gke_parts.cluster | default(gke_stack_result) }}"
        gke_node_pools_result:
          results: "{{ gke_stack_result.listed.node_pools | default([]) | map('extract', _gke_parts) | list }}"
          changed: "{{ _gke_changed | select('match', 'node_pool/') | list | length > 0 }}"
          failed: "{{ _gke_failed | select('match', 'node_pool/') | list | length > 0 }}"
          skipped: "{{ not gke_stack_result.listed.node_pools | default([]) }}"
        gke_kubeconfig_result: "{{ _gke_returned.parts.kubeconfig | default(_gke_parts.kubeconfig) | default(_gke_skipped) }}"
      no_log: true
