---
- name: Upgrade the ACK control plane, and then its nodes
  cloudkube.clusters.ali_cs_cluster:
    cluster_id: "{{ upgrade_step.cluster.id }}"
    alicloud_region: "{{ upgrade_step.cluster.location }}"
    kubernetes_version: "{{ upgrade_version }}"
    management_policies: "{{ upgrade_policies }}"
  register: upgrade_cluster
  failed_when: upgrade_cluster is failed or upgrade_cluster.drift | length > 0
