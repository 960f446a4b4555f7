---
- name: Break {{ inventory_clusters_case.source }}
  ansible.builtin.uri:
    url: "{{ setup_fleet_control }}/faults"
    method: POST
    body_format: json
    body: "{{ inventory_clusters_case.fault | combine({'times': -1}) }}"

- name: List, failing on errors and then warning of them
  ansible.builtin.command: ansible-inventory -i {{ item }}.clusters.yml --list
  loop: [strict, lenient]
  register: inventory_clusters_broken
  changed_when: false
  failed_when: false

- name: Neither list is silently shorter
  vars:
    strict: "{{ inventory_clusters_broken.results[0] }}"
    lenient: "{{ inventory_clusters_broken.results[1] }}"
  ansible.builtin.assert:
    that:
      - strict.rc != 0
      - inventory_clusters_case.source in strict.stderr
      - lenient.rc == 0
      - inventory_clusters_case.source in lenient.stderr
      - (lenient.stdout | replace('__ansible_unsafe', 'text') | from_json)._meta.hostvars | length == inventory_clusters_case.left

- name: Mend it
  ansible.builtin.uri:
    url: "{{ setup_fleet_control }}/faults"
    method: DELETE
