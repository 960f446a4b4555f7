---
# Rolls upgrade_version across the clusters of the inventory, ring by ring. See docs/rollouts.md.
- name: Check the inventory
  ansible.builtin.import_playbook: plays/fleet.yml

- name: Look at every cluster before the first upgrade
  hosts: all
  connection: local
  gather_facts: false
  run_once: true  # noqa: run-once[play] one process does the work of all hosts
  any_errors_fatal: true
  module_defaults:
    cloudkube.clusters.playbook_step: &step
      host_variables:
        - cluster_provider
        - cluster_id
        - cluster_name
        - cluster_project
        - cluster_location
        - cluster_auth
        - cluster_spec
        - upgrade_version
        - upgrade_ring
        - upgrade_soak
        - upgrade_require
        - upgrade_before
        - upgrade_after
        - upgrade_endpoint
        - upgrade_nodes_timeout
  tasks:
    - name: Find each cluster's path, and check its gates
      cloudkube.clusters.playbook_step:
        step: survey
        upgrade_batch: "{{ upgrade_batch | default(1) }}"
      register: upgrade_survey

    - name: Print the table
      ansible.builtin.debug:
        msg: "{{ upgrade_survey.lines }}"

    - name: Fail if a cluster cannot be upgraded
      ansible.builtin.fail:
        msg: "{{ upgrade_survey.problem }}"
      when: upgrade_survey.problem is defined

    - name: Load upgrade_before and upgrade_after, and run none of their tasks
      ansible.builtin.include_tasks:
        file: "{{ item }}"
        apply:
          tags: [never]
          when: false
      loop: "{{ upgrade_survey.task_files }}"

    # The next play has no hosts yet when it needs this.
    - name: Keep the order of the rollout
      ansible.builtin.set_fact:
        upgrade_rollout: "{{ upgrade_survey.rollout }}"
      delegate_to: localhost
      delegate_facts: true

- name: Upgrade a batch
  hosts: "{{ hostvars.localhost.upgrade_rollout.hosts | default([]) }}"
  serial: "{{ hostvars.localhost.upgrade_rollout.batches | default([]) }}"
  gather_facts: false
  any_errors_fatal: true
  module_defaults:
    cloudkube.clusters.playbook_step: *step
    group/cloudkube.clusters.gcp: "{{ cluster_auth | default({}) }}"
    group/cloudkube.clusters.alicloud: "{{ cluster_auth | default({}) }}"
  vars:
    # Without Create, what has vanished since the listing comes back as drift, which fails its task.
    upgrade_policies: [Observe, Update]
  tasks:
    # After a task that found a host unreachable, Ansible starts the next batch despite any_errors_fatal.
    - name: Stop if an earlier cluster did not finish
      ansible.builtin.fail:
        msg: The rollout stops here, because {{ ansible_play_hosts_all | difference(ansible_play_hosts) | join(', ') }} did not finish.
      when: ansible_play_hosts | length < ansible_play_hosts_all | length

    # As a keyword of the play, it would also hold for the hosts that upgrade_before and upgrade_after delegate to.
    - name: Work on the controller
      ansible.builtin.set_fact:
        ansible_connection: "{{ hostvars[inventory_hostname].ansible_connection | default('local') }}"

    - name: Let the earlier rings soak, and check them again
      vars:
        upgrade_soaks: "{{ hostvars.localhost.upgrade_rollout.soaks }}"
      cloudkube.clusters.playbook_step:
        step: gates
        soak: "{{ upgrade_soaks[inventory_hostname].seconds }}"
        hosts: "{{ upgrade_soaks[inventory_hostname].hosts }}"
      when: inventory_hostname in upgrade_soaks

    - name: Check the gates before the upgrade
      cloudkube.clusters.playbook_step:
        step: gates
        hosts: ["{{ inventory_hostname }}"]
      register: upgrade_step

    # The inventory's may come from a cache.
    - name: Note the version before the upgrade
      ansible.builtin.set_fact:
        cluster_version: "{{ upgrade_step.version }}"

    - name: Run upgrade_before
      ansible.builtin.include_tasks: "{{ upgrade_step.before }}"
      when: upgrade_step.before | length > 0 and upgrade_step.pending

    - name: Upgrade
      ansible.builtin.include_tasks: tasks/upgrade_{{ cluster_provider }}.yml

    - name: Check the gates after the upgrade
      cloudkube.clusters.playbook_step:
        step: gates
        hosts: ["{{ inventory_hostname }}"]
        upgraded: true
      register: upgrade_done
      when: upgrade_step.pending and not ansible_check_mode

    - name: Note the version after the upgrade
      ansible.builtin.set_fact:
        cluster_version: "{{ upgrade_done.version }}"
      when: upgrade_done is not skipped

    # Also for a cluster that is up to date, or a rerun would pass one whose tests failed.
    - name: Run upgrade_after
      ansible.builtin.include_tasks: "{{ upgrade_step.after }}"
      when: upgrade_step.after | length > 0
