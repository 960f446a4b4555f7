---
- name: Take a set through its life with the role sole_tenant
  environment: "{{ setup_cloud_environment }}"
  vars:
    setup_cloud_role: sole_tenant
    setup_cloud_spec: "{{ role_sole_tenant_spec }}"
    setup_cloud_secrets: "{{ role_sole_tenant_secrets }}"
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
          changes: "{{ role_sole_tenant_up }}"
        - name: Create
          changes: "{{ role_sole_tenant_up }}"
        - name: Rerun
          changes: []
        - name: Update
          spec: {groups: [{name: "{{ setup_cloud_prefix }}-a", size: 2}]}
          changes: ["node_group/{{ setup_cloud_prefix }}-a"]
        - name: Protect from deletion
          spec: {state: absent, management_policies: [Observe, Create, Update]}
          changes: []
        - name: Preview a teardown that misses a group
          flags: [--check]
          spec: {state: absent, groups: [{name: "{{ setup_cloud_prefix }}-a"}]}
          changes: []
          error: in use by the node group
        - name: Preview the teardown
          flags: [--check]
          spec: {state: absent}
          changes: "{{ role_sole_tenant_down }}"
      loop_control:
        loop_var: setup_cloud_run
        label: "{{ setup_cloud_run.name }}"

    - name: Read the cloud
      cloudkube.clusters.gcp_compute_node_group_info:
        zone: "{{ setup_cloud_zone }}"
      register: role_sole_tenant_found

    - name: The update took, and the previews and the protected run deleted nothing
      ansible.builtin.assert:
        that:
          - role_sole_tenant_found.resources | selectattr('name', 'search', setup_cloud_prefix) | map(attribute='size') | sort == [0, 2]

    - name: Take it down
      ansible.builtin.include_role:
        name: setup_cloud
        tasks_from: run_role
      loop:
        - name: Delete
          spec: {state: absent}
          changes: "{{ role_sole_tenant_down }}"
        - name: Delete again
          spec: {state: absent}
          changes: []
      loop_control:
        loop_var: setup_cloud_run
        label: "{{ setup_cloud_run.name }}"

    - name: Read the cloud
      cloudkube.clusters.gcp_compute_node_template_info:
        region: "{{ setup_cloud_region }}"
        name: "{{ setup_cloud_prefix }}"
      register: role_sole_tenant_found

    - name: The template is gone
      ansible.builtin.assert:
        that:
          - role_sole_tenant_found.resources == []

  always:
    - name: Leave nothing behind
      ansible.builtin.include_role:
        name: cloudkube.clusters.sole_tenant
      vars:
        sole_tenant_spec: "{{ role_sole_tenant_spec | combine({'state': 'absent'}) }}"
