---
- name: Make the ACK stack {{ demo_state }}
  vars:
    ready:
      kind: Deployment
      name: nginx-ingress-controller
      namespace: kube-system
      json_path: $.status.readyReplicas
      first_match: true
      operator: NotEmpty
  cloudkube.clusters.cluster_stack:
    provider: ack
    alicloud_region: cn-hangzhou
    state: "{{ demo_state }}"
    cluster:
      name: demo
      zone_ids: [cn-hangzhou-j]
      service_cidr: 172.21.0.0/20
      container_cidr: 172.20.0.0/16
      endpoint_public_access: true
      addons:
        - name: flannel
      tags:
        stage: "{{ demo_stage }}"
    addons:
      - name: nginx-ingress-controller
        config:
          IngressSlbNetworkType: intranet
    addon_options:
      wait_until: "{{ [ready] if demo_wait | bool else [] }}"
  register: demo_ack

- name: Show what Kubernetes has
  ansible.builtin.debug:
    msg: "ready replicas of nginx-ingress-controller: {{ demo_ack.parts.addons.wait_until_data[0] }}"
  when: demo_state == 'present' and demo_wait | bool and not ansible_check_mode
