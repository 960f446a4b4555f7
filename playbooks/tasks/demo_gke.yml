---
- name: Make the GKE cluster {{ demo_state }}
  vars:
    networks:
      staging:
        - {display_name: office, cidr_block: 192.0.2.0/24}
      production:
        - {display_name: vpn, cidr_block: 198.51.100.0/24}
  cloudkube.clusters.gcp_container_cluster:
    name: demo
    state: "{{ demo_state }}"
    initial_node_count: 1
    node_config:
      machine_type: e2-small
    resource_labels:
      stage: "{{ demo_stage }}"
    master_authorized_networks_config:
      enabled: true
      cidr_blocks: "{{ networks[demo_stage] }}"
  register: demo_gke

- name: Show what GKE has
  ansible.builtin.debug:
    msg: demo is {{ demo_gke.status }} at version {{ demo_gke.currentMasterVersion }}, stage {{ demo_gke.resourceLabels.stage }}
  when: demo_state == 'present' and not ansible_check_mode
