---
- name: List a fleet
  environment: "{{ setup_fleet_environment | combine({'ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED': 'true'}) }}"
  module_defaults:
    ansible.builtin.command:
      chdir: "{{ setup_fleet_dir }}"
  block:
    - name: Write more inventory files
      ansible.builtin.copy:
        content: "{{ setup_fleet_sources | combine(item.value) | to_json }}"
        dest: "{{ setup_fleet_dir }}/{{ item.key }}.clusters.yml"
        mode: "0600"
      loop: "{{ inventory_clusters_files | dict2items }}"

    - name: Print each host's variables
      ansible.builtin.command:
        argv: [ansible, all, -i, clusters.yml, -m, debug, -a, "{{ 'msg=' ~ inventory_clusters_row }}"]
      register: inventory_clusters_all
      changed_when: false

    - name: Clusters of one name are distinct hosts with uniform variables
      ansible.builtin.assert:
        that:
          - inventory_clusters_all.stdout | regex_findall('row:([^"]*)') | sort == wanted
      vars:
        wanted:
          - ack,shop,{{ setup_cloud_ack_region }},1.32,ready,china,local
          - bare_metal,shop,europe-west1,1.33,ready,,local
          - gke,shop,us-central1-a,1.30,ready,demo-project,local
          - gke,shop,us-central1-a,1.30,ready,other-project,local

    - name: Narrow the list
      ansible.builtin.command: ansible-inventory -i narrow.clusters.yml --list
      register: inventory_clusters_narrow
      changed_when: false

    - name: One cluster passed, and is in its keyed group
      vars:
        # from_json refuses the marks that ansible-inventory puts on text since 2.19.
        listed: "{{ inventory_clusters_narrow.stdout | replace('__ansible_unsafe', 'text') | from_json }}"
      ansible.builtin.assert:
        that:
          - listed._meta.hostvars | list == ['gke_other-project_us-central1-a_shop']
          - listed.owner_other_project.hosts == listed.gke.hosts

    - name: Break a source in each way
      ansible.builtin.include_tasks: broken.yml
      loop:
        - {fault: {kind: "403", path: /projects/other-project/}, source: other-project, left: 3}
        - {fault: {kind: reset, path: /api/v1/clusters}, source: "{{ setup_cloud_ack_region }}", left: 3}
      loop_control:
        loop_var: inventory_clusters_case
