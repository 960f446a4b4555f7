---
- name: Take a set through its life with the role bare_metal
  environment: "{{ setup_cloud_environment }}"
  vars:
    setup_cloud_role: bare_metal
    setup_cloud_spec: "{{ role_bare_metal_spec }}"
    setup_cloud_secrets: "{{ role_bare_metal_secrets }}"
  block:
    - name: Bring it up
      ansible.builtin.include_role:
        name: setup_cloud
        tasks_from: run_role
      loop:
        - name: Observe nothing
          spec: {management_policies: [Observe]}
          changes: []
        - name: Preview from nothing
          flags: [--check]
          changes: "{{ role_bare_metal_up }}"
        - name: Create
          changes: "{{ role_bare_metal_up }}"
        - name: Rerun
          changes: []
        - name: Give only the cluster
          without: [kubeconfig, node_pools, addons]
          changes: []
        - name: Update
          spec: {cluster: {description: Updated}}
          changes: [cluster]
        - name: Orphan the cluster
          spec: {state: absent, cluster: {deletion_policy: orphan}}
          changes: []
        - name: Forbid the cluster any disruption
          spec: {state: absent, cluster: {allow_disruption: false}}
          changes: []
          error: allow_disruption
        - name: Protect from deletion
          spec: {state: absent, management_policies: [Observe, Create, Update]}
          changes: []
        - name: Validate the teardown
          spec: {state: absent, validate_only: true}
          changes: [node_pool/jobs, node_pool/web, cluster]
          only_validated: true
        - name: Preview a teardown that misses a pool
          flags: [--check]
          spec: {state: absent, node_pools: [{name: web}]}
          changes: []
          error: it has the node pools
        - name: Preview the teardown
          flags: [--check]
          spec: {state: absent}
          changes: "{{ role_bare_metal_down }}"
      loop_control:
        loop_var: setup_cloud_run
        label: "{{ setup_cloud_run.name }}"

    - name: Read the cloud
      cloudkube.clusters.gcp_gkeonprem_bare_metal_node_pool_info:
        location: "{{ setup_cloud_region }}"
        bare_metal_cluster: "{{ setup_cloud_prefix }}"
      register: role_bare_metal_found

    - name: The previews and the protected run deleted nothing
      ansible.builtin.assert:
        that:
          - role_bare_metal_found.resources | map(attribute='name') | map('basename') | sort == ['jobs', 'web']

    - name: The kubeconfig has one context
      ansible.builtin.assert:
        that:
          - (lookup('ansible.builtin.file', role_bare_metal_spec.kubeconfig.path) | from_yaml).contexts | default([], true) | length == 1

    - name: Take it down
      ansible.builtin.include_role:
        name: setup_cloud
        tasks_from: run_role
      loop:
        - name: Delete
          spec: {state: absent}
          changes: "{{ role_bare_metal_down }}"
        - name: Delete again
          spec: {state: absent}
          changes: []
      loop_control:
        loop_var: setup_cloud_run
        label: "{{ setup_cloud_run.name }}"

    - name: Read the cloud
      cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster_info:
        location: "{{ setup_cloud_region }}"
        name: "{{ setup_cloud_prefix }}"
      register: role_bare_metal_found

    - name: The cluster is gone
      ansible.builtin.assert:
        that:
          - role_bare_metal_found.resources == []

    - name: The kubeconfig has no context
      ansible.builtin.assert:
        that:
          - (lookup('ansible.builtin.file', role_bare_metal_spec.kubeconfig.path) | from_yaml).contexts | default([], true) | length == 0

  always:
    - name: Leave nothing behind
      ansible.builtin.include_role:
        name: cloudkube.clusters.bare_metal
      vars:
        bare_metal_spec: "{{ role_bare_metal_spec | combine({'state': 'absent'}) }}"
