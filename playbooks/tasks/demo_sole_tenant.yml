---
# The pool needs the cluster of demo_gke.yml.
- name: Make a node template
  cloudkube.clusters.gcp_compute_node_template:
    name: demo
    region: us-central1
    node_type: n2-node-80-640

- name: Make a node group from it
  cloudkube.clusters.gcp_compute_node_group:
    name: demo
    zone: us-central1-a
    node_template: demo
    size: "{{ 2 if demo_stage == 'production' else 1 }}"

- name: Put a GKE pool on that group
  cloudkube.clusters.gcp_container_node_pool:
    name: dedicated
    cluster: demo
    location: us-central1-a
    initial_node_count: 1
    config:
      machine_type: n2-standard-4
      node_group: demo
