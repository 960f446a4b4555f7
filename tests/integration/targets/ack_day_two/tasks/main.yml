---
- name: Change a cluster and its running nodes
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
  vars:
    image: aliyun_3_x64_20G_alibase_20250629.vhd
    by_pattern:
      vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
      instance_patterns:
        - {min_cpu_cores: 4, max_cpu_cores: 8, instance_family_level: EnterpriseLevel}
  block:
    - name: Make each change
      ansible.builtin.include_tasks: converge.yml
      loop_control:
        loop_var: change
        label: "{{ change.what }}"
      loop:
        - what: an Auto Mode cluster
          cluster: "{{ setup_cloud_ack_cluster | combine({'cluster_spec': 'ack.pro.small', 'auto_mode': {'enable': true}, 'kubernetes_version': '1.31'}) }}"
        - what: pools by pattern, with provisioned disks and from private capacity
          pools:
            - name: spot
              scaling_group: "{{ by_pattern | combine({'spot_strategy': 'SpotAsPriceGo', 'desired_size': 1}) }}"
            - name: elastic
              scaling_group: "{{ by_pattern }}"
              auto_scaling: {enable: true, min_instances: 1, max_instances: 3}
            - name: web
              node_config:
                kubelet_configuration: {max_pods: 64}
              scaling_group:
                instance_types: ["{{ setup_cloud_ack_instance_type }}"]
                vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
                desired_size: 3
                system_disk_category: cloud_auto
                system_disk_provisioned_iops: 1000
                private_pool_options: {match_criteria: Target, id: eap-example}
        - what: logs, encryption and certificate names
          cluster:
            audit_log_config: {enabled: true}
            controlplane_log_components: [apiserver]
            encryption_provider_key: key-example
            extra_sans: [api.example]
        - what: the version of the control plane and every pool
          cluster: {kubernetes_version: "1.32"}
        - what: the control plane alone, one pool's version, its image and its kernel
          cluster: {kubernetes_version: "1.33", master_only: true}
          pools:
            - name: web
              kubernetes_version: latest
              roll_nodes: true
              scaling_group: {image_id: "{{ image }}"}
              node_config:
                node_os_config:
                  sysctl: {vm.max_map_count: 262144}

    - name: Start an upgrade that pauses after its first node
      cloudkube.clusters.ali_cs_node_pool:
        cluster_name: "{{ setup_cloud_prefix }}"
        name: web
        kubernetes_config: {runtime_version: 2.1.5}
        roll_nodes: true
        rolling_policy: {pause_policy: FirstBatch}
      register: ack_day_two_paused
      failed_when: "'is paused' not in ack_day_two_paused.msg | default('')"

    - name: Cancel it
      cloudkube.clusters.cluster_upgrade:
        cluster: "{{ setup_cloud_prefix }}"
        node_pool: web
        state: cancelled
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply, check, apply]
      register: assert_converges_runs

    - name: It converges
      ansible.builtin.import_role:
        name: assert_converges

    - name: Read the nodes
      cloudkube.clusters.ali_cs_node_info:
        cluster_name: "{{ setup_cloud_prefix }}"
        nodepool_name: web
      register: ack_day_two_nodes

    - name: Each has the new image
      ansible.builtin.assert:
        that:
          - ack_day_two_nodes.resources | map(attribute='image_id') | list == [image] * 3

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
