---
- name: Take an admin cluster through its life
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_region }}"
    cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
      name: "{{ setup_cloud_prefix }}"
  block:
    - name: Create it
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        init_provider: "{{ setup_cloud_bare_metal_admin_cluster }}"
      check_mode: "{{ item == 'check' }}"
      loop: "{{ gcp_gkeonprem_bare_metal_admin_cluster_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: Change its settings
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        description: Runs throughout
        annotations:
          example.com/site: north
        node_config:
          max_pods_per_node: 200
      check_mode: "{{ item == 'check' }}"
      loop: "{{ gcp_gkeonprem_bare_metal_admin_cluster_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: Upgrade it by two minor versions
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        bare_metal_version: "1.33"
      check_mode: "{{ item == 'check' }}"
      loop: "{{ gcp_gkeonprem_bare_metal_admin_cluster_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: Check mode showed both upgrades
      vars:
        runs: "{{ assert_converges_runs.results }}"
      ansible.builtin.assert:
        that:
          - runs[0].steps_planned | length == 2
          - runs[0].steps_planned == runs[1].steps_done
          - runs[3].status.version is match('1[.]33[.]')

    - name: Try to delete it
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        state: absent
      register: gcp_gkeonprem_bare_metal_admin_cluster_kept
      failed_when: "'must be unenroll' not in gcp_gkeonprem_bare_metal_admin_cluster_kept.msg | default('')"

    - name: Read its membership
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
      register: gcp_gkeonprem_bare_metal_admin_cluster_live

    - name: Unenroll it
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        state: absent
        deletion_policy: unenroll
      check_mode: "{{ item == 'check' }}"
      loop: "{{ gcp_gkeonprem_bare_metal_admin_cluster_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: Enroll it again
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        enroll: true
        membership: "{{ gcp_gkeonprem_bare_metal_admin_cluster_live.fleet.membership }}"
      check_mode: "{{ item == 'check' }}"
      loop: "{{ gcp_gkeonprem_bare_metal_admin_cluster_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: It is the cluster that kept running
      ansible.builtin.assert:
        that:
          - assert_converges_runs.results[3].description == 'Runs throughout'

    - name: Unenroll it, whatever state its machines are in
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        state: absent
        deletion_policy: unenroll
        ignore_errors: true
      check_mode: "{{ item == 'check' }}"
      loop: "{{ gcp_gkeonprem_bare_metal_admin_cluster_runs }}"
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

  always:
    - name: Leave no record behind
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        state: absent
        deletion_policy: unenroll
