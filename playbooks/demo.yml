---
# One GKE cluster, declared once. `make demo` runs this five times against the emulator.
# With real credentials in the GCP_* variables it makes a real cluster, which costs money until demo_state=absent.
- name: Manage a GKE cluster
  hosts: localhost
  connection: local
  gather_facts: false

  vars:
    demo_state: present
    demo_stage: staging
    demo_networks:
      staging:
        - {display_name: office, cidr_block: 192.0.2.0/24}
      production:
        - {display_name: vpn, cidr_block: 198.51.100.0/24}

  module_defaults:
    group/cloudkube.clusters.gcp:
      location: us-central1-a

  tasks:
    - name: Make the cluster {{ demo_state }}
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
          cidr_blocks: "{{ demo_networks[demo_stage] }}"

    - name: Read it back
      cloudkube.clusters.gcp_container_cluster_info:
      register: demo_clusters

    - name: Show what the cloud has
      vars:
        cluster: "{{ demo_clusters.resources | selectattr('name', 'eq', 'demo') | first | default({}) }}"
      ansible.builtin.debug:
        msg: >-
          {{ 'demo is %s at version %s, stage %s' % (cluster.status, cluster.currentMasterVersion, cluster.resourceLabels.stage)
             if cluster else 'there is no cluster named demo' }}
