---
gke:
  hosts:
    gke_demo-project_us-central1-a_shop:
      cluster_spec:
        cluster:
          resource_labels: {owner: "{{ wanted | default('demo-project') }}"}
          kubectl_path: "{{ inventory_dir }}/kubeconfig"
          management_policies: ["*"]
        node_pools:
          - name: "{{ wanted | default('web') }}"
bare_metal:
  vars:
    cluster_spec:
      cluster:
        description: "{{ wanted | default('Factory') }}"
      node_pools:
        - name: web
          display_name: "{{ wanted | default('Web') }}"
ack:
  vars:
    cluster_spec:
      cluster:
        deletion_protection: "{{ wanted is defined }}"
      node_pools:
        - name: web
          scaling_group:
            desired_size: "{{ 3 if wanted is defined else 1 }}"
      addons:
        - name: "{{ 'logtail-ds' if wanted is defined else 'coredns' }}"
ungrouped:
  hosts:
    not-a-cluster:
