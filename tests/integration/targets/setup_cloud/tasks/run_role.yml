---
# Runs setup_cloud_role in an ansible-playbook of its own, so that --check is real and all of the output can be searched.
# setup_cloud_run has the keys to lay over setup_cloud_spec, those to omit, and the tasks that should change, in order.
- name: Write the playbook
  vars:
    kept: "{{ setup_cloud_spec | dict2items | rejectattr('key', 'in', setup_cloud_run.without | default([])) | items2dict }}"
    plays:
      - hosts: localhost
        gather_facts: false
        vars: "{{ {setup_cloud_role ~ '_spec': kept | combine(setup_cloud_run.spec | default({}), recursive=true)} }}"
        roles: ["cloudkube.clusters.{{ setup_cloud_role }}"]
  ansible.builtin.copy:
    dest: "{{ output_dir }}/role.yml"
    content: "{{ plays | to_json }}"
    mode: "0600"

- name: Run it
  ansible.builtin.command:
    argv: "{{ ['ansible-playbook', '-i', 'localhost,', '-c', 'local', '-vvv', '--diff', output_dir ~ '/role.yml'] + setup_cloud_run.flags | default([]) }}"
  environment:
    ANSIBLE_FORCE_COLOR: "false"
    ANSIBLE_NOCOLOR: "true"
  register: setup_cloud_ran
  changed_when: false
  failed_when: (setup_cloud_ran.rc != 0) != (setup_cloud_run.error is defined)

- name: It did what it should, and showed no credential
  vars:
    output: "{{ setup_cloud_ran.stdout ~ setup_cloud_ran.stderr }}"
    changed: "{{ setup_cloud_ran.stdout.split('TASK [') | select('search', '(?m)^changed: ') | map('regex_search', '(?<= : )[^]]+') | list }}"
  ansible.builtin.assert:
    quiet: true
    that:
      - changed == setup_cloud_run.changes
      - setup_cloud_run.error is not defined or setup_cloud_run.error in output
      - setup_cloud_secrets | select('in', output) | list == []
    fail_msg: "{{ setup_cloud_run.name }} changed {{ changed }}"
