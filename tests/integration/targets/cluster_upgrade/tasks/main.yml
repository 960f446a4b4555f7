---
- name: Undo a blue-green upgrade
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_zone }}"
  block:
    - name: Create a cluster whose pool trails
      cloudkube.clusters.cluster_stack:
        provider: gke
        cluster:
          name: "{{ setup_cloud_prefix }}"
          master_version: "{{ setup_cloud_gke_minors[1] }}"
        node_pools:
          - name: web
            node_count: 1
            version: "{{ setup_cloud_gke_minors[0] }}"
            upgrade_settings:
              strategy: BLUE_GREEN
              blue_green_settings:
                node_pool_soak_duration: 1h
                standard_rollout_policy: {batch_node_count: 1}

    - name: Start the upgrade
      cloudkube.clusters.gcp_container_node_pool:
        name: web
        cluster: "{{ setup_cloud_prefix }}"
        version: "{{ setup_cloud_gke_minors[1] }}"
        wait: false

    - name: Roll it back
      cloudkube.clusters.cluster_upgrade:
        provider: gke
        cluster: "{{ setup_cloud_prefix }}"
        node_pool: web
        state: rolled_back
      loop: [check, apply, check, apply]
      check_mode: "{{ item == 'check' }}"
      register: cluster_upgrade_runs

    - name: Read the pool
      cloudkube.clusters.cluster_upgrade_info:
        provider: gke
        cluster: "{{ setup_cloud_prefix }}"
      register: cluster_upgrade_after

    # The phase moves on between the runs, so their changes are not compared.
    - name: It changed once, and the pool is on its old version
      ansible.builtin.assert:
        that:
          - cluster_upgrade_runs.results | map(attribute='changed') | list == [true, true, false, false]
          - cluster_upgrade_after.in_progress == []
          - cluster_upgrade_after.node_pools[0].version.startswith(setup_cloud_gke_minors[0])

  always:
    - name: Leave nothing behind
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
