---
- name: Compare a fleet with its specs
  environment: "{{ setup_fleet_environment }}"
  vars:
    playbook_drift_command: ansible-playbook cloudkube.clusters.drift -i clusters.yml -i specs.yml
  module_defaults:
    ansible.builtin.command:
      chdir: "{{ setup_fleet_dir }}"
  block:
    - name: Copy the specs
      ansible.builtin.copy:
        src: specs.yml
        dest: "{{ setup_fleet_dir }}/"
        mode: "0600"

    - name: Run with specs that hold, and with specs that do not
      ansible.builtin.command: "{{ playbook_drift_command }} {{ item }}"
      loop:
        - -e drift_fail=true
        - -e wanted=new
        - -e wanted=new -e drift_fail=true --limit bare_metal
      register: playbook_drift_runs
      changed_when: false
      failed_when: false

    - name: Read the request log
      ansible.builtin.uri:
        url: "{{ setup_fleet_control }}/requests"
      register: playbook_drift_log

    - name: The table has each difference, and nothing was written
      vars:
        same: "{{ playbook_drift_runs.results[0] }}"
        different: "{{ playbook_drift_runs.results[1] }}"
        gated: "{{ playbook_drift_runs.results[2] }}"
      ansible.builtin.assert:
        that:
          - same.rc == 0
          - "'Clusters that differ: 0 of 3' in same.stdout"
          - "'No cluster_spec: gke_other-project_us-central1-a_shop\"' in same.stdout"
          - same.stdout | regex_findall('Pools of (\S+) that its spec does not list. ([^"]*)') | map('join', ' ') | list
            == ['gke_demo-project_us-central1-a_shop default-pool']
          - different.rc == 0
          - different.stdout is search('Pools of gke_demo\S+ that its spec does not list. default-pool, web"')
          - different.stdout | regex_findall('CLUSTER +RESOURCE +PATH +HAVE +WANT') | length == 1
          - different.stdout is search('gke_demo\S+ +cluster +resource_labels.*demo-project.*new')
          - different.stdout is search('gke_demo\S+ +node_pool/new +state +absent +present')
          - different.stdout is search('bare_metal\S+ +cluster +description +Factory +new')
          - different.stdout is search('bare_metal\S+ +node_pool/web +display_name +Web +new')
          - different.stdout is search('ack\S+ +cluster +deletion_protection +false +true')
          - different.stdout is search('ack\S+ +node_pool/web +scaling_group.desired_size +1 +3')
          - different.stdout is search('ack\S+ +addons +\S*logtail-ds')
          - different.stdout is not search('changed=[1-9]')
          - gated.rc == 2
          - "'Drift in: bare_metal' in gated.stdout"
          - playbook_drift_log.json.writes == 0
          - (setup_fleet_dir ~ '/kubeconfig') is not exists

    - name: Deny reading and listing the bare metal pools
      ansible.builtin.uri:
        url: "{{ setup_fleet_control }}/faults"
        method: POST
        body_format: json
        body: {kind: "403", path: /bareMetalNodePools, times: -1, message: No pools for you}

    - name: Run on a cluster that cannot be read, and on an inventory that cannot
      ansible.builtin.command: "{{ item }}"
      loop:
        - "{{ playbook_drift_command }} -e wanted=new"
        - ansible-playbook cloudkube.clusters.drift -i missing.clusters.yml
      register: playbook_drift_blind
      changed_when: false
      failed_when: false

    - name: Both fail without drift_fail, and the other clusters are still reported
      ansible.builtin.assert:
        that:
          - playbook_drift_blind.results | map(attribute='rc') | list == [2, 2]
          - playbook_drift_blind.results[0].stdout is search('Could not compare bare_metal.*No pools for you')
          - playbook_drift_blind.results[0].stdout is search('ack\S+ +cluster +deletion_protection')
          - "'The inventory holds no cluster' in playbook_drift_blind.results[1].stdout"
