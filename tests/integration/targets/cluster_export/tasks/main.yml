---
- name: Export a fleet
  environment: "{{ setup_fleet_environment }}"
  vars:
    cluster_export_replay: >-
      ansible-playbook -i localhost, -c local {{ role_path }}/files/replay.yml -e exports={{ setup_fleet_dir }} -e form={{ cluster_export_form.name }}
  block:
    - name: Export a cluster alone
      cloudkube.clusters.cluster_export:
        kind: ali_cs_cluster
        name: shop
        location: "{{ setup_cloud_ack_region }}"
        children: false
      register: cluster_export_alone

    - name: That gave one task and changed nothing
      ansible.builtin.assert:
        that:
          - cluster_export_alone is not changed
          - cluster_export_alone.tasks | length == 1

    - name: Rebuild the fleet from its export, in each form
      ansible.builtin.include_tasks: round_trip.yml
      loop:
        - {name: tasks, least_tasks: 6}
        - {name: stack, least_tasks: 3, module: cluster_stack}
      loop_control:
        loop_var: cluster_export_form
