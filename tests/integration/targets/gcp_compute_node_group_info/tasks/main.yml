---
- name: Read node groups
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    cloudkube.clusters.gcp_compute_node_template:
      name: "{{ setup_cloud_prefix }}"
      region: "{{ setup_cloud_region }}"
    cloudkube.clusters.gcp_compute_node_group:
      zone: "{{ setup_cloud_zone }}"
    cloudkube.clusters.gcp_compute_node_group_info:
      zone: "{{ setup_cloud_zone }}"
  block:
    - name: Create a template
      cloudkube.clusters.gcp_compute_node_template:
        node_type: "{{ setup_cloud_node_type }}"

    # The emulator's pages hold three.
    - name: Create four groups, one of them with a node
      cloudkube.clusters.gcp_compute_node_group:
        name: "{{ setup_cloud_prefix }}-{{ item }}"
        node_template: "{{ setup_cloud_prefix }}"
        size: "{{ 1 if item == 'c' else 0 }}"
      loop: [a, b, c, d]

    - name: List them, in check mode too
      cloudkube.clusters.gcp_compute_node_group_info:
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]
      register: gcp_compute_node_group_info_listed

    - name: Both runs found all four and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | map(attribute='name') | select('search', setup_cloud_prefix) | map('split', '-') | map('last') | sort == ['a', 'b', 'c', 'd']
          - item.resources | selectattr('nodes', 'defined') | list == []
      loop: "{{ gcp_compute_node_group_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Filter them, and ask for nodes
      cloudkube.clusters.gcp_compute_node_group_info:
        filters:
          - name = {{ setup_cloud_prefix }}-c
        include_nodes: true
      register: gcp_compute_node_group_info_filtered

    - name: It is that group alone, with its node
      ansible.builtin.assert:
        that:
          - gcp_compute_node_group_info_filtered.resources | map(attribute='size') | list == [1]
          - gcp_compute_node_group_info_filtered.resources[0].nodes | map(attribute='status') | list == ['READY']

    - name: List one of them without naming its zone
      cloudkube.clusters.gcp_compute_node_group_info:
        name: "{{ setup_cloud_prefix }}-c"
        include_nodes: true
      module_defaults:
        cloudkube.clusters.gcp_compute_node_group_info: {}
      register: gcp_compute_node_group_info_anywhere

    - name: It is found as in its zone
      ansible.builtin.assert:
        that:
          - gcp_compute_node_group_info_anywhere.resources == gcp_compute_node_group_info_filtered.resources

  always:
    - name: Leave no group behind
      cloudkube.clusters.gcp_compute_node_group:
        name: "{{ setup_cloud_prefix }}-{{ item }}"
        state: absent
      loop: [a, b, c, d]

    - name: Leave no template behind
      cloudkube.clusters.gcp_compute_node_template:
        state: absent
