---
# Judges assert_converges_runs: one task's registered loop over check, apply, check, apply.
- name: The first check and the first apply agree on a change, and then nothing is left to do
  vars:
    runs: "{{ assert_converges_runs.results }}"
  ansible.builtin.assert:
    quiet: true
    that:
      - runs | map(attribute='item') | list == ['check', 'apply', 'check', 'apply']
      - runs | map(attribute='changed') | list == [true, true, false, false]
      - runs[0].changes == runs[1].changes
      - runs[2].changes == []
      - runs[3].changes == []
