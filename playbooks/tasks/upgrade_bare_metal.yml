---
- name: Upgrade the bare metal cluster, whose pools follow it
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    name: "{{ upgrade_step.cluster.id }}"
    bare_metal_version: "{{ upgrade_version }}"
    management_policies: "{{ upgrade_policies }}"
  register: upgrade_cluster
  failed_when: upgrade_cluster is failed or upgrade_cluster.drift | length > 0
