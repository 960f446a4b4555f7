---
- name: Read node templates
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      region: "{{ setup_cloud_region }}"
  block:
    # The emulator's pages hold three.
    - name: Create four templates
      cloudkube.clusters.gcp_compute_node_template:
        name: "{{ setup_cloud_prefix }}-{{ item }}"
        node_type: "{{ setup_cloud_node_type }}"
        description: kind-{{ item }}
      loop: [a, b, c, d]

    - name: List them, in check mode too
      cloudkube.clusters.gcp_compute_node_template_info:
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]
      register: gcp_compute_node_template_info_listed

    - name: Both runs found all four and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | map(attribute='name') | select('search', setup_cloud_prefix) | map('split', '-') | map('last') | sort == ['a', 'b', 'c', 'd']
      loop: "{{ gcp_compute_node_template_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Filter them
      cloudkube.clusters.gcp_compute_node_template_info:
        filters:
          - name = {{ setup_cloud_prefix }}-c
      register: gcp_compute_node_template_info_filtered

    - name: It is that template alone
      ansible.builtin.assert:
        that:
          - gcp_compute_node_template_info_filtered.resources | map(attribute='description') | list == ['kind-c']

  always:
    - name: Leave no template behind
      cloudkube.clusters.gcp_compute_node_template:
        name: "{{ setup_cloud_prefix }}-{{ item }}"
        state: absent
      loop: [a, b, c, d]
