---
- name: Change the config, as JSON text
  cloudkube.clusters.ali_cs_cluster_addons:
    addons:
      - name: nginx-ingress-controller
        config: '{"IngressSlbNetworkType": "internet"}'
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_addons_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The cloud has what the task said
  vars:
    result: "{{ assert_converges_runs.results | last }}"
  ansible.builtin.assert:
    that:
      - (result.addons[0].config | from_json).IngressSlbNetworkType == 'internet'

- name: Give a config that the schema refuses
  cloudkube.clusters.ali_cs_cluster_addons:
    addons:
      - name: nginx-ingress-controller
        config:
          IngressSlbNetworkType: 5
  register: ali_cs_cluster_addons_refused
  ignore_errors: true

- name: The task failed and named the key
  ansible.builtin.assert:
    that:
      - ali_cs_cluster_addons_refused is failed
      - ali_cs_cluster_addons_refused is not changed
      - "'IngressSlbNetworkType' in ali_cs_cluster_addons_refused.msg"
