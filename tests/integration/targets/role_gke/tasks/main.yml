---
- name: Take a set through its life with the role gke
  environment: "{{ setup_cloud_environment }}"
  vars:
    setup_cloud_role: gke
    setup_cloud_spec: "{{ role_gke_spec }}"
    setup_cloud_secrets: "{{ role_gke_secrets }}"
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
          changes: "{{ role_gke_up }}"
        - name: Preview from nothing, with a kubeconfig to return
          flags: [--check]
          spec: {kubeconfig: {path: null}}
          changes: [cluster, node_pool/web, node_pool/jobs]
        - name: Create
          changes: "{{ role_gke_up }}"
        - name: Rerun
          changes: []
        - name: Give only the cluster
          without: [kubeconfig, node_pools, addons]
          changes: []
        - name: Update
          spec: {cluster: {resource_labels: {stage: test}}}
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
          changes: "{{ role_gke_down }}"
      loop_control:
        loop_var: setup_cloud_run
        label: "{{ setup_cloud_run.name }}"

    - name: Read the cloud
      cloudkube.clusters.gcp_container_cluster_info:
        location: "{{ setup_cloud_zone }}"
        name: "{{ setup_cloud_prefix }}"
      register: role_gke_found

    - name: The update took, and the previews and the protected run deleted nothing
      ansible.builtin.assert:
        that:
          - role_gke_found.resources[0].resourceLabels.stage == 'test'
          - role_gke_found.resources[0].nodePools | map(attribute='name') | sort == ['default-pool', 'jobs', 'web']

    - name: The kubeconfig has one context
      ansible.builtin.assert:
        that:
          - (lookup('ansible.builtin.file', role_gke_spec.kubeconfig.path) | from_yaml).contexts | default([], true) | length == 1

    - name: Take it down
      ansible.builtin.include_role:
        name: setup_cloud
        tasks_from: run_role
      loop:
        - name: Delete
          spec: {state: absent}
          changes: "{{ role_gke_down }}"
        - name: Delete again
          spec: {state: absent}
          changes: []
      loop_control:
        loop_var: setup_cloud_run
        label: "{{ setup_cloud_run.name }}"

    - name: Read the cloud
      cloudkube.clusters.gcp_container_cluster_info:
        location: "{{ setup_cloud_zone }}"
        name: "{{ setup_cloud_prefix }}"
      register: role_gke_found

    - name: The cluster is gone
      ansible.builtin.assert:
        that:
          - role_gke_found.resources == []

    - name: The kubeconfig has no context
      ansible.builtin.assert:
        that:
          - (lookup('ansible.builtin.file', role_gke_spec.kubeconfig.path) | from_yaml).contexts | default([], true) | length == 0

  always:
    - name: Leave nothing behind
      ansible.builtin.include_role:
        name: cloudkube.clusters.gke
      vars:
        gke_spec: "{{ role_gke_spec | combine({'state': 'absent'}) }}"
