---
- name: Manage two clusters in one task
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    cloudkube.clusters.cluster_fleet:
      provider: gke
      location: "{{ setup_cloud_zone }}"
      node_pools: [{name: web, node_count: 1}]
      stacks:
        - {id: first, cluster: {name: "{{ setup_cloud_prefix }}-a"}}
        - {id: second, cluster: {name: "{{ setup_cloud_prefix }}-b"}}
  block:
    - name: Create them
      cloudkube.clusters.cluster_fleet:
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply, check, apply]
      register: cluster_fleet_created

    - name: Check mode predicted each stack's changes, which were made once
      vars:
        runs: "{{ cluster_fleet_created.results }}"
      ansible.builtin.assert:
        that:
          - runs | map(attribute='summary.changed') | list == [2, 2, 0, 0]
          - runs | map(attribute='changed') | list == [true, true, false, false]
          - runs[1].stacks | map(attribute='id') | list == ['first', 'second']
          - runs[0].stacks | map(attribute='changes') | list == runs[1].stacks | map(attribute='changes') | list
          - runs[0].plan_id == runs[1].plan_id

    - name: Try to delete them under the id of another plan
      cloudkube.clusters.cluster_fleet:
        state: absent
        expect_plan: "{{ cluster_fleet_created.results[0].plan_id }}"
      register: cluster_fleet_refused
      failed_when: cluster_fleet_refused is not failed or cluster_fleet_refused is changed

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.cluster_fleet:
        state: absent
      register: cluster_fleet_deleted

- name: Both were still there
  ansible.builtin.assert:
    that: cluster_fleet_deleted.summary.changed == 2
