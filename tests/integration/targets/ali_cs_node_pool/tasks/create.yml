---
- name: Create a pool
  cloudkube.clusters.ali_cs_node_pool:
    scaling_group:
      instance_types: ["{{ setup_cloud_ack_instance_type }}"]
      vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
      system_disk_category: cloud_essd
      desired_size: 1
    kubernetes_config:
      labels:
        tier: web
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_node_pool_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    pool: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - pool.nodepool_info.name == 'web'
      - pool.nodepool_info.region_id == setup_cloud_ack_region
      - pool.status.state == 'active'
      - pool.status.total_nodes == 1
      - pool.scaling_group.instance_types == [setup_cloud_ack_instance_type]
      - (pool.kubernetes_config.labels | items2dict).tier == 'web'
