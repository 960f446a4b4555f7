---
# urlencode keeps control characters from the terminal, and changes no valid name.
- name: Upgrade the pool {{ upgrade_pool_name | urlencode }}
  cloudkube.clusters.gcp_container_node_pool:
    name: "{{ upgrade_pool_name }}"
    cluster: "{{ upgrade_step.cluster.id }}"
    version: "{{ upgrade_version }}"
    management_policies: "{{ upgrade_policies }}"
  register: upgrade_pool
  failed_when: upgrade_pool is failed or upgrade_pool.drift | length > 0
