---
- name: Read bare metal admin clusters
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_region }}"
  block:
    # The emulator's pages hold three.
    - name: Create four clusters
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        init_provider: "{{ setup_cloud_bare_metal_admin_cluster }}"
        name: "{{ setup_cloud_prefix }}-{{ item }}"
        description: site-{{ item }}
      loop: [a, b, c, d]

    - name: List those of all regions, in check mode too
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster_info:
        location: "-"
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]
      register: gcp_gkeonprem_bare_metal_admin_cluster_info_listed

    - name: Both runs found all four and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | map(attribute='name') | select('search', setup_cloud_prefix) | map('split', '-') | map('last') | sort == ['a', 'b', 'c', 'd']
      loop: "{{ gcp_gkeonprem_bare_metal_admin_cluster_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Read one by name
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster_info:
        name: "{{ setup_cloud_prefix }}-c"
      register: gcp_gkeonprem_bare_metal_admin_cluster_info_named

    - name: It is that cluster alone
      ansible.builtin.assert:
        that:
          - gcp_gkeonprem_bare_metal_admin_cluster_info_named.resources | map(attribute='description') | list == ['site-c']

  always:
    - name: Leave no record behind
      cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster:
        name: "{{ setup_cloud_prefix }}-{{ item }}"
        state: absent
        deletion_policy: unenroll
      loop: [a, b, c, d]
