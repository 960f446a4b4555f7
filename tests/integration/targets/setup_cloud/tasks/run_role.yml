---
# Runs setup_cloud_role in an ansible-playbook of its own, so that --check is real and all of the output can be searched.
# setup_cloud_run has the keys to lay over setup_cloud_spec, those to omit, and the resources that should change, in order.
# With only_validated, they should be reported by a task that is unchanged.
- name: Write the variables
  vars:
    kept: "{{ setup_cloud_spec | dict2items | rejectattr('key', 'in', setup_cloud_run.without | default([])) | items2dict }}"
    spec: "{{ kept | combine(setup_cloud_run.spec | default({}), recursive=true) }}"
  ansible.builtin.copy:
    dest: "{{ output_dir }}/role.json"
    content: "{{ {'tested_role': setup_cloud_role, setup_cloud_role ~ '_spec': spec} | to_json }}"
    mode: "0600"

- name: Run it
  vars:
    files: ["{{ role_path }}/files/role.yml", -e, "@{{ output_dir }}/role.json"]
  ansible.builtin.command:
    argv: "{{ ['ansible-playbook', '-i', 'localhost,', '-c', 'local', '-vvv', '--diff'] + files + setup_cloud_run.flags | default([]) }}"
  environment:
    ANSIBLE_FORCE_COLOR: "false"
    ANSIBLE_NOCOLOR: "true"
  register: setup_cloud_ran
  changed_when: false
  failed_when: (setup_cloud_ran.rc != 0) != (setup_cloud_run.error is defined)

- name: It did what it should, and showed no credential
  vars:
    output: "{{ setup_cloud_ran.stdout ~ setup_cloud_ran.stderr }}"
    changed: "{{ (setup_cloud_ran.stdout | regex_findall('Changed resources: (.*)[.]') | first).split() }}"
  ansible.builtin.assert:
    quiet: true
    that:
      - changed == setup_cloud_run.changes
      - setup_cloud_ran.stdout is search(' changed=1 ' if setup_cloud_run.changes and 'only_validated' not in setup_cloud_run else ' changed=0 ')
      - setup_cloud_run.error is not defined or setup_cloud_run.error in output
      - setup_cloud_secrets | select('in', output) | list == []
      - "'DEPRECATION' not in output"
    fail_msg: "{{ setup_cloud_run.name }} changed {{ changed }}"
