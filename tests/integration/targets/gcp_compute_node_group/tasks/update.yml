---
- name: Grow it, and select the other template
  cloudkube.clusters.gcp_compute_node_group:
    size: 2
    node_template_selector:
      match_labels:
        workload: "{{ setup_cloud_prefix }}-new"
      policy:
        resolve: Always
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_compute_node_group_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - live.size == 2
      - live.nodeTemplate == gcp_compute_node_group_templates.results[1].selfLink

- name: Shrink it
  cloudkube.clusters.gcp_compute_node_group:
    size: 1
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_compute_node_group_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - live.size == 1

# YAML reads the bare ON as true.
- name: Turn the autoscaler on
  cloudkube.clusters.gcp_compute_node_group:
    autoscaling_policy:
      mode: ON  # yamllint disable-line rule:truthy
      min_nodes: 1
      max_nodes: 3
  check_mode: "{{ item == 'check' }}"
  loop: "{{ gcp_compute_node_group_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    live: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - "live.autoscalingPolicy == {'mode': 'ON', 'minNodes': 1, 'maxNodes': 3}"
