---
- name: Install an add-on and wait until it runs
  cloudkube.clusters.ali_cs_cluster_addons:
    addons:
      - name: nginx-ingress-controller
        config:
          IngressSlbNetworkType: intranet
    wait_until:
      - kind: Deployment
        name: nginx-ingress-controller
        namespace: kube-system
        json_path: $.status.readyReplicas
        first_match: true
        operator: NotEmpty
      - kind: Deployment
        name: nginx-ingress-controller
        namespace: kube-system
        json_path: $.metadata.name
        operator: NotEmpty
        stage: Create
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_addons_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: It is installed and ready, and the stage Create counted only once
  vars:
    runs: "{{ assert_converges_runs.results }}"
  ansible.builtin.assert:
    that:
      - runs[1].cluster_id == ali_cs_cluster_addons_cluster.cluster_id
      - runs[1].addons | map(attribute='name') | list == ['nginx-ingress-controller']
      - runs[1].addons[0].state == 'active'
      - (runs[1].addons[0].config | from_json).IngressSlbNetworkType == 'intranet'
      - "'role_policy.cluster_role_binding' in runs[1].changes | map(attribute='path')"
      - runs[1].wait_until_data[0] >= 1
      - runs[1].wait_until_data[1] == ['nginx-ingress-controller']
      - runs[3].wait_until_data[0] >= 1
      - runs[3].wait_until_data[1] is none

- name: Wait for something that never holds
  cloudkube.clusters.ali_cs_cluster_addons:
    addons:
      - name: nginx-ingress-controller
    wait_until:
      - kind: Deployment
        name: nginx-ingress-controller
        namespace: kube-system
        json_path: $.metadata.namespace
        operator: Equals
        value: elsewhere
        timeout: 1
  register: ali_cs_cluster_addons_late
  ignore_errors: true

- name: The task failed and showed the last value
  ansible.builtin.assert:
    that:
      - ali_cs_cluster_addons_late is failed
      - ali_cs_cluster_addons_late is not changed
      - "'kube-system' in ali_cs_cluster_addons_late.msg"
      - ali_cs_cluster_addons_late.wait_until_data == [['kube-system']]
