---
- name: Delete the GKE pool
  cloudkube.clusters.gcp_container_node_pool:
    name: dedicated
    cluster: demo
    location: us-central1-a
    state: absent
  register: demo_pool

# In check mode the earlier deletion did not happen, and what is still in use would fail the task.
- name: Delete the node group
  cloudkube.clusters.gcp_compute_node_group:
    name: demo
    zone: us-central1-a
    state: absent
  when: not (ansible_check_mode and demo_pool is changed)
  register: demo_group

- name: Delete the node template
  cloudkube.clusters.gcp_compute_node_template:
    name: demo
    region: us-central1
    state: absent
  when: not (ansible_check_mode and (demo_pool is changed or demo_group is changed))
