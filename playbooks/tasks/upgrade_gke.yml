---
# The inventory has no pools, and may come from a cache.
- name: Read the GKE cluster
  cloudkube.clusters.gcp_container_cluster_info:
    name: "{{ cluster_name }}"
    project: "{{ cluster_project }}"
    location: "{{ cluster_location }}"
  register: upgrade_found

- name: Require that it still exists
  ansible.builtin.assert:
    that: upgrade_found.resources | length == 1
    fail_msg: "{{ cluster_id }} does not exist."
    quiet: true

# Nodes may trail by two minor versions, so they catch up at every second one.
- name: Go to the version, with stops on a long way
  vars:
    upgrade_gke: "{{ upgrade_found.resources[0] }}"
    upgrade_pools: "{{ [] if upgrade_gke.autopilot.enabled | default(false) else upgrade_gke.nodePools | default([]) }}"
    upgrade_minors: "{{ (upgrade_pools | map(attribute='version') | list + [upgrade_version]) | map('split', '.') | map(attribute=1) | map('int') | list }}"
    upgrade_stops: "{{ range(upgrade_minors | min | int + 2, upgrade_minors | last | int, 2) | map('string') | map('regex_replace', '^', '1.') | list }}"
  block:
    - name: Make sure that the way leads there before setting out
      cloudkube.clusters.gcp_container_cluster:
        name: "{{ cluster_name }}"
        project: "{{ cluster_project }}"
        location: "{{ cluster_location }}"
        master_version: "{{ upgrade_version }}"
        management_policies: "{{ upgrade_policies }}"
      check_mode: true
      changed_when: false
      when: upgrade_stops | length > 0

    - name: Go to each stop
      ansible.builtin.include_tasks: upgrade_gke_stop.yml
      loop: "{{ upgrade_stops + [upgrade_version] }}"
      loop_control:
        loop_var: upgrade_stop
