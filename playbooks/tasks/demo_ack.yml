---
- name: Uninstall the ingress controller
  cloudkube.clusters.ali_cs_cluster_addons:
    cluster_name: demo
    state: absent
    addons:
      - name: nginx-ingress-controller
  when: demo_state == 'absent'

- name: Make the ACK cluster {{ demo_state }}
  cloudkube.clusters.ali_cs_cluster:
    name: demo
    state: "{{ demo_state }}"
    zone_ids: [cn-hangzhou-j]
    service_cidr: 172.21.0.0/20
    container_cidr: 172.20.0.0/16
    endpoint_public_access: true
    addons:
      - name: flannel
    tags:
      stage: "{{ demo_stage }}"
  register: demo_ack

# A cluster that check mode only planned has no id.
- name: Give it an add-on
  when: demo_state == 'present' and demo_ack.cluster_id is defined
  block:
    - name: Install the ingress controller
      vars:
        ready:
          kind: Deployment
          name: nginx-ingress-controller
          namespace: kube-system
          json_path: $.status.readyReplicas
          first_match: true
          operator: NotEmpty
      cloudkube.clusters.ali_cs_cluster_addons:
        cluster_id: "{{ demo_ack.cluster_id }}"
        addons:
          - name: nginx-ingress-controller
            config:
              IngressSlbNetworkType: intranet
        wait_until: "{{ [ready] if demo_wait | bool else [] }}"
      register: demo_ingress

    - name: Show what Kubernetes has
      ansible.builtin.debug:
        msg: "ready replicas of nginx-ingress-controller: {{ demo_ingress.wait_until_data[0] }}"
      when: demo_wait | bool and not ansible_check_mode
