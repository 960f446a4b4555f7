---
# Each half has a tag and a state of its own, so that one can come or go without the other.
- name: Describe the GKE cluster
  vars:
    networks:
      staging:
        - {display_name: office, cidr_block: 192.0.2.0/24}
      production:
        - {display_name: vpn, cidr_block: 198.51.100.0/24}
  ansible.builtin.set_fact:
    demo_cluster:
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
  tags: [gke]

- name: Describe its sole-tenant nodes
  ansible.builtin.set_fact:
    demo_tenancy:
      template:
        name: demo
        state: "{{ demo_state }}"
        node_type: n2-node-80-640
      group:
        name: demo
        state: "{{ demo_state }}"
        node_template: demo
        size: "{{ 2 if demo_stage == 'production' else 1 }}"
      pool:
        name: dedicated
        state: "{{ demo_state }}"
        initial_node_count: 1
        config:
          machine_type: n2-standard-4
          node_group: demo
  tags: [sole_tenant]

- name: Make the GKE stack {{ demo_state }}
  cloudkube.clusters.cluster_stack:
    provider: gke
    location: us-central1-a
    cluster: "{{ demo_cluster | default({'name': 'demo', 'management_policies': ['Observe']}) }}"
    node_templates: "{{ [demo_tenancy.template] if demo_tenancy is defined else [] }}"
    node_groups: "{{ [demo_tenancy.group] if demo_tenancy is defined else [] }}"
    node_pools: "{{ [demo_tenancy.pool] if demo_tenancy is defined else [] }}"
  register: demo_gke
  when: demo_cluster is defined or demo_tenancy is defined
  tags: [always]

- name: Show what GKE has
  vars:
    cluster: "{{ demo_gke.parts.cluster }}"
  ansible.builtin.debug:
    msg: demo is {{ cluster.status }} at version {{ cluster.currentMasterVersion }}, stage {{ cluster.resourceLabels.stage }}
  when: demo_state == 'present' and not ansible_check_mode
  tags: [gke]
