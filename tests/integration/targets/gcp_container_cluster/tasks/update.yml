---
- name: Change add-ons
  cloudkube.clusters.gcp_container_cluster:
    addons_config:
      http_load_balancing:
        disabled: true
      horizontal_pod_autoscaling:
        disabled: true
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
      - cluster.addonsConfig.httpLoadBalancing.disabled
      - cluster.addonsConfig.horizontalPodAutoscaling.disabled

- name: Turn one add-on back on, which takes a false
  cloudkube.clusters.gcp_container_cluster:
    addons_config:
      http_load_balancing:
        disabled: false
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
      - not cluster.addonsConfig.httpLoadBalancing.disabled | default(false)
      - cluster.addonsConfig.horizontalPodAutoscaling.disabled

- name: Turn logging and monitoring off
  cloudkube.clusters.gcp_container_cluster:
    logging_service: none
    monitoring_service: none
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
      - cluster.loggingService == 'none'
      - cluster.monitoringService == 'none'

- name: Change one label and drop the other
  cloudkube.clusters.gcp_container_cluster:
    resource_labels:
      team: green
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
      - cluster.resourceLabels.team == 'green'
      - cluster.resourceLabels.temporary is not defined

- name: Spread the nodes over a second zone
  cloudkube.clusters.gcp_container_cluster:
    locations:
      - "{{ setup_cloud_other_zone }}"
      - "{{ setup_cloud_zone }}"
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
      - cluster.locations | sort == [setup_cloud_zone, setup_cloud_other_zone] | sort

- name: Replace the authorized network
  cloudkube.clusters.gcp_container_cluster:
    master_authorized_networks_config:
      enabled: true
      cidr_blocks:
        - {display_name: vpn, cidr_block: 198.51.100.0/24}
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
      - cluster.masterAuthorizedNetworksConfig.cidrBlocks | map(attribute='cidrBlock') | list == ['198.51.100.0/24']

- name: Ask for a label along with a change that only a new cluster could have
  cloudkube.clusters.gcp_container_cluster:
    description: Another description
    resource_labels:
      team: red
  register: gcp_container_cluster_refused
  ignore_errors: true

- name: Read the cluster
  cloudkube.clusters.gcp_container_cluster_info:
  register: gcp_container_cluster_found

- name: The task failed before any write, naming the field and both values
  ansible.builtin.assert:
    that:
      - gcp_container_cluster_refused is failed
      - gcp_container_cluster_refused is not changed
      - "'Made by an integration test' in gcp_container_cluster_refused.msg"
      - "'Another description' in gcp_container_cluster_refused.msg"
      - gcp_container_cluster_found.resources[0].resourceLabels.team == 'green'
