---
- name: Take a set through its life with the role ack
  environment: "{{ setup_cloud_environment }}"
  vars:
    setup_cloud_role: ack
    setup_cloud_spec: "{{ role_ack_spec }}"
    setup_cloud_secrets: "{{ role_ack_secrets }}"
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
          changes: "{{ role_ack_up }}"
        - name: Create
          changes: "{{ role_ack_up }}"
        - name: Rerun
          changes: []
        - name: Give only the cluster
          without: [kubeconfig, node_pools, addons]
          changes: []
        - name: Update
          spec: {cluster: {tags: {stage: test}}}
          changes: [cluster]
        - name: Orphan the cluster
          spec: {state: absent, cluster: {deletion_policy: orphan}}
          changes: []
        - name: Forbid the cluster any disruption
          spec: {state: absent, cluster: {allow_disruption: false}}
          changes: []
          error: allow_disruption
        - name: Protect one pool
          spec: {state: absent, node_pools: [{name: web, management_policies: [Observe]}]}
          changes: []
          error: forbids its deletion
        - name: Protect from deletion
          spec: {state: absent, management_policies: [Observe, Create, Update]}
          changes: []
        - name: Return the kubeconfig
          spec: {kubeconfig: {path: null}}
          changes: []
        - name: Preview the teardown
          flags: [--check]
          spec: {state: absent}
          changes: "{{ role_ack_down }}"
      loop_control:
        loop_var: setup_cloud_run
        label: "{{ setup_cloud_run.name }}"

    - name: Read the cloud
      cloudkube.clusters.ali_cs_cluster_addons_info:
        alicloud_region: "{{ setup_cloud_ack_region }}"
        cluster_name: "{{ setup_cloud_prefix }}"
        installed: true
      register: role_ack_found

    - name: The previews and the protected run deleted nothing
      ansible.builtin.assert:
        that:
          - "'nginx-ingress-controller' in role_ack_found.resources | map(attribute='name')"

    - name: The kubeconfig has one context
      ansible.builtin.assert:
        that:
          - (lookup('ansible.builtin.file', role_ack_spec.kubeconfig.path) | from_yaml).contexts | default([], true) | length == 1

    - name: Take it down
      ansible.builtin.include_role:
        name: setup_cloud
        tasks_from: run_role
      loop:
        - name: Delete
          spec: {state: absent}
          changes: "{{ role_ack_down }}"
        - name: Delete again
          spec: {state: absent}
          changes: []
      loop_control:
        loop_var: setup_cloud_run
        label: "{{ setup_cloud_run.name }}"

    - name: Read the cloud
      cloudkube.clusters.ali_cs_cluster_info:
        alicloud_region: "{{ setup_cloud_ack_region }}"
        name: "{{ setup_cloud_prefix }}"
      register: role_ack_found

    - name: The cluster is gone
      ansible.builtin.assert:
        that:
          - role_ack_found.resources == []

    - name: The kubeconfig has no context
      ansible.builtin.assert:
        that:
          - (lookup('ansible.builtin.file', role_ack_spec.kubeconfig.path) | from_yaml).contexts | default([], true) | length == 0

  always:
    - name: Leave nothing behind
      ansible.builtin.include_role:
        name: cloudkube.clusters.ack
      vars:
        ack_spec: "{{ role_ack_spec | combine({'state': 'absent'}) }}"
