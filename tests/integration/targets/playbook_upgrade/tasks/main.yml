---
- name: Upgrade a fleet
  environment: "{{ setup_fleet_environment }}"
  vars:
    playbook_upgrade_command: ansible-playbook cloudkube.clusters.upgrade -i clusters.yml
  module_defaults:
    ansible.builtin.command:
      chdir: "{{ setup_fleet_dir }}"
  block:
    - name: Run in ways that must write nothing
      ansible.builtin.command: "{{ item }}"
      loop:
        - "{{ playbook_upgrade_command }} -e upgrade_version=1.34 -e upgrade_batch=4 --check"
        - "{{ playbook_upgrade_command }} -e '{upgrade_version: 1.34}'"
        - "{{ playbook_upgrade_command }} -e upgrade_version=1.99 --limit gke"
        - ansible-playbook cloudkube.clusters.upgrade -i {{ role_path }}/files/vanished.yml -e upgrade_version=1.34
      register: playbook_upgrade_dry
      changed_when: false
      failed_when: false

    - name: Read the request log
      ansible.builtin.uri:
        url: "{{ setup_fleet_control }}/requests"
      register: playbook_upgrade_log

    - name: Check mode predicts, and a number, an unknown version and a missing cluster are refused
      vars:
        said: "{{ playbook_upgrade_dry.results | map(attribute='stdout') | list }}"
      ansible.builtin.assert:
        that:
          - playbook_upgrade_dry.results | map(attribute='rc') | list == [0, 2, 2, 2]
          - said[0] | regex_findall('changed=[1-9]') | length == 4
          - "'Would upgrade the pool web to 1.34' in said[0]"
          - "'Quote it' in said[1]"
          - "'1.99' in said[2]"
          - said[3] | regex_findall('"(\\w+) +0 +unknown .*does not exist') == ['vanished', 'second']
          - playbook_upgrade_log.json.writes == 0

    - name: Make the first pool's upgrade fail
      ansible.builtin.uri:
        url: "{{ setup_fleet_control }}/faults"
        method: POST
        body_format: json
        body: {kind: operation-error, path: /nodePools/}

    - name: Run into that failure
      ansible.builtin.command: "{{ playbook_upgrade_command }} -e upgrade_version=1.31 --limit gke"
      register: playbook_upgrade_stopped
      changed_when: true
      failed_when: playbook_upgrade_stopped.rc != 2

    - name: Read the request log again
      ansible.builtin.uri:
        url: "{{ setup_fleet_control }}/requests"
      register: playbook_upgrade_log

    - name: The control plane came first, and neither the next pool nor the next cluster was touched
      vars:
        written: "{{ playbook_upgrade_log.json.requests | selectattr('write') | map(attribute='path') | list }}"
      ansible.builtin.assert:
        that:
          - written | length == 2
          - written[0] is search('/demo-project/.*/clusters/shop(:|$)')
          - written[1] is search('/demo-project/.*/nodePools/')

    - name: Add an Autopilot cluster
      cloudkube.clusters.gcp_container_cluster:
        name: auto
        location: us-central1
        master_version: "1.33"
        autopilot: {enabled: true}

    - name: Go the whole way, twice
      ansible.builtin.command: "{{ playbook_upgrade_command }} -e upgrade_version=1.34 -e upgrade_batch=3"
      loop: [first, second]
      register: playbook_upgrade_runs
      changed_when: true

    - name: Read the GKE clusters
      cloudkube.clusters.gcp_container_cluster_info:
        project: "{{ item }}"
        location: "-"
      loop: "{{ setup_fleet_sources.projects }}"
      register: playbook_upgrade_gke

    - name: Read the bare metal cluster
      cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster_info:
        location: "-"
      register: playbook_upgrade_metal

    - name: Read the ACK cluster
      cloudkube.clusters.ali_cs_cluster_info:
        alicloud_region: "{{ setup_cloud_ack_region }}"
      register: playbook_upgrade_ack

    - name: Everything has the version after two batches, and the second run changed nothing
      vars:
        gke: "{{ playbook_upgrade_gke.results | map(attribute='resources') | flatten }}"
        pools: "{{ gke | selectattr('name', 'eq', 'shop') | map(attribute='nodePools') | flatten }}"
      ansible.builtin.assert:
        that:
          - gke | selectattr('currentMasterVersion', 'match', '1.34') | list | length == 3
          - pools | selectattr('version', 'match', '1.34') | list | length == 4
          - playbook_upgrade_metal.resources[0].status.version is match('1.34')
          - playbook_upgrade_ack.resources[0].current_version is match('1.34')
          - playbook_upgrade_runs.results[0].stdout | regex_findall('PLAY .Upgrade a batch') | length == 2
          - playbook_upgrade_runs.results[1].stdout | regex_findall('changed=0') | length == 6
