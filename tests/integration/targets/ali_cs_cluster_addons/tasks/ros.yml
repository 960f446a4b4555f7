---
- name: Install an add-on with the properties of a ROS template
  cloudkube.clusters.ali_cs_cluster_addons:
    ClusterId: "{{ ali_cs_cluster_addons_cluster.cluster_id }}"
    Addons:
      - Name: nginx-ingress-controller
        Config: '{"IngressSlbNetworkType": "intranet"}'
    InstalledIgnore: True # yamllint disable-line rule:truthy
    RolePolicy: None
    ValidationMode: Strict
    WaitUntil:
      - ApiVersion: apps/v1
        Kind: Deployment
        Name: nginx-ingress-controller
        Namespace: kube-system
        JsonPath: $.status.conditions[?(@.type=="Available")].status
        FirstMatch: True # yamllint disable-line rule:truthy
        Operator: Equals
        Value: True # yamllint disable-line rule:truthy
        ValueType: String
        Stage: Create/Update
        Timeout: 300
  check_mode: "{{ item == 'check' }}"
  loop: "{{ ali_cs_cluster_addons_runs }}"
  register: assert_converges_runs

- name: It converges
  ansible.builtin.import_role:
    name: assert_converges

- name: The bare True matched the text that Kubernetes has
  vars:
    runs: "{{ assert_converges_runs.results }}"
  ansible.builtin.assert:
    that:
      - runs[1].addons | map(attribute='name') | list == ['nginx-ingress-controller']
      - runs[1].wait_until_data == ['True']
