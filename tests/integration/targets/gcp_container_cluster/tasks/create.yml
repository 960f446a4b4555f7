---
- name: Create a cluster
  cloudkube.clusters.gcp_container_cluster:
    description: Made by an integration test
    master_version: "{{ setup_cloud_gke_minors[0] }}"
    initial_node_count: 1
    node_config:
      machine_type: e2-small
      disk_size_gb: 20
    resource_labels:
      team: blue
      temporary: "yes"
    master_authorized_networks_config:
      enabled: true
      cidr_blocks:
        - {display_name: office, cidr_block: 192.0.2.0/24}
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_container_cluster_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    cluster: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - cluster.name == gcp_container_cluster_name
      - cluster.status == 'RUNNING'
      - cluster.currentMasterVersion.startswith(setup_cloud_gke_minors[0] ~ '.')
      - cluster.description == 'Made by an integration test'
      - cluster.locations == [setup_cloud_zone]
      - cluster.nodePools | map(attribute='config.machineType') | list == ['e2-small']
      - cluster.resourceLabels.team == 'blue'
      - cluster.resourceLabels.temporary == 'yes'
