---
- name: Take an admin cluster and its user cluster through their lives
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_region }}"
    cloudkube.clusters.cluster_stack:
      provider: bare_metal
      node_pools:
        - {name: web, node_pool_config: {node_configs: [192.0.2.21]}}
  block:
    - name: Create both, and a pool
      cloudkube.clusters.cluster_stack:
        admin_cluster: "{{ setup_cloud_bare_metal_admin_cluster | combine({'name': stack_bare_metal_admin}) }}"
        cluster: "{{ stack_bare_metal_cluster }}"
      check_mode: "{{ item == 'check' }}"
      loop: "{{ stack_bare_metal_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: Take both up three minor versions
      cloudkube.clusters.cluster_stack:
        admin_cluster: {name: "{{ stack_bare_metal_admin }}", bare_metal_version: "1.34"}
        cluster: {name: "{{ setup_cloud_prefix }}", bare_metal_version: "1.34"}
      check_mode: "{{ item == 'check' }}"
      loop: "{{ stack_bare_metal_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: They took turns, as check mode had shown
      vars:
        runs: "{{ assert_converges_runs.results }}"
      ansible.builtin.assert:
        that:
          - runs[0].steps_planned == runs[1].steps_done
          - runs[1].steps_done | map('split', ':') | map('first') | list == ['admin_cluster', 'admin_cluster', 'cluster', 'admin_cluster', 'cluster']
          - runs[3].parts.values() | map(attribute='status.version') | select('match', '1[.]34[.]') | list | length == 3

    - name: Pass the admin cluster through the role
      ansible.builtin.include_role:
        name: cloudkube.clusters.bare_metal
      vars:
        bare_metal_spec:
          admin_cluster: {name: "{{ stack_bare_metal_admin }}", description: By the role}
          cluster: {name: "{{ setup_cloud_prefix }}"}

    - name: The role changed it
      ansible.builtin.assert:
        that:
          - bare_metal_admin_cluster_result is changed
          - bare_metal_admin_cluster_result.description == 'By the role'

    - name: Take them down, whatever state the machines are in
      cloudkube.clusters.cluster_stack:
        state: absent
        ignore_errors: true
        admin_cluster: {name: "{{ stack_bare_metal_admin }}", deletion_policy: unenroll}
        cluster: {name: "{{ setup_cloud_prefix }}"}
      check_mode: "{{ item == 'check' }}"
      loop: "{{ stack_bare_metal_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

  always:
    - name: Leave nothing behind
      cloudkube.clusters.cluster_stack:
        state: absent
        admin_cluster: {name: "{{ stack_bare_metal_admin }}", deletion_policy: unenroll}
        cluster: {name: "{{ setup_cloud_prefix }}"}
