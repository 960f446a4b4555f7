---
- name: Have the server check a creation
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    init_provider: "{{ setup_cloud_bare_metal_cluster }}"
    validate_only: true
  register: gcp_gkeonprem_bare_metal_cluster_validated

- name: Make the next checks fail
  ansible.builtin.uri:
    url: "{{ setup_cloud_environment.CLOUDKUBE_EMULATOR }}/_emulator/faults"
    method: POST
    body_format: json
    status_code: [200, 204]
    body:
      kind: preflight

- name: Create a cluster that fails them
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
    init_provider: "{{ setup_cloud_bare_metal_cluster }}"
  ignore_errors: true
  register: gcp_gkeonprem_bare_metal_cluster_failed

- name: Look for the cluster
  cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster_info:
    name: "{{ setup_cloud_prefix }}"
  register: gcp_gkeonprem_bare_metal_cluster_found

- name: One passed, one failed, and neither made a cluster
  ansible.builtin.assert:
    that:
      - gcp_gkeonprem_bare_metal_cluster_validated is not changed
      - "'state' in gcp_gkeonprem_bare_metal_cluster_validated.changes | map(attribute='path')"
      - gcp_gkeonprem_bare_metal_cluster_failed is failed
      - gcp_gkeonprem_bare_metal_cluster_failed.msg is search('(?i)preflight')
      - gcp_gkeonprem_bare_metal_cluster_found.resources == []
