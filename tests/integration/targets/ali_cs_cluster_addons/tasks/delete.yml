---
- name: Uninstall the add-on and wait until its Deployment is gone
  cloudkube.clusters.ali_cs_cluster_addons:
    state: absent
    addons:
      - name: nginx-ingress-controller
    wait_until:
      - kind: Deployment
        name: nginx-ingress-controller
        namespace: kube-system
        operator: Empty
        stage: Delete
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_addons_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: Kubernetes was asked, and had nothing
  vars:
    runs: "{{ assert_converges_runs.results }}"
  ansible.builtin.assert:
    that:
      - runs[1].addons == []
      - runs[1].wait_until_data == [[]]

- name: Look for it
  cloudkube.clusters.ali_cs_cluster_addons_info:
    names: [nginx-ingress-controller]
    installed: true
  register: ali_cs_cluster_addons_found

- name: It is gone
  ansible.builtin.assert:
    that:
      - ali_cs_cluster_addons_found.resources | map(attribute='name') | list == []
