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
          {{ _bare_metal_options | combine(_bare_metal_kubeconfig_checked if _bare_metal_returns_kubeconfig else {}, recursive=true) }}
      register: bare_metal_stack_result

    # In a task of its own, so that hiding the credential hides neither the plan nor an error.
    - name: Get the kubeconfig
      cloudkube.clusters.cluster_stack:
      module_defaults:
        cloudkube.clusters.cluster_stack: "{{ _bare_metal_options | dict2items | rejectattr('key', 'eq', 'expect_plan') | items2dict }}"
      when: _bare_metal_returns_kubeconfig
      check_mode: true
      changed_when: false
      failed_when: false
      no_log: true
      register: _bare_metal_access

    - name: Say why there is no kubeconfig
      ansible.builtin.fail:
        msg: "{{ _bare_metal_access.msg }}"
      when: _bare_metal_access.msg is defined

  always:
    - name: Register the result of each part
      ansible.builtin.set_fact:
        bare_metal_admin_cluster_result: "{{ _bare_metal_parts.admin_cluster | default(_bare_metal_skipped) }}"
        bare_metal_cluster_result: "{{ _bare_metal_parts.cluster | default(bare_metal_stack_result) }}"
        bare_metal_node_pools_result:
          results: "{{ bare_metal_stack_result.listed.node_pools | default([]) | map('extract', _bare_metal_parts) | list }}"
          changed: "{{ _bare_metal_changed | select('match', 'node_pool/') | list | length > 0 }}"
          failed: "{{ _bare_metal_failed | select('match', 'node_pool/') | list | length > 0 }}"
          skipped: "{{ not bare_metal_stack_result.listed.node_pools | default([]) }}"
        bare_metal_kubeconfig_result: "{{ _bare_metal_returned.parts.kubeconfig | default(_bare_metal_parts.kubeconfig) | default(_bare_metal_skipped) }}"
      no_log: true
