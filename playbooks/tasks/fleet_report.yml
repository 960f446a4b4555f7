---
- name: Print the count
  ansible.builtin.debug:
    msg: "{{ fleet_outcome.lines }}"

- name: Fail if anything went wrong
  ansible.builtin.fail:
    msg: "{{ fleet_outcome.problem }}"
  when: fleet_outcome.problem is defined
