---
- name: Create a cluster
  cloudkube.clusters.ali_cs_cluster:
    kubernetes_version: "{{ setup_cloud_ack_minors[0] }}"
    vpc_id: "{{ setup_cloud_ack_vpc }}"
    vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
    service_cidr: 172.21.0.0/20
    container_cidr: 172.20.0.0/16
    addons:
      - name: flannel
    tags:
      team: blue
      temporary: "yes"
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    cluster: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - cluster.name == setup_cloud_prefix
      - cluster.state == 'running'
      - cluster.region_id == setup_cloud_ack_region
      - cluster.vpc_id == setup_cloud_ack_vpc
      - cluster.current_version.startswith(setup_cloud_ack_minors[0] ~ '.')
      - (cluster.tags | items2dict).team == 'blue'
      - (cluster.tags | items2dict).temporary == 'yes'
